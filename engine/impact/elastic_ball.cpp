#include "engine/impact/elastic_ball.h"

#include <algorithm>
#include <numeric>

#include "engine/base/parallel.h"

namespace jostle::impact {
namespace {

using Element = std::array<int, 9>;

struct GaussPoint {
    double at, weight;
};
constexpr std::array<GaussPoint, 2> kTwoPoints{{{-0.5773502691896257, 1}, {0.5773502691896257, 1}}};
constexpr std::array<GaussPoint, 3> kThreePoints{
    {{-0.7745966692414834, 5.0 / 9}, {0, 8.0 / 9}, {0.7745966692414834, 5.0 / 9}}};

constexpr int radial(int node) { return 2 * node; }
constexpr int axial(int node) { return 2 * node + 1; }

/// An element's shape functions at one point, and the ring of material that the point stands for.
struct Sample {
    std::array<double, 9> value{}, byR{}, byDepth{}, overR{};
    double volume = 0;
};

Sample sampleAt(const BallMesh& mesh, const Element& element, GaussPoint x, GaussPoint y) {
    const auto values = [](double t) { return std::array{t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2}; };
    const auto slopes = [](double t) { return std::array{t - 0.5, -2 * t, t + 0.5}; };
    const std::array valueX = values(x.at), valueY = values(y.at), slopeX = slopes(x.at), slopeY = slopes(y.at);
    Sample sample;
    std::array<double, 9> byX{}, byY{};
    double r = 0, rByX = 0, rByY = 0, depthByX = 0, depthByY = 0;
    for (int k = 0; k < 9; ++k) {
        const BallMesh::Node& node = mesh.nodes[element[k]];
        sample.value[k] = valueX[k / 3] * valueY[k % 3];
        byX[k] = slopeX[k / 3] * valueY[k % 3];
        byY[k] = valueX[k / 3] * slopeY[k % 3];
        r += sample.value[k] * node.r;
        rByX += byX[k] * node.r;
        rByY += byY[k] * node.r;
        depthByX += byX[k] * node.depth;
        depthByY += byY[k] * node.depth;
    }
    const double jacobian = depthByX * rByY - depthByY * rByX;
    for (int k = 0; k < 9; ++k) {
        sample.byR[k] = (depthByX * byY[k] - depthByY * byX[k]) / jacobian;
        sample.byDepth[k] = (rByY * byX[k] - rByX * byY[k]) / jacobian;
        sample.overR[k] = sample.value[k] / r;
    }
    sample.volume = 2 * std::numbers::pi * r * jacobian * x.weight * y.weight;
    return sample;
}

using ElementMatrix = std::array<std::array<double, 18>, 18>;

/// From the energy mu strain : strain, with the strains rr, zz, hoop and rz.
void addShear(const Sample& s, double mu, ElementMatrix& stiffness) {
    const double scale = mu * s.volume;
    for (int i = 0; i < 9; ++i) {
        for (int j = 0; j < 9; ++j) {
            const double rr = s.byR[i] * s.byR[j], zz = s.byDepth[i] * s.byDepth[j];
            stiffness[radial(i)][radial(j)] += scale * (2 * (rr + s.overR[i] * s.overR[j]) + zz);
            stiffness[radial(i)][axial(j)] += scale * s.byDepth[i] * s.byR[j];
            stiffness[axial(i)][radial(j)] += scale * s.byR[i] * s.byDepth[j];
            stiffness[axial(i)][axial(j)] += scale * (2 * zz + rr);
        }
    }
}

/// From the energy lambda trace(strain)^2 / 2.
void addDilation(const Sample& s, double lambda, ElementMatrix& stiffness) {
    std::array<double, 18> trace{};
    for (int i = 0; i < 9; ++i) {
        trace[radial(i)] = s.byR[i] + s.overR[i];
        trace[axial(i)] = s.byDepth[i];
    }
    for (int i = 0; i < 18; ++i) {
        for (int j = 0; j < 18; ++j) stiffness[i][j] += lambda * s.volume * trace[i] * trace[j];
    }
}

std::vector<int> firstColumnsOf(const BallMesh& mesh) {
    std::vector<int> first(2 * mesh.nodes.size());
    std::iota(first.begin(), first.end(), 0);
    for (const Element& element : mesh.elements) {
        for (const int node : element) {
            for (const int row : {radial(node), axial(node)}) first[row] = std::min(first[row], radial(element[0]));
        }
    }
    return first;
}

/// Adds K to `matrix`, and returns each node's share of the volume. Nodes on the axis get no radial stiffness.
std::vector<double> assemble(const BallMesh& mesh, const Solid& solid, SkylineMatrix& matrix) {
    const double mu = solid.young / (2 * (1 + solid.poisson)),
                 lambda = 2 * mu * solid.poisson / (1 - 2 * solid.poisson);
    std::vector<double> volumes(mesh.nodes.size());
    for (const Element& element : mesh.elements) {
        ElementMatrix stiffness{};
        for (int point = 0; point < 9; ++point) {
            const Sample sample = sampleAt(mesh, element, kThreePoints[point / 3], kThreePoints[point % 3]);
            addShear(sample, mu, stiffness);
            for (int k = 0; k < 9; ++k) volumes[element[k]] += sample.value[k] * sample.volume;
        }
        // With fewer points for the change of volume, rubber does not lock.
        for (int point = 0; point < 4; ++point) {
            addDilation(sampleAt(mesh, element, kTwoPoints[point / 2], kTwoPoints[point % 2]), lambda, stiffness);
        }
        std::array<int, 18> rows{};
        for (int k = 0; k < 9; ++k) {
            rows[radial(k)] = mesh.nodes[element[k]].onAxis ? -1 : radial(element[k]);
            rows[axial(k)] = axial(element[k]);
        }
        for (int i = 0; i < 18; ++i) {
            for (int j = 0; j < 18; ++j) {
                if (rows[j] >= 0 && rows[j] <= rows[i]) matrix.at(rows[i], rows[j]) += stiffness[i][j];
            }
        }
    }
    // Lumping by rows leaves about nothing on the axis, and less than nothing would be unstable.
    for (double& volume : volumes) volume = std::max(volume, 0.0);
    return volumes;
}

}  // namespace

// With w = u + retardation v as the unknown and g = 1 + retardation / h, a step needs no product with K:
//     (K + M / (g h^2)) w = f + M (uHistory / (g h^2) + vHistory / h),    u = (w + (g - 1) uHistory) / g
ElasticBall::ElasticBall(const Ball& ball, BallMesh mesh, double dt)
    : mesh_(std::move(mesh)), h_(2 * dt / 3), viscous_(ball.solid.retardation / h_), matrix_(firstColumnsOf(mesh_)) {
    const std::vector<double> volumes = assemble(mesh_, ball.solid, matrix_);
    const double density = ball.mass() / std::accumulate(volumes.begin(), volumes.end(), 0.0);
    for (int node = 0; node < sizeOf(volumes); ++node) {
        masses_.insert(masses_.end(), 2, density * volumes[node]);
        if (mesh_.nodes[node].onAxis) matrix_.at(radial(node), radial(node)) = 1;
    }
    for (int i = 0; i < sizeOf(masses_); ++i) matrix_.at(i, i) += masses_[i] / ((1 + viscous_) * h_ * h_);
    matrix_.factor();

    u_ = v_ = uHistory_ = vHistory_ = next_ = std::vector<double>(masses_.size());
    for (const int node : mesh_.face) {
        std::vector<double>& response = responses_.emplace_back(masses_.size());
        response[axial(node)] = 1 / (1 + viscous_);
        matrix_.solve(response);
    }
}

double ElasticBall::compliance(int i, int j) const { return responses_[j][axial(mesh_.face[i])]; }

void ElasticBall::predict(std::span<double> gaps) {
    const double share = 1 / (1 + viscous_), rate = 1 / h_;
    for (int i = 0; i < sizeOf(next_); ++i) next_[i] = masses_[i] * rate * (uHistory_[i] * share * rate + vHistory_[i]);
    matrix_.solve(next_);
    for (int i = 0; i < sizeOf(next_); ++i) next_[i] = share * (next_[i] + viscous_ * uHistory_[i]);
    for (int i = 0; i < faceSize(); ++i) gaps[i] += mesh_.nodes[mesh_.face[i]].depth + next_[axial(mesh_.face[i])];
}

void ElasticBall::press(std::span<const double> forces) {
    for (int j = 0; j < faceSize(); ++j) {
        if (forces[j] == 0) continue;
        for (int i = 0; i < sizeOf(next_); ++i) next_[i] += forces[j] * responses_[j][i];
    }
    constexpr double kThird = 1.0 / 3;
    const double rate = 1 / h_;
    for (int i = 0; i < sizeOf(next_); ++i) {
        const double u = next_[i], v = (u - uHistory_[i]) * rate;
        uHistory_[i] = u + kThird * (u - u_[i]);
        vHistory_[i] = v + kThird * (v - v_[i]);
        u_[i] = u;
        v_[i] = v;
    }
}

double ElasticBall::displacement() const {
    double moment = 0, mass = 0;
    for (int node = 0; node < sizeOf(mesh_.nodes); ++node) {
        moment += masses_[axial(node)] * u_[axial(node)];
        mass += masses_[axial(node)];
    }
    return moment / mass;
}

}  // namespace jostle::impact
