#include "engine/exact/solve.h"

#include "engine/base/processor_time.h"
#include "engine/base/require.h"
#include "engine/exact/methods.h"

namespace jostle::exact {
namespace {

// For a method by itself.
constexpr int kMostSweeps = 100'000, kMostNewtonSteps = 5000, kMostPathSteps = 200, kFinishingSteps = 100;

// For the chain: Newton from a guess, and each method's part in the first round.
constexpr int kWarmSteps = 8, kRoundSteps = 20, kRoundIterations = 100, kRoundSweeps = 20;

/// Where many answers are valid, this keeps to the one nearest the guess. With less, rounding in the problem would
/// choose, and could shift a grip's whole load to one edge.
constexpr double kWarmProximal = 1e-3;

/// From this many triples on, the chain leaves all but its first round to the projected sweeps.
constexpr int kLargePile = 1000;
constexpr int kSweepsPerTry = 4000, kTriesPerRun = 6;

/// Sliding friction can make an answer unstable, and sweeps then circle near it. Which answer they near depends on the
/// relaxation, so each run takes another. Newton tries to finish from where they pass.
void circle(System& system, Progress& progress, Triples& r, int runs) {
    constexpr std::array kRelaxations{1.3, 1.0, 1.2, 0.8, 1.4, 1.1};
    for (int run = 0; run < runs && !progress.finished(); ++run) {
        for (int i = 0; i < kTriesPerRun; ++i) {
            projectedSweeps(system, progress, r, kSweepsPerTry, kRelaxations[run % kRelaxations.size()]);
            Triples trial = r;
            proximalNewton(system, progress, trial, kRoundSteps / 2);
        }
        r = progress.best();
        proximalNewton(system, progress, r, 2 * kRoundSteps);
    }
}

/// A path gets near an answer in a few dozen steps, and Newton mostly finishes from there. Where Newton stalls at a
/// kink, ADMM and the sweeps move the impulses on, even if the error rises meanwhile. Later rounds try other paths too.
void chain(System& system, Progress& progress, Triples& r, int rounds) {
    if (length(r) > 0) proximalNewton(system, progress, r, kWarmSteps, kWarmProximal);
    Triples fresh = r;
    const bool large = system.size() >= kLargePile && system.hasSmallMatrix();
    for (int round = 0, attempt = 0; round < rounds && !progress.finished(); ++round) {
        if (large && round > 0) {
            circle(system, progress, r, 1 << (round - 1));
            continue;
        }
        for (int path = 0; path <= round; ++path) {
            const double before = progress.bestError();
            interiorPoint(system, progress, fresh, kMostPathSteps, attempt++);
            proximalNewton(system, progress, fresh, kRoundSteps);
            if (progress.bestError() < before || !std::isfinite(length(r))) r = progress.best();
        }
        if (round % 3 == 2 && system.hasSmallMatrix()) {
            gaussSeidel(system, progress, r, kRoundSweeps << round);
        } else {
            admm(system, progress, r, kRoundIterations << round);
        }
        proximalNewton(system, progress, r, kRoundSteps << round);
    }
}

}  // namespace

Solution solve(const Problem& problem, const Settings& settings, std::span<const double> guess) {
    const double began = processorTime();
    System system(problem);
    require(guess.empty() || sizeOf(guess) == problem.rowCount(), "the guess has not one entry for each row");
    Triples r = toTriples(guess, system.size());
    for (int i = 0; i < system.size(); ++i) {
        const Vec3& scale = system.scale(i);
        r[i] = {r[i].x / scale.x, r[i].y / scale.y, r[i].z / scale.z};
    }
    Progress progress(system, settings, r, began);
    const auto most = [&](int usual) { return settings.iterations > 0 ? settings.iterations : usual; };
    switch (settings.method) {
        case Method::Auto: chain(system, progress, r, settings.rounds); break;
        case Method::GaussSeidel: gaussSeidel(system, progress, r, most(kMostSweeps)); break;
        case Method::Newton: proximalNewton(system, progress, r, most(kMostNewtonSteps)); break;
        case Method::Admm: admm(system, progress, r, most(kMostSweeps)); break;
        case Method::InteriorPoint:
            interiorPoint(system, progress, r, kMostPathSteps, 0);
            proximalNewton(system, progress, r, kFinishingSteps);
            break;
    }
    return progress.solution();
}

}  // namespace jostle::exact
