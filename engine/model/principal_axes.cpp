#include "engine/model/principal_axes.h"

namespace jostle {
namespace {

/// Entries that differ by less than this share differ by rounding. It allows for a sum over a hull's many faces.
constexpr double kRounding = 1e-11;

/// Jacobi's method converges quadratically, and takes about four.
constexpr int kMostSweeps = 32;

/// Turns axes p and q about the third, by the smaller angle that clears their entry. False if it is clear already.
bool clearEntry(Mat3& tensor, Mat3& axes, int p, int q) {
    const double entry = tensor.column[p][q], onP = tensor.column[p][p], onQ = tensor.column[q][q];
    if (std::fabs(entry) <= kRounding * (std::fabs(onP) + std::fabs(onQ))) return false;
    const double cotangent = (onQ - onP) / (2 * entry);  // Of twice the angle.
    const double tangent =
        std::copysign(1.0, cotangent) / (std::fabs(cotangent) + std::sqrt(1 + cotangent * cotangent));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent), sine = tangent * cosine;
    const auto turn = [&](auto& a, auto& b) {
        const auto turned = cosine * a - sine * b;
        b = sine * a + cosine * b;
        a = turned;
    };
    turn(axes.column[p], axes.column[q]);
    turn(tensor.column[p], tensor.column[q]);
    for (Vec3& column : tensor.column) turn(column[p], column[q]);
    tensor.column[p][q] = tensor.column[q][p] = 0;
    return true;
}

Vec3 equalized(Vec3 moments) {
    for (int i = 1; i < 3; ++i) {
        for (int j = 0; j < i; ++j) {
            if (std::fabs(moments[i] - moments[j]) <= kRounding * std::fabs(moments[j])) moments[i] = moments[j];
        }
    }
    return moments;
}

}  // namespace

PrincipalAxes principalAxesOf(const Mat3& tensor) {
    Mat3 turned = tensor, axes = kIdentity;
    bool changed = true;
    for (int sweep = 0; changed && sweep < kMostSweeps; ++sweep) {
        changed = false;
        for (int p = 0; p < 3; ++p) changed = clearEntry(turned, axes, p, (p + 1) % 3) || changed;
    }
    return {equalized({turned.column[0].x, turned.column[1].y, turned.column[2].z}), toQuat(axes)};
}

}  // namespace jostle
