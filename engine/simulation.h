#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/model/input.h"
#include "engine/model/model.h"
#include "engine/model/params.h"
#include "engine/model/sphere_on_sphere.h"
#include "engine/report.h"

namespace jostle {

class Device;
class SolveTap;
class SweepDevice;
struct ArmState;
struct BounceMemory;
struct CrowdState;
struct LastStep;
struct RodMotion;
struct RodState;
struct State;
struct StepFigures;
struct Workspace;

/// A running world: a shared Model, its parameters, the State and the scratch memory of a step.
/// One thread uses it at a time. Its parallel work runs in the caller's oneTBB arena.
class Simulation {
public:
    explicit Simulation(Model model, const Params& params = {});
    ~Simulation();

    /// A copy goes on from the same state, warm starts included, and on the same device.
    Simulation(const Simulation& other);
    Simulation& operator=(const Simulation& other);
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;

    /// Advances by the model's dt. Throws DeviceError if the device fails. The step is then not taken, and can be
    /// taken on another. One with a tap runs on the CPU.
    StepReport step(SolveTap* tap = nullptr);

    /// Throws std::invalid_argument, and changes nothing, if the edit makes no sense.
    void apply(const Edit& edit);
    void setParams(const Params& params);

    /// Either of those two.
    void take(const Input& input);

    /// For the public API (engine/api), whose changes are no Inputs, and must not cost a copy of the model each.
    /// The model is copied only if another holds it. The caller keeps the three in step, as an Edit would.
    Model& modelToChange();
    State& stateToChange() { return *state_; }
    Workspace& workspace() { return *work_; }

    /// A copy that goes on alike, but is smaller, as it knows nothing of the last step.
    [[nodiscard]] Simulation checkpoint() const;

    /// The memory that a checkpoint takes, without the Model.
    [[nodiscard]] std::size_t stateBytes() const;

    /// Where the steps run, unless Device::whyNot() has a reason; null is the CPU. The world moves there whole.
    void setDevice(std::shared_ptr<const Device> device);
    [[nodiscard]] const std::shared_ptr<const Device>& device() const { return device_; }

    /// Whether a device is to give figures(), which spares a Meter from fetching the contacts.
    void setMeasured(bool measured) { measured_ = measured; }

    /// Of the last step, if it was measured on a device; otherwise null.
    [[nodiscard]] const StepFigures* figures() const;

    /// What runs the optimizer's sweeps on the CPU; null is its widest instruction set.
    void setSweeper(std::shared_ptr<SweepDevice> sweeper) { sweeper_ = std::move(sweeper); }

    [[nodiscard]] const Model& model() const { return *model_; }
    [[nodiscard]] const std::shared_ptr<const Model>& sharedModel() const { return model_; }
    [[nodiscard]] const Params& params() const { return params_; }

    [[nodiscard]] std::int64_t steps() const;
    [[nodiscard]] double time() const;

    /// Of the mass frames; see Body. One for each body, static ones included.
    [[nodiscard]] std::span<const Pose> poses() const;
    [[nodiscard]] std::span<const Twist> velocities() const;

    /// As the last step began, after any edits; empty before a first step.
    [[nodiscard]] std::span<const Pose> startPoses() const;
    [[nodiscard]] std::span<const Twist> startVelocities() const;
    [[nodiscard]] std::span<const JointState> startJointStates() const;

    /// False for a static or kinematic body.
    [[nodiscard]] bool asleep(BodyIndex body) const;

    /// One for each joint: its loads and work in the last step.
    [[nodiscard]] std::span<const JointState> jointStates() const;

    /// One for each of the model's arms.
    [[nodiscard]] const ArmState& arm(int index) const;

    /// Empty if the model has no crowd.
    [[nodiscard]] const CrowdState& crowd() const;

    /// Both are empty if the model has no rods. The second is as the last step began.
    [[nodiscard]] const RodState& rods() const;
    [[nodiscard]] const RodMotion& startRods() const;

    /// What the run has learned of restitution.
    [[nodiscard]] std::span<const BounceMemory> bounces() const;

    /// Throws std::invalid_argument if the joint is of another type.
    [[nodiscard]] SphereContactReport sphereContact(int joint) const;

    /// Replaces `out` with the contacts that the last step solved, sorted by key; none before a first step.
    /// Sleepers have those of the step in which they fell asleep.
    void contacts(std::vector<ContactRecord>& out) const;

    /// Replaces `out`, which is empty before a first step.
    void solveDetails(SolveDetails& out) const;

    /// As online learning has left them.
    [[nodiscard]] const PriorWeights& priorWeights() const;

    /// What the last step had to teach the prior.
    [[nodiscard]] std::span<const Lesson> lessons() const;

    /// Of the bits of the poses and velocities, rods' included, and of what restitution has learned.
    [[nodiscard]] std::uint64_t stateHash() const;

private:
    struct WithoutLastStep {};
    Simulation(const Simulation& other, WithoutLastStep /*tag*/);

    /// With the parts that a device may hold alone.
    [[nodiscard]] const State& wholeState() const;
    [[nodiscard]] const LastStep& wholeLastStep() const;

    std::shared_ptr<const Model> model_;
    Params params_;
    std::shared_ptr<const Device> device_;
    std::shared_ptr<SweepDevice> sweeper_;
    bool measured_ = false;
    std::unique_ptr<State> state_;
    std::unique_ptr<Workspace> work_;
};

}  // namespace jostle
