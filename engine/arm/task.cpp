#include "engine/arm/task.h"

#include <algorithm>

#include "engine/arm/grasp.h"
#include "engine/arm/planner.h"

namespace jostle {
namespace {

// Lengths are shares of the gripper's opening.
constexpr double kInPlace = 0.1, kDisturbed = 0.03, kSlipped = 0.3;
constexpr double kStillSpeed = 0.02;  ///< A second.

// [s]
constexpr double kPatience = 2;  ///< With an object that moves, or with fingers that do not.
constexpr double kSettling = 0.1, kIdling = 0.5, kLostTime = 0.1;
constexpr double kLookAhead = 0.45;

constexpr int kStepsBetweenLooks = 3;

/// After a plan that failed it waits until its work, spread over the steps, is no more than this in each.
constexpr double kWorkPerStep = 200;

class Task {
public:
    Task(Linkage& linkage, const State& state, const ArmSenses& senses, const MotionLimits& limits, ArmState& arm,
         JointMotion& next)
        : linkage_(linkage),
          state_(state),
          senses_(senses),
          limits_(limits),
          arm_(arm),
          task_(arm.task),
          next_(next),
          transfers_(linkage.arm().task),
          gripper_(linkage.arm().gripper),
          dt_(linkage.model().dt) {}

    void step() {
        task_.elapsed += dt_;
        task_.pause -= dt_;
        switch (task_.stage) {
            case TaskStage::Deciding: return decide();
            case TaskStage::Reaching: return reach();
            case TaskStage::Gripping: return grip();
            case TaskStage::Carrying: return carry();
            case TaskStage::Releasing: return release();
            case TaskStage::Parking: return travel(TaskStage::Deciding);
        }
    }

private:
    [[nodiscard]] const Transfer& transfer() const { return transfers_[task_.transfer]; }
    [[nodiscard]] const Pose& object() const { return state_.poses[transfer().object]; }
    [[nodiscard]] bool holdsObject() const { return senses_.load && senses_.load->body == transfer().object; }
    [[nodiscard]] bool isNear(const Vec3& place, double share) const {
        return norm(object().position - place) < share * gripper_.widest;
    }

    [[nodiscard]] bool objectRests() const {
        const Twist& velocity = state_.velocities[transfer().object];
        return norm(velocity.linear) + gripper_.widest / 2 * norm(velocity.angular) < kStillSpeed * gripper_.widest;
    }

    /// Whether it has not been moved since the arm set out for it.
    [[nodiscard]] bool objectAsFound() const {
        if (!task_.found) return false;
        const double turn = norm(toRotationVector(object().orientation * conjugate(task_.found->orientation)));
        return isNear(task_.found->position, kDisturbed) && turn < 2 * kDisturbed;
    }

    [[nodiscard]] bool fingersOpen() const {
        return std::ranges::all_of(gripper_.drives, [&](const Gripper::Drive& drive) {
            return std::fabs(senses_.positions[drive.axis] - drive.open) < 0.03 * std::fabs(drive.closed - drive.open);
        });
    }

    [[nodiscard]] bool fingersRest() const {
        return std::ranges::all_of(gripper_.drives, [&](const Gripper::Drive& drive) {
            return std::fabs(arm_.speeds[drive.axis]) < 0.1 * std::fabs(drive.squeeze) / kSettling;
        });
    }

    /// The limb as the controller wants it, and the fingers as they are.
    [[nodiscard]] JointValues withRealFingers(JointValues positions) const {
        for (const Gripper::Drive& drive : gripper_.drives) positions[drive.axis] = senses_.positions[drive.axis];
        return positions;
    }

    void enter(TaskStage stage) {
        task_.stage = stage;
        task_.elapsed = task_.lostFor = 0;
    }

    void start(TaskStage stage, Trajectory trajectory, std::string_view phase) {
        enter(stage);
        task_.trajectory = std::move(trajectory);
        task_.time = 0;
        task_.rate = 1;
        task_.braking = false;
        task_.attempts = 0;
        arm_.phase = phase;
    }

    void goToNextTransfer() {
        task_.transfer = (task_.transfer + 1) % sizeOf(transfers_);
        task_.attempts = 0;
        task_.found.reset();
        enter(TaskStage::Deciding);
    }

    void passOver() {
        ++task_.passedOver;
        goToNextTransfer();
    }

    /// True once the limb is at rest.
    bool stand() {
        approach(linkage_, linkage_.limb(), stoppingPlace(linkage_.limb(), arm_, limits_), limits_, next_);
        return std::ranges::all_of(linkage_.limb(), [&](int i) { return std::fabs(arm_.speeds[i]) < 1e-4; });
    }

    Planner planner() {
        return {linkage_, withRealFingers(arm_.positions), arm_.command.pace, task_.attempts % kPlanAttempts,
                task_.seed};
    }

    /// True once it has tried all that it can.
    bool noteFailure() {
        task_.pause = dt_ * linkage_.work() / kWorkPerStep;
        arm_.phase = "Looking for a way";
        return ++task_.attempts >= kPlanAttempts;
    }

    void decide() {
        // It goes on with any of the task's objects that it finds in its hand.
        for (int k = 0; k < sizeOf(transfers_) && senses_.load && !holdsObject(); ++k) goToNextTransfer();
        arm_.command.gripping = arm_.command.gripping && holdsObject();
        if (!stand() || senses_.heldBack || task_.pause > 0) return;
        if (arm_.command.gripping) return planCarry();
        if (!fingersOpen() && task_.elapsed < kPatience) return;
        if (task_.passedOver >= sizeOf(transfers_)) return idle();
        if (objectRests()) return planReach();
        arm_.phase = "Waiting for the object to rest";
        if (task_.elapsed > kPatience) passOver();
    }

