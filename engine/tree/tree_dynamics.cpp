#include "engine/tree/tree_dynamics.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/model/joint_geometry.h"

namespace jostle {
namespace {

Quat aboutAxis(double angle) { return fromRotationVector({angle, 0, 0}); }

Vec3 threeAt(std::span<const double> values, int first) {
    return {values[first], values[first + 1], values[first + 2]};
}

/// The nearest to `relative` that the joint allows.
Pose allowed(JointType type, const Pose& relative) {
    const Quat& turn = relative.orientation;
    switch (type) {
        case JointType::Ball: return {{}, normalized(turn)};
        case JointType::Hinge: return {{}, normalized(Quat{turn.w, {turn.v.x, 0, 0}})};
        case JointType::Slider: return {{relative.position.x, 0, 0}, {}};
        default: return {};
    }
}

}  // namespace

Wrench TreeDynamics::Composite::momentum(const Twist& velocity) const {
    return {mass * velocity.linear + cross(velocity.angular, moment),
            inertia * velocity.angular + cross(moment, velocity.linear)};
}

void TreeDynamics::bind(const Tree& tree, std::span<const Joint> joints, std::span<const Pose> poses) {
    tree_ = &tree;
    joints_ = joints;
    links_.assign(tree.links.size(), {});
    axes_.resize(tree.dofCount);
    const auto poseOf = [&](BodyIndex body) { return body == kWorld ? Pose{} : poses[body]; };
    mass_ = 0;
    Vec3 moment;
    const Pose& first = poses[tree.links[0].body];
    for (int i = 0; i < sizeOf(links_); ++i) {
        const TreeLink& link = tree.links[i];
        mass_ += link.inertia.mass;
        moment += link.inertia.mass * (poses[link.body].position - first.position);
        if (link.joint < 0) continue;
        const Joint& joint = joints[link.joint];
        const Pose a = poseOf(joint.a) * Pose{joint.anchorA, joint.frameA};
        const Pose b = poseOf(joint.b) * Pose{joint.anchorB, joint.frameB};
        links_[i].relative = allowed(joint.type, {toBody(a, b.position), conjugate(a.orientation) * b.orientation});
        links_[i].basePose = poseOf(link.above);
    }
    if (tree.floats()) links_[0].relative = {first.position + moment / mass_, first.orientation};
}

void TreeDynamics::setPosition(int link, double position) {
    const bool slides = joints_[tree_->links[link].joint].type == JointType::Slider;
    links_[link].relative = slides ? Pose{{position, 0, 0}, {}} : Pose{{}, aboutAxis(position)};
}

void TreeDynamics::setBase(int link, const Pose& pose, const Twist& velocity) {
    links_[link].basePose = pose;
    links_[link].baseVelocity = velocity;
}

void TreeDynamics::displace(std::span<const double> step) {
    for (int i = 0; i < sizeOf(links_); ++i) {
        const TreeLink& link = tree_->links[i];
        auto& [position, orientation] = links_[i].relative;
        if (link.dofCount == 6) position += threeAt(step, 0);
        if (link.dofCount >= 3) {
            orientation =
                normalized(fromRotationVector(threeAt(step, link.firstDof + link.dofCount - 3)) * orientation);
        } else if (joints_[link.joint].type == JointType::Hinge) {
            orientation = normalized(aboutAxis(step[link.firstDof]) * orientation);
        } else if (link.dofCount == 1) {
            position.x += step[link.firstDof];
        }
    }
}

void TreeDynamics::placeLink(int index) {
    const TreeLink& link = tree_->links[index];
    Link& own = links_[index];
    const Joint& joint = joints_[link.joint];
    const Pose onA{joint.anchorA, joint.frameA}, onB{joint.anchorB, joint.frameB};
    const Pose& above = link.parent < 0 ? own.basePose : links_[link.parent].pose;
    const bool isB = link.body == joint.b;
    const Pose frame = isB ? above * onA * own.relative : above * onB * inverse(own.relative);
    own.pose = frame * inverse(isB ? onB : onA);
    own.pose.orientation = normalized(own.pose.orientation);
    own.fromAnchor = own.pose.position - frame.position;

    const Mat3 axesA = toMatrix((isB ? above : own.pose).orientation * joint.frameA);
    for (int k = 0; k < link.dofCount; ++k) {
        const Vec3 axis = isB ? axesA.column[k] : -axesA.column[k];
        axes_[link.firstDof + k] =
            joint.type == JointType::Slider ? Twist{axis, {}} : Twist{cross(axis, own.fromAnchor), axis};
    }
}

void TreeDynamics::centreOnMass() {
    Vec3 centre;
    for (int i = 0; i < sizeOf(links_); ++i) centre += tree_->links[i].inertia.mass / mass_ * links_[i].pose.position;
    const Vec3 shift = links_[0].relative.position - centre;
    for (Link& link : links_) link.pose.position += shift;
}

void TreeDynamics::place() {
    for (int i = 0; i < sizeOf(links_); ++i) {
        if (tree_->links[i].joint >= 0) {
            placeLink(i);
        } else {
            links_[i].pose = {{}, links_[i].relative.orientation};
            for (int k = 0; k < 3; ++k) {
                axes_[k] = {};
                axes_[3 + k] = {{}, kIdentity.column[k]};
            }
        }
        links_[i].rotation = toMatrix(links_[i].pose.orientation);
    }
    if (tree_->floats()) centreOnMass();
}

Twist TreeDynamics::jointTwist(int link, std::span<const double> speeds) const {
    const TreeLink& own = tree_->links[link];
    Twist sum;
    for (int dof = own.firstDof; dof < own.firstDof + own.dofCount; ++dof) {
        sum.linear += speeds[dof] * axes_[dof].linear;
        sum.angular += speeds[dof] * axes_[dof].angular;
    }
    return sum;
}

/// Shifts the linear parts, so that the centre of mass has `mean`.
void TreeDynamics::removeMean(std::span<Twist> twists, const Vec3& mean) const {
    Vec3 excess = -mean;
    for (int i = 0; i < sizeOf(links_); ++i) excess += tree_->links[i].inertia.mass / mass_ * twists[i].linear;
    for (Twist& twist : twists) twist.linear -= excess;
}

void TreeDynamics::spread(std::span<const double> speeds, bool withBases, std::span<Twist> twists) const {
    for (int i = 0; i < sizeOf(links_); ++i) {
        const int parent = tree_->links[i].parent;
        const Twist above = parent >= 0 ? twists[parent] : withBases ? links_[i].baseVelocity : Twist{};
        const Vec3 arm = links_[i].pose.position - (parent >= 0 ? links_[parent].pose : links_[i].basePose).position;
        const Twist own = jointTwist(i, speeds);
        twists[i] = {pointVelocity(above, arm) + own.linear, above.angular + own.angular};
    }
    if (tree_->floats()) removeMean(twists, threeAt(speeds, 0));
}

void TreeDynamics::twistsOf(std::span<const double> speeds, std::span<Twist> twists) const {
    spread(speeds, false, twists);
}

void TreeDynamics::velocitiesOf(std::span<const double> speeds, std::span<Twist> velocities) const {
    spread(speeds, true, velocities);
}

void TreeDynamics::curvesOf(std::span<const double> speeds, std::span<const Twist> velocities,
                            std::span<Twist> curves) const {
    for (int i = 0; i < sizeOf(links_); ++i) {
        const int parent = tree_->links[i].parent;
        const Link& link = links_[i];
        const Twist& above = parent >= 0 ? velocities[parent] : link.baseVelocity;
        const Twist inherited = parent >= 0 ? curves[parent] : Twist{};
        const Vec3 arm = link.pose.position - (parent >= 0 ? links_[parent].pose : link.basePose).position;
        const Twist own = jointTwist(i, speeds);
        // The joint's axes turn with the parent, and the arm from its anchor with the link.
        const Vec3 precession = cross(above.angular, own.angular);
        const Vec3 sliding = own.linear - cross(own.angular, link.fromAnchor);
        curves[i] = {
            pointVelocity(inherited, arm) + cross(above.angular, velocities[i].linear - above.linear + sliding) +
                cross(precession, link.fromAnchor) + cross(own.angular, cross(velocities[i].angular, link.fromAnchor)),
            inherited.angular + precession};
    }
    if (tree_->floats()) removeMean(curves, {});
}

Wrench TreeDynamics::momentumOf(int link, const Twist& velocity) const {
    const auto& [mass, moments] = tree_->links[link].inertia;
    const Mat3& rotation = links_[link].rotation;
    return {mass * velocity.linear, rotation * scaled(moments, rotation.transposedTimes(velocity.angular))};
}

Wrench TreeDynamics::inertialWrench(int link, const Twist& velocity, const Twist& acceleration) const {
    const Wrench straight = momentumOf(link, acceleration);
    return {straight.force, straight.torque + cross(velocity.angular, momentumOf(link, velocity).torque)};
}

void TreeDynamics::effortsOf(std::span<Wrench> wrenches, std::span<double> efforts) const {
    Vec3 total;
    for (const Wrench& wrench : wrenches) total += wrench.force;
    for (int i = 0; i < sizeOf(links_); ++i) {
        // In a floating tree's own frame, what accelerates the whole acts against each link.
        if (tree_->floats()) wrenches[i].force -= tree_->links[i].inertia.mass / mass_ * total;
        wrenches[i].torque += cross(links_[i].pose.position - origin(), wrenches[i].force);
    }
    for (int i = sizeOf(links_) - 1; i >= 0; --i) {
        const TreeLink& link = tree_->links[i];
        const auto& [force, torque] = wrenches[i];
        const Wrench atLink{force, torque - cross(links_[i].pose.position - origin(), force)};
        for (int dof = link.firstDof; dof < link.firstDof + link.dofCount; ++dof) {
            efforts[dof] = powerOf(atLink, axes_[dof]);
        }
        if (link.parent < 0) continue;
        wrenches[link.parent].force += force;
        wrenches[link.parent].torque += torque;
    }
    for (int k = 0; k < 3 && tree_->floats(); ++k) efforts[k] = total[k];
}

// The composite rigid body method. A floating tree's centre of mass moves by its own three coordinates alone, which
// takes p p^T / m out of the rest, where p is each coordinate's momentum with the root held.
void TreeDynamics::massMatrix(std::span<double> matrix) {
    const int n = tree_->dofCount;
    std::ranges::fill(matrix, 0);
    composites_.assign(links_.size(), {});
    momenta_.resize(n);
    const auto atOrigin = [&](int link, int dof) {
        return Twist{pointVelocity(axes_[dof], origin() - links_[link].pose.position), axes_[dof].angular};
    };
    for (int i = sizeOf(links_) - 1; i >= 0; --i) {
        const TreeLink& link = tree_->links[i];
        Composite& own = composites_[i];
        const Vec3 arm = links_[i].pose.position - origin();
        own.mass += link.inertia.mass;
        own.moment += link.inertia.mass * arm;
        for (int k = 0; k < 3; ++k) {
            const Wrench unit = momentumOf(i, {cross(kIdentity.column[k], arm), kIdentity.column[k]});
            own.inertia.column[k] += unit.torque + cross(arm, unit.force);
        }
        for (int dof = link.firstDof; dof < link.firstDof + link.dofCount; ++dof) {
            const Wrench momentum = own.momentum(atOrigin(i, dof));
            momenta_[dof] = momentum.force;
            for (int up = i; up >= 0; up = tree_->links[up].parent) {
                const int first = tree_->links[up].firstDof, end = std::min(dof + 1, first + tree_->links[up].dofCount);
                for (int other = first; other < end; ++other) {
                    matrix[dof * n + other] = matrix[other * n + dof] = powerOf(momentum, atOrigin(up, other));
                }
            }
            if (link.joint >= 0) matrix[dof * n + dof] += joints_[link.joint].armature;
        }
        if (link.parent < 0) continue;
        Composite& above = composites_[link.parent];
        above.mass += own.mass;
        above.moment += own.moment;
        for (int k = 0; k < 3; ++k) above.inertia.column[k] += own.inertia.column[k];
    }
    if (!tree_->floats()) return;
    for (int row = 3; row < n; ++row) {
        for (int column = 3; column < n; ++column)
            matrix[row * n + column] -= dot(momenta_[row], momenta_[column]) / mass_;
    }
    for (int k = 0; k < 3; ++k) matrix[k * n + k] = mass_;
}

}  // namespace jostle
