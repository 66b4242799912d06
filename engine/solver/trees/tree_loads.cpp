#include "engine/solver/trees/tree_loads.h"

#include "engine/base/parallel.h"
#include "engine/model/load_point.h"

namespace jostle {
namespace {

/// For each body of a tree, the mean wrench on it that nothing explains yet. Levers are those of the step's middle.
class Balance {
public:
    Balance(const SolveContext& context, std::vector<Wrench>& wrenches)
        : context_(context), problem_(context.problem()), wrenches_(wrenches) {
        wrenches_.assign(problem_.inertias.size(), {});
        for (const TreeBlock& block : context.trees) {
            for (int i = 0; i < sizeOf(block.tree().links); ++i) {
                const TreeLink& link = block.tree().links[i];
                const Wrench before = block.startOf(i).momentum, after = block.momentumOf(i);
                const Wrench load = problem_.loads.empty() ? Wrench{} : problem_.loads[link.body];
                wrenches_[link.body] = {
                    (after.force - before.force) / problem_.dt - link.inertia.mass * problem_.gravity - load.force,
                    (after.torque - before.torque) / problem_.dt - load.torque};
            }
        }
    }

    /// A force on b at a point, and a torque; a gets the opposite. The point is where it is at the step's end.
    void explain(BodyIndex a, BodyIndex b, const Vec3& point, const Wrench& wrench) {
        for (const BodyIndex body : {a, b}) {
            if (!problem_.inTree(body)) continue;
            const double sign = body == b ? 1 : -1;
            wrenches_[body].force -= sign * wrench.force;
            wrenches_[body].torque -= sign * (wrench.torque + cross(leverOf(body, point), wrench.force));
        }
    }

    /// What is left on a body, moved to a point.
    [[nodiscard]] Wrench restAt(BodyIndex body, const Vec3& point) const {
        const auto& [force, torque] = wrenches_[body];
        return {force, torque - cross(leverOf(body, point), force)};
    }

private:
    [[nodiscard]] Vec3 leverOf(BodyIndex body, const Vec3& point) const {
        const Pose &end = problem_.poses[body],
                   &start = context_.treeOf(body)->startOf(problem_.forest->placeOfBody(body).link).pose;
        return 0.5 * (point - end.position + rotate(start.orientation, toBody(end, point)));
    }

    const SolveContext& context_;
    const Problem& problem_;
    std::vector<Wrench>& wrenches_;
};

/// The state has its drive's effort already, which is exact. The rest of `load` is what the joint holds.
void addHeld(JointType type, const Vec3& axis, const Wrench& load, JointState& state) {
    const auto across = [&](const Vec3& all, const Vec3& driven) { return all + dot(axis, driven - all) * axis; };
    state.force = type == JointType::Slider ? across(load.force, state.force) : load.force;
    if (type != JointType::Ball)
        state.torque = type == JointType::Hinge ? across(load.torque, state.torque) : load.torque;
}

}  // namespace

void bookTreeLoads(const SolveContext& context, std::vector<Wrench>& scratch) {
    if (context.trees.empty()) return;
    const Problem& problem = context.problem();
    Balance balance(context, scratch);
    for (const Contact& contact : problem.contacts) {
        if (contact.meanForce == Vec3f{} || !(problem.inTree(contact.a) || problem.inTree(contact.b))) continue;
        const ContactGeometry at = context.bodies.locate(contact);
        const Wrench wrench{cast<double>(contact.meanForce), {}};
        balance.explain(contact.a, kWorld, problem.poses[contact.a].position + at.armA, wrench);
        balance.explain(kWorld, contact.b, problem.poses[contact.b].position + at.armB, wrench);
    }
    for (const Resistance& resistance : problem.resistances) {
        balance.explain(resistance.a, resistance.b, {}, {{}, cast<double>(resistance.torque)});
    }
    for (int i = 0; i < sizeOf(problem.joints); ++i) {
        const Joint& joint = problem.joints[i];
        const JointState& state = problem.jointStates[i];
        if (!problem.isCoordinate(i))
            balance.explain(joint.a, joint.b, loadPoint(joint, problem.poses), {state.force, state.torque});
    }
    for (const Tree& tree : problem.forest->trees()) {
        for (int i = sizeOf(tree.links) - 1; i >= 0 && tree.links[i].joint >= 0; --i) {
            const TreeLink& link = tree.links[i];
            const Joint& joint = problem.joints[link.joint];
            const Vec3 point = loadPoint(joint, problem.poses);
            const Wrench load = balance.restAt(link.body, point);
            balance.explain(link.above, kWorld, point, load);
            const double sign = link.body == joint.b ? 1 : -1;
            const Vec3 axis =
                rotate(problem.poses[link.body].orientation * (sign > 0 ? joint.frameB : joint.frameA), {1, 0, 0});
            addHeld(joint.type, axis, {sign * load.force, sign * load.torque}, problem.jointStates[link.joint]);
        }
    }
}

}  // namespace jostle