    void idle() {
        task_.passedOver = 0;
        task_.pause = kIdling;
        arm_.phase = "Nothing to do within reach";
        const auto isHome = [&](int i) { return std::fabs(arm_.positions[i] - linkage_.axis(i).home) < 1e-3; };
        if (std::ranges::all_of(linkage_.chain(), isHome)) return;
        if (auto trajectory = planner().park()) return start(TaskStage::Parking, std::move(*trajectory), "Parking");
        noteFailure();
    }

    void planReach() {
        if (!canLift(linkage_.model(), gripper_, transfer().object)) return passOver();
        const std::optional<Pose> place = restingPose(linkage_, transfer(), object().orientation);
        if (!place || isNear(place->position, kInPlace)) return passOver();
        if (auto trajectory = planner().reach(transfer())) {
            task_.found = object();
            return start(TaskStage::Reaching, std::move(*trajectory), "Reaching");
        }
        if (noteFailure()) passOver();
    }

    /// If it finds no way, it tries to set the object down as it hangs in the hand, and then to put it back.
    void planCarry() {
        const int resort = task_.attempts / kPlanAttempts % 4;
        const Pose found = task_.found.value_or(object());
        task_.puttingBack = resort >= 2;
        const Transfer wanted{transfer().object, task_.puttingBack ? found.position : transfer().to};
        if (auto plan = planner().carry(*senses_.load, (resort % 2 == 0 ? found : object()).orientation, wanted)) {
            task_.inHand = senses_.load->inTool.position;
            task_.bound = plan->destination;
            return start(TaskStage::Carrying, std::move(plan->trajectory),
                         task_.puttingBack ? "Putting it back" : "Carrying");
        }
        // It lets go only of what it has not yet lifted.
        if (!noteFailure() || !task_.found || !isNear(task_.found->position, kInPlace)) return;
        arm_.command.gripping = false;
        passOver();
    }

    /// Follows the trajectory, and enters `then` at its end. If it is blocked it brakes along it, and decides anew.
    void travel(TaskStage then) {
        if (senses_.heldBack) {
            arm_.phase = "Held back";
            stand();
            return enter(TaskStage::Deciding);
        }
        const Trajectory& trajectory = task_.trajectory;
        if (state_.steps % kStepsBetweenLooks == 0 && !task_.braking) {
            const JointValues soon = withRealFingers(motionAt(trajectory, task_.time + kLookAhead).positions);
            task_.braking = isBlocked(linkage_, withRealFingers(arm_.positions), soon, senses_.load);
        }
        const double before = task_.rate;
        if (task_.braking) {
            arm_.phase = "Stopping";
            double fall = 1;
            const JointValues speeds = motionAt(trajectory, task_.time).speeds;
            for (const int i : linkage_.limb()) {
                const double most = dt_ * limits_.accelerations[i];
                if (fall * std::fabs(speeds[i]) > most) fall = most / std::fabs(speeds[i]);
            }
            task_.rate = std::max(0.0, before - fall);
        }
        task_.time += dt_ * (before + task_.rate) / 2;
        const JointMotion motion = motionAt(trajectory, task_.time);
        for (const int i : linkage_.limb()) {
            next_.positions[i] = motion.positions[i];
            next_.speeds[i] = task_.rate * motion.speeds[i];
        }
        if (task_.rate == 0 || task_.time >= durationOf(trajectory)) enter(task_.braking ? TaskStage::Deciding : then);
    }

    void reach() {
        task_.braking = task_.braking || !objectAsFound();
        travel(TaskStage::Gripping);
    }

    void grip() {
        arm_.phase = "Gripping";
        arm_.command.gripping = true;
        stand();
        if (task_.elapsed < 2 * kSettling || !fingersRest()) return;
        if (holdsObject()) return enter(TaskStage::Deciding);
        arm_.command.gripping = false;
        passOver();
    }

    void carry() {
        const bool firm =
            holdsObject() && norm(senses_.load->inTool.position - task_.inHand) < kSlipped * gripper_.widest;
        task_.lostFor = firm ? 0 : task_.lostFor + dt_;
        if (task_.lostFor > kLostTime && task_.bound) {
            ++arm_.drops;
            task_.bound.reset();
            task_.found.reset();
            task_.braking = true;
        }
        const bool lost = !task_.bound;
        travel(TaskStage::Releasing);
        // So that one object which it cannot hold does not keep it from the others.
        if (lost && task_.stage != TaskStage::Carrying && !holdsObject()) passOver();
    }

    void release() {
        arm_.phase = "Releasing";
        arm_.command.gripping = false;
        stand();
        if (!(fingersOpen() && objectRests()) && task_.elapsed < kPatience) return;
        const bool stayed = isNear(*task_.bound, kInPlace);
        if (stayed && task_.puttingBack) return passOver();
        ++(stayed ? arm_.cycles : arm_.drops);
        task_.passedOver = 0;
        goToNextTransfer();
    }

    Linkage& linkage_;
    const State& state_;
    const ArmSenses& senses_;
    const MotionLimits& limits_;
    ArmState& arm_;
    TaskState& task_;
    JointMotion& next_;
    const std::vector<Transfer>& transfers_;
    const Gripper& gripper_;
    double dt_;
};

}  // namespace

void runTask(Linkage& linkage, const State& state, const ArmSenses& senses, const MotionLimits& limits, ArmState& arm,
             JointMotion& next) {
    Task(linkage, state, senses, limits, arm, next).step();
}

void interruptTask(ArmState& arm) {
    TaskState fresh;
    fresh.transfer = arm.task.transfer;
    fresh.seed = arm.task.seed;
    if (arm.held != kWorld) fresh.found = arm.task.found;
    arm.task = std::move(fresh);
    arm.phase = {};
}

}  // namespace jostle
