#include "engine/impact/ball_mesh.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "engine/base/parallel.h"

namespace jostle::impact {
namespace {

using std::numbers::pi;

/// Elements under the face, and from the axis to the surface, before refinement.
constexpr int kAlongFace = 5, kAround = 2;

/// The most that one element's far arc is wider than its near one, before refinement.
constexpr double kGrowth = 2;

/// The angles from the struck pole, seen from the centre, at which the arcs meet the surface.
std::vector<double> arcAngles(double faceSine, int refinement) {
    std::vector<double> angles;
    const int faceArcs = 2 * kAlongFace * refinement;
    for (int i = 0; i <= faceArcs; ++i) angles.push_back(std::asin(faceSine * i / faceArcs));

    // Even steps in log(tan(angle / 4)) are geometric near the face, and nearly even on the far side.
    const double start = std::tan(angles.back() / 4);
    const int count = refinement * static_cast<int>(std::ceil(-std::log(start) / std::log(kGrowth)));
    for (int i = 1; i <= count; ++i) {
        const double far = 4 * std::atan(std::pow(start, 1 - static_cast<double>(i) / count));
        angles.push_back((angles.back() + far) / 2);
        angles.push_back(far);
    }
    return angles;
}

}  // namespace

BallMesh meshBall(double radius, double reach, int refinement) {
    const std::vector<double> angles = arcAngles(reach / radius, refinement);
    const int lastArc = sizeOf(angles) - 1, surface = 2 * kAround * refinement;

    BallMesh mesh;
    mesh.nodes.push_back({0, 0, true});
    for (int arc = 1; arc < lastArc; ++arc) {
        for (int place = 0; place <= surface; ++place) {
            // This Moebius map takes a quarter plane to the half disc.
            const std::complex<double> w = std::polar(std::tan(angles[arc] / 2), pi / 2 * place / surface);
            const std::complex<double> point = 2 * radius * w / (1.0 + w);
            mesh.nodes.push_back({point.imag(), point.real(), place == 0});
        }
    }
    mesh.nodes.push_back({0, 2 * radius, true});

    const auto nodeAt = [&](int arc, int place) {
        return std::clamp(1 + (arc - 1) * (surface + 1) + place, 0, sizeOf(mesh.nodes) - 1);
    };
    for (int arc = 0; arc < lastArc; arc += 2) {
        for (int place = 0; place < surface; place += 2) {
            std::array<int, 9>& element = mesh.elements.emplace_back();
            for (int k = 0; k < 9; ++k) element[k] = nodeAt(arc + k / 3, place + k % 3);
        }
    }
    for (int arc = 0; arc <= 2 * kAlongFace * refinement; ++arc) mesh.face.push_back(nodeAt(arc, surface));
    return mesh;
}

}  // namespace jostle::impact
