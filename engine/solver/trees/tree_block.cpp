#include "engine/solver/trees/tree_block.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/hot.h"
#include "engine/base/parallel.h"
#include "engine/math/cholesky.h"
#include "engine/model/joint_reading.h"
#include "engine/solver/joints/parts.h"

namespace jostle {
namespace {

/// Where two hinges line up with nothing but a carrier between them, their difference has no inertia. It gets this
/// share of one's.
constexpr double kLeastPivot = 1e-10;

/// For a tree on which no constraint acts, the Coriolis forces at the substep's end are found by iteration.
constexpr int kFreeIterations = 3;

JOSTLE_HOT void factorMass(std::span<double> matrix, int n) { factorCholesky(matrix, n, kLeastPivot); }

JOSTLE_HOT void invertLower(std::span<const double> lower, std::span<double> inverse, int n) {
    std::ranges::fill(inverse, 0);
    for (int row = 0; row < n; ++row) {
        const double perPivot = 1 / lower[row * n + row];
        inverse[row * n + row] = perPivot;
        for (int k = 0; k < row; ++k) {
            const double factor = perPivot * lower[row * n + k];
            for (int column = 0; column <= k; ++column) inverse[row * n + column] -= factor * inverse[k * n + column];
        }
    }
}

}  // namespace

void TreeBlock::begin(const Tree& tree, const Bodies& bodies) {
    const Problem& problem = bodies.problem;
    size_ = tree.dofCount;
    linkCount_ = sizeOf(tree.links);
    for (auto* byCoordinate : {&speeds_, &coriolis_, &efforts_, &step_, &solved_}) byCoordinate->assign(size_, 0);
    for (auto* square : {&matrix_, &scales_}) square->resize(speeds_.size() * speeds_.size());
    scaledTwists_.resize(speeds_.size() * tree.links.size());
    positions_.resize(linkCount_);
    for (auto* byLink : {&velocities_, &curves_, &arcs_}) byLink->resize(linkCount_);
    wrenches_.resize(linkCount_);
    starts_.resize(linkCount_);

    dynamics_.bind(tree, problem.joints, problem.poses);
    followBases(bodies, 0, dynamics_);
    dynamics_.place();
    factored_ = false;
    factor();
    findVibration(problem);
    readSpeeds(problem);

    dynamics_.velocitiesOf(speeds_, velocities_);
    for (int i = 0; i < linkCount_; ++i) {
        const Twist &given = problem.velocities[tree.links[i].body], &allowed = velocities_[i];
        starts_[i] = {dynamics_.poseOf(i), dynamics_.momentumOf(i, given)};
        wrenches_[i] = dynamics_.momentumOf(i, {given.linear - allowed.linear, given.angular - allowed.angular});
    }
    dynamics_.effortsOf(wrenches_, efforts_);
    addResponse(efforts_, 1, speeds_);
    move(bodies, 0);
    factored_ = true;
}

/// A force F on a lever r resists turning like a spring of F r per radian. Before its first step, a joint is taken to
/// carry the whole tree.
void TreeBlock::findVibration(const Problem& problem) {
    double mass = 0, fastest2 = 0;
    for (const TreeLink& link : tree().links) mass += link.inertia.mass;
    for (const TreeLink& link : tree().links) {
        if (link.joint < 0 || problem.joints[link.joint].type == JointType::Slider) continue;
        const Joint& joint = problem.joints[link.joint];
        const Vec3 &force = problem.jointStates[link.joint].force,
                   &anchor = link.body == joint.b ? joint.anchorB : joint.anchorA;
        const double stiffness = norm(force == Vec3{} ? mass * problem.gravity : force) * norm(anchor);
        for (int dof = link.firstDof; dof < link.firstDof + link.dofCount; ++dof) {
            double response = 0;
            for (int k = dof; k < size_; ++k) response += square(scaledSpeed(k, dof));
            fastest2 = std::max(fastest2, stiffness * response);
        }
    }
    vibration_ = std::sqrt(fastest2);
}

/// Those that the last step ended with. They matter for the armatures, whose momentum no body shows.
void TreeBlock::readSpeeds(const Problem& problem) {
    for (int i = 0; i < linkCount_; ++i) {
        const TreeLink& link = tree().links[i];
        if (link.joint < 0) {
            const Twist& root = problem.velocities[link.body];
            for (int k = 0; k < 6; ++k) speeds_[k] = (k < 3 ? root.linear : root.angular)[k % 3];
            continue;
        }
        JointState& state = problem.jointStates[link.joint];
        positions_[i] = readJoint(problem.joints[link.joint], state, problem.poses, problem.velocities).position.x;
        for (int k = 0; k < link.dofCount; ++k) speeds_[link.firstDof + k] = state.speed[k];
        clearLoads(state);
    }
}

void TreeBlock::followBases(const Bodies& bodies, double ahead, TreeDynamics& dynamics) const {
    const Bodies later{bodies.problem, bodies.motions, bodies.elapsed + ahead};
    for (int i = 0; i < linkCount_; ++i) {
        const TreeLink& link = tree().links[i];
        if (link.parent >= 0 || link.above == kWorld) continue;
        dynamics.setBase(i, later.poseOf(link.above), bodies.problem.velocities[link.above]);
    }
}

void TreeBlock::factor() {
    if (std::exchange(factored_, true)) return;
    dynamics_.massMatrix(matrix_);
    factorMass(matrix_, size_);
    invertLower(matrix_, scales_, size_);
    for (std::size_t k = 0; k < speeds_.size(); ++k) {
        dynamics_.twistsOf(std::span(scales_).subspan(k * size_, size_),
                           std::span(scaledTwists_).subspan(k * linkCount_, linkCount_));
    }
}

/// target += factor M^-1 efforts
void TreeBlock::addResponse(std::span<const double> efforts, double factor, std::span<double> target) const {
    for (int k = 0; k < size_; ++k) {
        double amount = 0;
        for (int dof = 0; dof <= k; ++dof) amount += factor * scaledSpeed(k, dof) * efforts[dof];
        for (int dof = 0; dof <= k; ++dof) target[dof] += amount * scaledSpeed(k, dof);
    }
}

void TreeBlock::addUnscaled(const sweep::Segment* change, std::span<double> target) const {
    for (int k = 0; k < size_; ++k) {
        const double amount = change[k / 6].value[k % 6];
        for (int dof = 0; dof <= k; ++dof) target[dof] += amount * scaledSpeed(k, dof);
    }
}

/// What it takes to keep these speeds.
void TreeBlock::coriolisEfforts(std::span<const double> speeds, std::span<double> efforts) {
    dynamics_.velocitiesOf(speeds, velocities_);
    dynamics_.curvesOf(speeds, velocities_, curves_);
    for (int i = 0; i < linkCount_; ++i) wrenches_[i] = dynamics_.inertialWrench(i, velocities_[i], curves_[i]);
    dynamics_.effortsOf(wrenches_, efforts);
}

/// `velocities_` must be those of these speeds.
void TreeBlock::forecastArcs(const Bodies& bodies, std::span<const double> speeds, double h) {
    forecast_ = dynamics_;
    for (int dof = 0; dof < size_; ++dof) step_[dof] = h * speeds[dof];
    forecast_.displace(step_);
    followBases(bodies, h, forecast_);
    forecast_.place();
    for (int i = 0; i < linkCount_; ++i) {
        const Pose &from = dynamics_.poseOf(i), &to = forecast_.poseOf(i);
        arcs_[i] = {(to.position - from.position) / h - velocities_[i].linear,
                    toRotationVector(to.orientation * conjugate(from.orientation)) / h - velocities_[i].angular};
    }
}

void TreeBlock::accelerate(const Bodies& bodies, double h) {
    const Problem& problem = bodies.problem;
    coriolisEfforts(speeds_, coriolis_);
    forecastArcs(bodies, speeds_, h);
    for (int i = 0; i < linkCount_; ++i) {
        const TreeLink& link = tree().links[i];
        wrenches_[i] = problem.loads.empty() ? Wrench{} : problem.loads[link.body];
        wrenches_[i].force += link.inertia.mass * problem.gravity;
        bodies.motions[link.body].spinChange = {};
        problem.velocities[link.body].linear += h * problem.gravity;  // See Bodies::velocityBefore().
    }
    dynamics_.effortsOf(wrenches_, efforts_);
    for (int dof = 0; dof < size_; ++dof) efforts_[dof] -= coriolis_[dof];
    addResponse(efforts_, h, speeds_);
    dynamics_.velocitiesOf(speeds_, velocities_);
    for (int i = 0; i < linkCount_; ++i) add(bodies.motions[tree().links[i].body].travel = arcs_[i], 1, velocities_[i]);
}

double TreeBlock::refineArcs(const Bodies& bodies, const sweep::Segment* change, double h) {
    solved_ = speeds_;
    addUnscaled(change, solved_);
    // Sweeps get a light finger's speed wrong, and in a hand that turns, that would shear what it holds.
    for (const TreeLink& link : tree().links) {
        if (link.joint < 0 || bodies.problem.joints[link.joint].type != JointType::Slider) continue;
        solved_[link.firstDof] = bodies.problem.jointStates[link.joint].speed.x;
    }
    dynamics_.velocitiesOf(solved_, velocities_);
    curves_ = arcs_;
    forecastArcs(bodies, solved_, h);
    double largest2 = 0;
    for (int i = 0; i < linkCount_; ++i) {
        const BodyIndex body = tree().links[i].body;
        Twist more = arcs_[i];
        add(more, -1, curves_[i]);
        Motion& motion = bodies.motions[body];
        add(motion.travel, 1, more);
        motion.spinChange =
            cast<float>(velocities_[i].angular + arcs_[i].angular - bodies.problem.velocities[body].angular);
        largest2 = std::max(largest2, squaredNorm(more.linear));
    }
    return std::sqrt(largest2);
}

// The solve knew only the Coriolis forces of the speeds before it. The difference goes into the speeds, but into the
// move only if there are no constraints for it to break.
void TreeBlock::integrate(const Bodies& bodies, const sweep::Segment* change, double h) {
    solved_ = speeds_;
    addUnscaled(change, solved_);
    const bool free = solved_ == speeds_;
    speeds_ = solved_;
    for (int iteration = 0; iteration < (free ? kFreeIterations : 1); ++iteration) {
        coriolisEfforts(speeds_, efforts_);
        for (int dof = 0; dof < size_; ++dof) efforts_[dof] -= coriolis_[dof];
        speeds_ = solved_;
        addResponse(efforts_, -h / 2, speeds_);
    }
    for (int dof = 0; dof < size_; ++dof) step_[dof] = h * (free ? speeds_ : solved_)[dof];
    move(bodies, h);
}

void TreeBlock::shift(const Bodies& bodies, const sweep::Segment* change) {
    std::ranges::fill(step_, 0);
    addUnscaled(change, step_);
    move(bodies, 0);
}

/// By `step_`, with the bases `ahead` seconds on. Then writes the bodies and the joints.
void TreeBlock::move(const Bodies& bodies, double ahead) {
    const Problem& problem = bodies.problem;
    dynamics_.displace(step_);
    followBases(bodies, ahead, dynamics_);
    dynamics_.place();
    factored_ = false;
    dynamics_.velocitiesOf(speeds_, velocities_);
    for (int i = 0; i < linkCount_; ++i) {
        const TreeLink& link = tree().links[i];
        place(problem.poses[link.body], bodies.motions[link.body], dynamics_.poseOf(i));
        problem.velocities[link.body] = velocities_[i];
        if (link.joint < 0) continue;
        JointState& state = problem.jointStates[link.joint];
        for (int k = 0; k < link.dofCount; ++k) state.speed[k] = speeds_[link.firstDof + k];
        if (link.dofCount == 1) positions_[i] += step_[link.firstDof];
        if (problem.joints[link.joint].type == JointType::Hinge) state.angle = positions_[i];
    }
}

}  // namespace jostle
