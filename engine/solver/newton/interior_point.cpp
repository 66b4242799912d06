#include "engine/solver/newton/interior_point.h"

#include <cmath>
#include <utility>

#include "engine/base/parallel_sum.h"
#include "engine/solver/sweep/link_formulas.h"

namespace jostle::newton {
namespace {

/// 1 / epsilon, in masses of the island. Larger would be more exact in one solve, and worse conditioned.
constexpr double kTikhonovMasses = 1e4;
/// Share of the way to a cone's boundary that a step may go.
constexpr double kStepShare = 0.99;
/// Share of the mean load by which the start lies inside the cones. Nearer the boundary, the first steps are tiny.
constexpr double kStartShare = 0.1;
/// A step is progress if it takes the residual below this share of the last progress.
constexpr double kProgress = 0.7;
/// Steps without progress after which the solve gives up.
constexpr int kPatience = 6;
/// A contact is open if its own impulse gives it less than this share of the speed that it has to spare.
constexpr double kTraceShare = 1e-3;

constexpr int kPointsPerTask = 2048;

Vec3 coneSpeeds(const Vec3& scale, const Vec3& speeds, bool relaxed) {
    Vec3 z = scaled(scale, speeds);
    if (!relaxed) z.x += offAxis(z);
    return z;
}

}  // namespace

void InteriorPoint::start(const IslandSystem& system, const Goal& goal) {
    const std::span<const Constraint> constraints = system.constraints();
    points_.resize(constraints.size());
    weights_.resize(constraints.size());
    rows_.clear();
    epsilon_ = 1 / (kTikhonovMasses * goal.mass);
    relaxed_ = goal.relaxed;
    barriers_ = 0;
    for (int i = 0; i < sizeOf(constraints); ++i) {
        const Constraint& c = constraints[i];
        const double mu = c.isCone() ? c.friction : 1, perMu = mu > 0 ? 1 / mu : 0;
        Point& p = points_[i] = {};
        p.scale = {1, mu, mu};
        p.x = p.x0 = scaled({1, perMu, perMu}, c.impulse());
        if (!goal.start.empty()) p.x = scaled({1, perMu, perMu}, goal.start[i]);
        p.firstRow = sizeOf(rows_);
        for (int k = 0; k < 3 && !c.isCone(); ++k) rows_.emplace_back(c.rows->low[k], c.rows->high[k]);
    }
    if (!goal.activeSet) enterInterior(system, goal);
}

/// Starts inside the cones and bounds, with x . z about the same for open and for loaded contacts.
void InteriorPoint::enterInterior(const IslandSystem& system, const Goal& goal) {
    const std::span<const Constraint> constraints = system.constraints();
    const int count = sizeOf(constraints);
    double load = 0, loadSpeed = 0;
    for (const Constraint& c : constraints) {
        load += norm(c.impulse()) / count;
        if (c.isCone()) loadSpeed += c.response.normal * c.impulse().x / count;
    }
    const double speedMargin = goal.residual + kStartShare * loadSpeed,
                 impulseMargin = kStartShare / 2 * load + goal.mass * goal.residual / count;
    for (int i = 0; i < count; ++i) {
        Point& p = points_[i];
        const Vec3 speeds = system.fullSpeeds(i, system.velocities());
        if (const sweep::Link* link = constraints[i].rows) {
            for (int k = 0; k < 3; ++k) {
                const double speed = speeds[k] + link->compliance[k] * p.x[k];
                barriers_ += rows_[p.firstRow + k].enterInterior(p.x[k], speed, impulseMargin, speedMargin);
            }
            continue;
        }
        p.z = coneSpeeds(p.scale, speeds, relaxed_);
        p.z.x = std::max(p.z.x, offAxis(p.z)) + speedMargin;
        p.x.x = std::max(p.x.x, offAxis(p.x)) + impulseMargin * speedMargin / p.z.x;
        ++barriers_;
    }
}

/// Brings the velocities up to date with x, and returns the residual as the sweeps define it.
double InteriorPoint::measure(const IslandSystem& system) {
    const std::span<const Constraint> constraints = system.constraints();
    velocities_.assign(system.velocities().begin(), system.velocities().end());
    for (int i = 0; i < sizeOf(points_); ++i) {
        system.apply(i, scaled(points_[i].scale, points_[i].x - points_[i].x0), velocities_);
    }
    const double error = sumOver(sizeOf(points_), kPointsPerTask, [&](int i) {
        const Constraint& c = constraints[i];
        Point& p = points_[i];
        const Vec3 speeds = system.fullSpeeds(i, velocities_);
        if (const sweep::Link* link = c.rows) {
            p.mismatch = speeds + scaled(cast<double>(link->compliance), p.x);
            return squaredNorm(sweep::wrongSpeeds(*link, sweep::rowsStep(*link, p.x, p.mismatch)));
        }
        p.mismatch = coneSpeeds(p.scale, speeds, relaxed_) - p.z;
        const Vec3 dilation{relaxed_ ? c.friction * offAxis(speeds) : 0, 0, 0};
        const Vec3 step =
            sweep::contactStep<sweep::Friction::Cone>(scaled(p.scale, p.x), speeds - dilation, c.response, c.friction);
        return squaredNorm(sweep::wrongSpeeds(step, c.response));
    });
    gap_ = 0;
    for (int i = 0; i < sizeOf(points_) && barriers_ > 0; ++i) {
        const Point& p = points_[i];
        if (constraints[i].isCone()) gap_ += dot(p.x, p.z) / barriers_;
        for (int k = 0; k < 3 && !constraints[i].isCone(); ++k) gap_ += rows_[p.firstRow + k].gap(p.x[k]) / barriers_;
    }
    return std::sqrt(error / sizeOf(points_));
}

/// Returns whether any row has come to a bound or left one.
bool InteriorPoint::chooseStates(const IslandSystem& system) {
    bool changed = false;
    for (int i = 0; i < sizeOf(points_); ++i) {
        const Point& p = points_[i];
        for (int k = 0; k < 3 && !system.constraints()[i].isCone(); ++k) {
            changed |= rows_[p.firstRow + k].chooseState(p.x[k], p.mismatch[k]);
        }
    }
    return changed;
}

bool InteriorPoint::factor(IslandSystem& system) {
    forEach(sizeOf(points_), kPointsPerTask, [&](int i) {
        Point& p = points_[i];
        if (const sweep::Link* link = system.constraints()[i].rows) {
            for (int k = 0; k < 3; ++k) {
                p.weight[k] =
                    rows_[p.firstRow + k].weight(p.x[k], link->compliance[k] > 0 ? link->compliance[k] : epsilon_);
            }
        } else {
            const double determinantX = determinant(p.x), determinantZ = determinant(p.z);
            p.scaling = nesterovTodd(p.x, determinantX, p.z, determinantZ);
            p.inverseDeterminantX = 1 / determinantX;
            p.inverseDeterminantZ = 1 / determinantZ;
            for (int k = 0; k < 3; ++k) p.weight[k] = 1 / (square(p.scaling.stretch[k]) + epsilon_);
        }
        Mat3& g = weights_[i] = {};
        for (int k = 0; k < 3; ++k) {
            const Vec3 axis = scaled(p.scale, p.scaling.axes.column[k]);
            for (int j = 0; j < 3; ++j) g.column[j] += p.weight[k] * axis[j] * axis;
        }
    });
    return system.factor(weights_);
}

/// Solves for dx and dz, and returns the length of step that stays inside the cones and bounds. With `correct`, it aims
/// at x . z = centre and allows for the curvature that the direction before showed.
double InteriorPoint::findDirection(const IslandSystem& system, bool correct, double centre) {
    const std::span<const Constraint> constraints = system.constraints();
    perPoint_.resize(points_.size());
    forEach(sizeOf(points_), kPointsPerTask, [&](int i) {
        Point& p = points_[i];
        p.right = -p.z - p.mismatch;
        if (!constraints[i].isCone()) {
            for (int k = 0; k < 3; ++k) {
                p.right[k] = rows_[p.firstRow + k].right(p.x[k], p.mismatch[k], p.dx[k], correct, centre);
            }
        } else if (correct) {
            const Scaling& w = p.scaling;
            const Vec3 shrink{1 / w.stretch.x, 1 / w.stretch.y, 1 / w.stretch.z};
            const Vec3 aim = Vec3{centre, 0, 0} - jordanProduct(w.times(w.stretch, p.dx), w.times(shrink, p.dz));
            p.right += w.times(w.stretch, jordanQuotient(aim, w.times(w.stretch, p.x)));
        }
        perPoint_[i] = scaled(p.scale, p.scaling.times(p.weight, p.right));
    });
    step_.assign(system.size(), Row8{});
    for (int i = 0; i < sizeOf(points_); ++i) system.apply(i, perPoint_[i], step_);
    system.solve(step_);
    forEach(sizeOf(points_), kPointsPerTask, [&](int i) {
        Point& p = points_[i];
        const Vec3 speedChange = scaled(p.scale, system.speeds(i, step_));
        p.dx = p.scaling.times(p.weight, p.right - speedChange);
        if (!constraints[i].isCone()) {
            for (int k = 0; k < 3; ++k) perPoint_[i][k] = rows_[p.firstRow + k].follow(p.x[k], p.dx[k]);
            return;
        }
        p.dz = p.mismatch + speedChange + epsilon_ * p.dx;
        perPoint_[i] = {inverseReach(p.x, p.inverseDeterminantX, p.dx), inverseReach(p.z, p.inverseDeterminantZ, p.dz),
                        0};
    });
    double tightest = 0;
    for (const Vec3& inverseReaches : perPoint_) {
        tightest = std::max({tightest, inverseReaches.x, inverseReaches.y, inverseReaches.z});
    }
    return tightest > kStepShare ? kStepShare / tightest : 1;
}

void InteriorPoint::advance(const IslandSystem& system, double length) {
    forEach(sizeOf(points_), kPointsPerTask, [&](int i) {
        Point& p = points_[i];
        p.x += length * p.dx;
        p.z += length * p.dz;
        for (int k = 0; k < 3 && !system.constraints()[i].isCone(); ++k) {
            BoxRow& row = rows_[p.firstRow + k];
            row.advance(length);
            p.x[k] = row.clamp(p.x[k]);
        }
    });
}

double InteriorPoint::distanceFromStart(const IslandSystem& system, double mass) const {
    double sum = 0;
    for (int row = 0; row < system.size(); ++row) {
        for (int k = 0; k < 6; ++k) sum += square(velocities_[row].value[k] - system.velocities()[row].value[k]);
    }
    return std::sqrt(sum / mass);
}

/// The next substep would take a trace of force for a load, and stop the bodies short.
void InteriorPoint::releaseOpen(const IslandSystem& system) {
    for (int i = 0; i < sizeOf(points_); ++i) {
        const Constraint& c = system.constraints()[i];
        const Vec3 speeds = system.fullSpeeds(i, bestVelocities_);
        Vec3 kept = bestImpulses_[i];
        if (c.isCone() && c.response.normal * kept.x < kTraceShare * speeds.x) kept = {};
        for (int k = 0; k < 3 && !c.isCone(); ++k) {
            const double side = c.rows->low[k] == 0 ? 1 : c.rows->high[k] == 0 ? -1 : 0;
            if (c.rows->coupling.column[k][k] * std::abs(kept[k]) < kTraceShare * side * speeds[k]) kept[k] = 0;
        }
        system.apply(i, kept - std::exchange(bestImpulses_[i], kept), bestVelocities_);
    }
}

Outcome InteriorPoint::solve(IslandSystem& system, const Goal& goal) {
    start(system, goal);
    residuals_.clear();
    double best = goal.worthKeeping, lastProgress = HUGE_VAL;
    Outcome outcome{0, 0, goal.residual};
    for (int idle = 0;; ++outcome.steps) {
        const double residual = measure(system);
        if (outcome.steps > 0) residuals_.push_back(static_cast<float>(residual));
        if (residual < best && distanceFromStart(system, goal.mass) <= goal.reach) {
            outcome.residual = best = residual;
            bestVelocities_ = velocities_;
            bestImpulses_.clear();
            for (const Point& p : points_) bestImpulses_.push_back(scaled(p.scale, p.x));
        }
        idle = residual < kProgress * lastProgress ? 0 : idle + 1;
        if (idle == 0) lastProgress = residual;
        if (!(residual > goal.tolerance) || idle == kPatience || outcome.steps == goal.steps) break;

        // Without cones or bounds the matrix never changes.
        if ((goal.activeSet && chooseStates(system)) || barriers_ > 0 || outcome.steps == 0) {
            ++outcome.factorisations;
            if (!factor(system)) break;
        }
        double length = findDirection(system, false, 0);
        if (barriers_ > 0) length = findDirection(system, true, gap_ * square(1 - length) * (1 - length));
        advance(system, length);
    }
    if (best >= goal.worthKeeping) return outcome;
    if (goal.releasesOpen && barriers_ > 0) releaseOpen(system);
    system.store(bestImpulses_, bestVelocities_);
    return outcome;
}

}  // namespace jostle::newton
