#include "app/viewer/physics/comparison.h"

#include <fmt/format.h>

#include "engine/arm/arm.h"
#include "engine/crowd/crowd.h"

namespace jostle::app {
namespace {

constexpr double kShortestSample = 0.016;  ///< [s]
constexpr std::size_t kMostDifferences = 12;

/// At most how far a point of the body lies apart in the two poses [m].
double distanceBetween(const Body& body, const Pose& a, const Pose& b) {
    const double turn = 2 * norm((conjugate(a.orientation) * b.orientation).v);
    return norm(a.position - b.position) + turn * (boundingRadius(body.shape) + norm(body.frame.position));
}

Divergence widestParting(const FrameRecord& a, const FrameRecord& b) {
    Divergence widest{a.step, a.time, 0, 0};
    double fastest = 0;
    for (BodyIndex i = 0; i < std::ssize(a.poses) && i < std::ssize(b.poses); ++i) {
        if (a.model->info[i].rod < 0 && (!a.model->info[i].shown() || !b.model->info[i].shown())) continue;
        const bool samePose =
            a.poses[i].position == b.poses[i].position && a.poses[i].orientation.v == b.poses[i].orientation.v;
        const double distance = samePose ? 0 : distanceBetween(a.model->bodies[i], a.poses[i], b.poses[i]);
        const double speed = norm(a.velocities[i].linear - b.velocities[i].linear);
        if (std::pair(distance, speed) <= std::pair(widest.distance, fastest)) continue;
        widest.body = i;
        widest.distance = distance;
        fastest = speed;
    }
    return widest;
}

class DifferenceList {
public:
    template <class Value>
    void note(std::string_view what, const Value& a, const Value& b, std::string_view unit = {}) {
        if (a == b) return;
        const std::string_view space = unit.empty() ? "" : " ";
        if constexpr (std::is_floating_point_v<Value>) {
            add(fmt::format("{}: {:.4g} against {:.4g}{}{}", what, a, b, space, unit));
        } else {
            add(fmt::format("{}: {} against {}", what, a, b));
        }
    }

    void add(std::string text) {
        if (lines.size() <= kMostDifferences)
            lines.push_back(lines.size() < kMostDifferences ? std::move(text) : "and more");
    }

    std::vector<std::string> lines;
};

void noteParams(const Params& a, const Params& b, DifferenceList& list) {
    list.note("solver", name(a.solver), name(b.solver));
    for (const ParamInfo& param : paramTable()) {
        if (param.isWord()) {
            list.note(param.key, param.wordFor(param.get(a)), param.wordFor(param.get(b)));
        } else {
            list.note(param.key, param.get(a), param.get(b), param.unit);
        }
    }
}

void noteBodies(const Model& a, const Model& b, DifferenceList& list) {
    for (std::size_t i = 0; i < std::min(a.materials.size(), b.materials.size()); ++i) {
        const Material &first = a.materials[i], &second = b.materials[i];
        list.note("friction of " + first.name, first.friction, second.friction);
        list.note("restitution of " + first.name, first.restitution, second.restitution);
        const auto source = [](const Material& m) { return std::string_view(m.statesRestitution() ? "off" : "on"); };
        if (!first.preset.empty()) list.note("learned bounce of " + first.name, source(first), source(second));
    }
    for (std::size_t i = 0; i < std::min(a.bodies.size(), b.bodies.size()); ++i) {
        const Body &first = a.bodies[i], &second = b.bodies[i];
        const std::string& body = a.info[i].name;
        if (a.info[i].removed != b.info[i].removed) {
            list.add(fmt::format("{} is only in {}", body, a.info[i].removed ? 'B' : 'A'));
        } else if (first.mass != second.mass || first.material != second.material) {
            list.note("mass of " + body, first.mass, second.mass, "kg");
            list.note("material of " + body, a.materials[first.material].name, b.materials[second.material].name);
        }
    }
}

void noteMachines(const Model& a, const Model& b, DifferenceList& list) {
    for (std::size_t i = 0; i < a.arms.size(); ++i)
        list.note("grip force", a.arms[i]->gripper.force, b.arms[i]->gripper.force, "N");
    for (std::size_t i = 0; i < a.joints.size(); ++i) {
        JointDrive first = a.joints[i].drive;
        const JointDrive& second = b.joints[i].drive;
        if (first == second) continue;
        const std::string joint = a.jointNames[i].empty() ? fmt::format("joint {}", i) : a.jointNames[i];
        list.note("effort limit of " + joint, std::exchange(first.motor.maxEffort, second.motor.maxEffort),
                  second.motor.maxEffort);
        list.note("target of " + joint, std::exchange(first.motor.target.x, second.motor.target.x),
                  second.motor.target.x);
        if (first != second) list.add("the drive of " + joint);
    }
}

}  // namespace

Comparison::Comparison(std::int64_t step, double time) : lastStep_(step) {
    info_.step = step;
    info_.time = time;
}

void Comparison::compare(const FrameRecord& a, const FrameRecord& b) {
    if (a.step != lastStep_ + 1 || b.step != a.step) return;
    lastStep_ = a.step;
    const Divergence widest = widestParting(a, b);
    if (!info_.first && a.hash != b.hash) info_.first = widest;
    if (!info_.visible && widest.distance >= ForkInfo::kVisible) info_.visible = widest;
    SharedLog<Separation>& log = info_.separation;
    if (log.empty() || a.time - log.back().time >= kShortestSample)
        log.add({a.time, static_cast<float>(widest.distance)});
}

void Comparison::forgetAfter(std::int64_t step, double time) {
    if (step < info_.step) *this = Comparison(step, time);
    lastStep_ = std::min(lastStep_, step);
    for (std::optional<Divergence>* mark : {&info_.first, &info_.visible}) {
        if (*mark && (*mark)->step > step) mark->reset();
    }
    info_.separation.truncate(
        info_.separation.countWhile([&](const Separation& sample) { return sample.time <= time; }));
}

ForkInfo Comparison::info(const FrameRecord& a, const FrameRecord& b) const {
    DifferenceList list;
    noteParams(a.params, b.params, list);
    if (a.model != b.model) {
        for (int axis = 0; axis < 3; ++axis) {
            list.note(fmt::format("gravity along {}", "xyz"[axis]), a.model->gravity[axis], b.model->gravity[axis],
                      "m/s²");
        }
        noteBodies(*a.model, *b.model, list);
        noteMachines(*a.model, *b.model, list);
        if (a.model->crowd && a.model->crowd->settings != b.model->crowd->settings) list.add("the crowd's settings");
    }
    for (std::size_t i = 0; i < a.arms.size(); ++i) {
        if (!sameCommand(a.arms[i].command, b.arms[i].command)) list.add("the arm's command");
    }
    ForkInfo info = info_;
    info.differences = std::move(list.lines);
    return info;
}

}  // namespace jostle::app
