#include <algorithm>

#include "engine/arm/arm.h"
#include "engine/base/parallel.h"
#include "engine/io/writer/parts.h"
#include "engine/model/joint_reading.h"
#include "engine/rod/world/rod_set.h"

namespace jostle::writer {
namespace {

/// Makes `time` the path's time 0. Returns false if it has come to its end.
bool advance(Path& path, const Pose& start, double time) {
    std::vector<Keyframe>& keyframes = path.keyframes;
    if (time == 0) return true;
    if (keyframes.front().time > 0) keyframes.insert(keyframes.begin(), {0, start});
    const double beginning = keyframes.front().time, period = keyframes.back().time - beginning;
    if (path.loop) time = beginning + std::fmod(time - beginning, period);
    for (Keyframe& keyframe : keyframes) keyframe.time -= time;
    if (keyframes.front().time == 0) keyframes.erase(keyframes.begin());
    return keyframes.back().time > 0;
}

/// Each goes on with the transfer that it is at.
void advanceArms(const FrameRecord& frame, Model& model, std::vector<std::string>& warnings) {
    for (int i = 0; i < std::min(sizeOf(model.arms), sizeOf(frame.arms)) && frame.step > 0; ++i) {
        const ArmState& state = frame.arms[i];
        auto arm = std::make_shared<Arm>(*model.arms[i]);
        if (state.task.transfer < sizeOf(arm->task))
            std::ranges::rotate(arm->task, arm->task.begin() + state.task.transfer);
        if (state.held != kWorld) {
            warnings.push_back("The arm starts without a grip, so it lets go of " + model.info[state.held].name + '.');
        } else if (arm->hasTask) {
            warnings.emplace_back("The arm plans its move afresh.");
        }
        model.arms[i] = std::move(arm);
    }
}

void advanceRods(const FrameRecord& frame, Model& model, std::vector<std::string>& warnings) {
    if (!model.rods || frame.step == 0) return;
    auto rods = std::make_shared<RodSet>(*model.rods);
    for (Rod& rod : rods->all) std::ranges::copy(rod.knotsIn(frame.curvatures), rod.initial.begin());
    model.rods = std::move(rods);
    warnings.emplace_back("The rods start in their present shapes, but with no motion of their own.");
}

}  // namespace

Model modelAt(const FrameRecord& frame, std::vector<std::string>& warnings) {
    Model model = *frame.model;
    for (int i = 0; i < sizeOf(model.bodies); ++i) {
        BodyInfo& info = model.info[i];
        info.initialPose = frame.poses[i];
        info.initialVelocity = frame.velocities[i];
        info.thrown = false;
    }
    for (auto& [body, path] : model.paths) {
        if (advance(path, frame.model->info[body].initialPose, frame.time)) continue;
        path.keyframes.clear();
        model.info[body].initialVelocity = {};
    }
    std::erase_if(model.paths, [](const auto& each) { return each.second.keyframes.empty(); });

    const auto poseOf = [&](BodyIndex body) { return body == kWorld ? Pose{} : frame.poses[body]; };
    for (int i = 0; i < sizeOf(model.joints); ++i) {
        Joint& joint = model.joints[i];
        joint.startPosition = positionAt(joint, poseOf(joint.a), poseOf(joint.b), frame.joints[i].angle);
    }
    advanceArms(frame, model, warnings);
    advanceRods(frame, model, warnings);
    return model;
}

}  // namespace jostle::writer
