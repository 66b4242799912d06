#include "engine/control/edits.h"

#include <algorithm>

#include "engine/arm/arm.h"
#include "engine/arm/arm_control.h"
#include "engine/base/parallel.h"
#include "engine/control/body_edits.h"
#include "engine/control/paths.h"
#include "engine/control/waking.h"
#include "engine/crowd/crowd_control.h"
#include "engine/learn/bounces.h"
#include "engine/learn/trained_model.h"
#include "engine/model/body_frames.h"
#include "engine/model/checks.h"
#include "engine/model/time_step.h"
#include "engine/rod/world/rod_model.h"

namespace jostle {
namespace {

class Editor {
public:
    Editor(std::shared_ptr<const Model>& model, State& state) : model_(model), state_(state) {}

    void operator()(const AddBody& edit) {
        revise([&](Model& next) {
            next.addBody(edit.body);
            if (next.crowd) replanCrowd(next);
        });
        extend(state_, *model_);
        // A moving body's contacts wake what it touches. A still one is never collided with sleepers.
        if (edit.body.mass == 0) wakeAll(*model_, state_);
    }

    template <class BodyEdit>
        requires requires(const BodyEdit& edit, Model& model, State& state) { editBody(edit, model, state); }
    void operator()(const BodyEdit& edit) {
        refuseRodTip(edit.body);
        if constexpr (std::is_same_v<BodyEdit, RemoveBody>) {
            const auto holds = [&](const Rod& rod) {
                return rod.clampBody == edit.body || (rod.pin && rod.pin->body == edit.body);
            };
            require(std::ranges::none_of(rodsOf(*model_), holds), "a body that holds a rod cannot be removed");
        }
        revise([&](Model& next) {
            editBody(edit, next, state_);
            if (next.crowd) replanCrowd(next);
            placeInitialTips(next);
        });
        extendRods(*model_, state_);
    }

    void operator()(const SetRods& edit) {
        require(edit.rods != nullptr, "the rods are missing");
        revise([&](Model& next) { setRods(next, *edit.rods); });
        extend(state_, *model_);
    }

    void operator()(const Grab& edit) {
        require(isInRange(edit.anchor_B) && isInRange(edit.target_W),
                "the grab's points must be finite, and within 1e12 m");
        if (!bodyAt(edit.body).moves()) return;
        state_.grab = edit;
        wake(*model_, state_, edit.body);
    }

    void operator()(const Release& /*edit*/) { state_.grab.reset(); }

    void operator()(const SetGravity& edit) {
        require(isInRange(edit.gravity), "gravity must be finite, and at most 1e12");
        revise([&](Model& next) { next.gravity = edit.gravity; });
        wakeAll(*model_, state_);
    }

    void operator()(const SetTimeStep& edit) {
        require(isTimeStep(edit.dt), kTimeStepRule);
        if (edit.dt != model_->dt) {
            state_.epochTime = state_.timeAt(state_.steps, model_->dt);
            state_.epochStep = state_.steps;
        }
        revise([&](Model& next) { next.dt = edit.dt; });
        wakeAll(*model_, state_);
    }

    void operator()(const SetMaterial& edit) {
        require(edit.material >= 0 && edit.material < sizeOf(model_->materials), "the material does not exist");
        require(isAmount(edit.friction) && isAmount(edit.restitution), "friction and restitution cannot be negative");
        revise([&](Model& next) { edit.applyTo(next.materials[edit.material]); });
        wakeAll(*model_, state_);
    }

    void operator()(const TeachBounce& edit) { teachBounce(*model_, edit, state_.bounces); }

    void operator()(const SetVelocity& edit) {
        refuseRodTip(edit.body);
        require(!bodyAt(edit.body).isStatic(), "a static body cannot have a velocity");
        checkVelocity(edit.velocity);
        leavePath(edit.body);
        state_.velocities[edit.body] = massVelocity(bodyAt(edit.body), state_.poses[edit.body], edit.velocity);
        state_.contactsStale = true;
        wake(*model_, state_, edit.body);
    }

