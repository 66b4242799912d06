#include "engine/exact/methods.h"
#include "engine/exact/one_contact.h"

namespace jostle::exact {
namespace {

/// A proximal term on each triple, whose own block may be singular. It slows a sweep by as little, and moves no answer.
constexpr double kProximal = 1e-6;

/// Measuring the error costs a third of a sweep, so a long run does it less often.
constexpr int kSweepsPerMeasure = 32, kMostUnmeasured = 8;

Vec3 solveBounded(const Law& law, const Mat3& response, Vec3 r, Vec3 u) {
    for (int k = 0; k < 3; ++k) {
        const double next = std::clamp(r[k] - u[k] / response.column[k][k], law.low[k], law.high[k]);
        u += (next - r[k]) * response.column[k];
        r[k] = next;
    }
    return r;
}

void sweep(System& system, Triples& r) {
    const BlockRows& matrix = system.matrix();
    for (int i = 0; i < system.size(); ++i) {
        const Law& law = system.law(i);
        const Vec3 u = matrix.rowTimes(i, r) + system.offset()[i];
        const Mat3 response = system.diagonalBlock(i) + kProximal * kIdentity;
        r[i] = law.isContact ? OneContact{response, u - response * r[i], law.friction}.solve(r[i])
                             : solveBounded(law, response, r[i], u);
    }
}

}  // namespace

void gaussSeidel(System& system, Progress& progress, Triples& r, int iterations) {
    Triples u;
    for (int done = 0; done < iterations && !progress.finished();) {
        const int sweeps =
            std::min({1 + done / kSweepsPerMeasure, kMostUnmeasured, iterations - done, progress.iterationsLeft()});
        for (int i = 0; i < sweeps; ++i) sweep(system, r);
        done += sweeps;
        system.velocities(r, u);
        if (progress.report(Method::GaussSeidel, r, u, sweeps) == HUGE_VAL) return;
    }
}

}  // namespace jostle::exact
