#pragma once

#include "engine/step.h"
#include "gpu/kernels/world.h"
#include "gpu/pipeline/buffers.h"

namespace jostle::gpu {

/// What the device has listed for the CPU, in any order.
struct Leaving {
    std::span<const LeavingBody> bodies;
    std::span<const Contact> contacts;
    std::span<const Resistance> resistances;
    std::span<const int> joints;
};

/// The islands that the device leaves to the CPU. They and the ground near them make a small world of their own, which
/// takes an ordinary step while the device solves the rest.
class CpuIslands {
public:
    /// For a new version of the model.
    void reset(const Model& model);

    /// Runs the arms' controllers on `state`, whose contacts are spoilt, and then steps the small world. `state` has
    /// the velocities that the step begins with.
    void solve(const Model& model, const Params& params, const Leaving& leaving, State& state);

    /// Queues the results to the device.
    void send(Heap& heap, Handover& handover);

    // Of the last solve(). Only finish() may follow one that is not to be undone.
    [[nodiscard]] const StepReport& report() const { return report_; }
    [[nodiscard]] int movingBodies() const { return sizeOf(returning_); }
    [[nodiscard]] std::span<const GuessRecord> guesses() const { return work_.last.solve.guesses; }

    /// Gives `state` what the bounces have taught.
    void finish(State& state) const;

    /// Appends the solved contacts and their outcomes, and adds the islands.
    void describe(LastStep& last) const;

private:
    void chooseBodies(const Model& model, const Leaving& leaving);
    void buildModel(const Model& model);
    void takeState(const Leaving& leaving, const State& state);
    void gatherResults();

    [[nodiscard]] BodyIndex localOf(BodyIndex body) const { return body == kWorld ? kWorld : locals_[body]; }

    std::vector<BodyIndex> grounds_;  ///< All that forces do not move, if they are few.
    std::vector<BodyIndex> locals_;   ///< By body: its index in the small world, or -1.
    std::vector<BodyIndex> bodies_, chosen_;
    std::vector<int> joints_, chosenJoints_, order_;
    Model model_;
    State state_;
    Workspace work_;
    StepReport report_;

    // With the indices of the whole world.
    std::vector<ReturningBody> returning_;
    std::vector<ReturningJoint> returningJoints_;
    std::vector<Contact> solved_;
    std::vector<Resistance> resistances_;
    std::vector<int> starts_, next_;
    std::vector<Run> runs_;

    struct {
        Mirror<ReturningBody> bodies;
        Mirror<ReturningJoint> joints;
        Mirror<Contact> contacts;
        Mirror<Resistance> resistances;
        Mirror<int> starts;
        Mirror<Run> runs;
        Mirror<Lesson> lessons;
    } sent_;
};

}  // namespace jostle::gpu