    void operator()(const SetJointDrive& edit) {
        revise([&](Model& next) { next.setDrive(edit.joint, edit.drive); });
        wakeEndsOf(edit.joint);
    }

    void operator()(const SetSpheres& edit) {
        revise([&](Model& next) { next.setSpheres(edit.joint, edit.spheres); });
        wakeEndsOf(edit.joint);
    }

    void operator()(const SetArm& edit) {
        commandArm(edit, *model_, state_);
        wakeAll(*model_, state_);
    }

    void operator()(const SetCrowd& edit) {
        require(model_->crowd != nullptr, "the scene has no crowd");
        revise([&](Model& next) { retuneCrowd(edit.settings, next, state_); });
        wakeAll(*model_, state_);
    }

    void operator()(const SetGripForce& edit) {
        revise([&](Model& next) { setGripForce(next, edit.arm, edit.force); });
        wakeAll(*model_, state_);
    }

    void operator()(const SetPrior& edit) {
        require(
            std::ranges::all_of(edit.weights, [](double weight) { return std::abs(weight) <= kLargestPriorWeight; }),
            "the prior's weights must be finite, and at most a million");
        state_.prior.setWeights(edit.weights);
    }

    void operator()(const SetTrainedModel& edit) {
        require(edit.trained != nullptr, "the trained model is missing");
        revise([&](Model& next) { next.trained = edit.trained; });
        (*this)(ResetLearning{});
    }

    void operator()(const ResetLearning& /*edit*/) {
        state_.prior = OnlinePrior(trainedPriorOf(*model_));
        state_.bounces.clear();
    }

private:
    /// Others may hold the present version, and `change` may throw.
    template <class Change>
    void revise(const Change& change) {
        auto next = std::make_shared<Model>(*model_);
        change(*next);
        model_ = std::move(next);
        state_.contactsStale = true;
    }

    [[nodiscard]] const Body& bodyAt(BodyIndex index) const {
        require(index >= 0 && index < sizeOf(model_->bodies), "the body does not exist");
        return model_->bodies[index];
    }

    void refuseRodTip(BodyIndex body) const {
        require(body < 0 || body >= sizeOf(model_->info) || model_->info[body].rod < 0,
                "a rod's tip follows its rod, and cannot be edited as a body");
    }

    void leavePath(BodyIndex body) {
        const auto& paths = model_->paths;
        const auto place = std::ranges::find(paths, body, &std::pair<BodyIndex, Path>::first) - paths.begin();
        if (place == std::ssize(paths)) return;
        revise([&](Model& next) { next.paths.erase(next.paths.begin() + place); });
        state_.pathStarts.erase(state_.pathStarts.begin() + place);
    }

    void wakeEndsOf(int joint) {
        for (const BodyIndex body : {model_->joints[joint].a, model_->joints[joint].b}) wake(*model_, state_, body);
    }

    std::shared_ptr<const Model>& model_;
    State& state_;
};

}  // namespace

void extend(State& state, const Model& model) {
    const int known = sizeOf(state.poses);
    for (const BodyInfo& added : std::span(model.info).subspan(known)) {
        state.poses.push_back(added.initialPose);
        state.velocities.push_back(added.removed ? Twist{} : added.initialVelocity);
    }
    state.memory.resize(model.bodies.size());
    for (const Joint& added : std::span(model.joints).subspan(state.joints.size())) {
        state.joints.push_back(freshState(added, added.startPosition, state));
    }
    if (state.pathStarts.size() != model.paths.size()) {
        state.pathStarts.resize(model.paths.size(), state.timeAt(state.steps, model.dt));
        std::vector<Twist> steered = state.velocities;
        steerAlongPaths(model, state, steered);
        std::copy(steered.begin() + known, steered.end(), state.velocities.begin() + known);
    }
    extendRods(model, state);
}

void applyEdit(const Edit& edit, std::shared_ptr<const Model>& model, State& state) {
    std::visit(Editor(model, state), edit);
}

}  // namespace jostle
