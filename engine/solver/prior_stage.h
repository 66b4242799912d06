#pragma once

#include <span>
#include <vector>

#include "engine/solver/effort.h"
#include "engine/solver/new_contacts.h"
#include "engine/solver/packed_group.h"

namespace jostle {

/// The prior's part in a group's step: its guesses before the first substep's sweeps, and how they turned out.
class PriorStage {
public:
    /// A guess, and what it teaches.
    struct Result {
        GuessRecord record;
        Lesson lesson;
    };

    /// Forgets the last step.
    void begin();

    /// Returns whether the group has new contacts. `scale` is its IslandEffort::scale, and `gravityGain` is gravity
    /// times the substep [m/s].
    bool findNewContacts(const PackedGroup& packed, double scale, const Vec3& gravityGain);

    /// Sweeps once from the plain guess, to compare with, and leaves the impulses as they were.
    void sweepWithout(PackedGroup& packed, SweepDevice& device, const sweep::Settings& settings);

    /// Afterwards the arrays' velocities are those of their impulses.
    void guess(const PackedGroup& packed, const PriorWeights& weights);

    /// With the mean squared errors of the sweeps from the guesses.
    void noteSweeps(std::span<const float> errors);

    /// After the solve and PackedGroup::unpackForces(). `efforts` is for all islands, and `members` are the group's.
    void review(const Problem& problem, const Layout& layout, const PackedGroup& packed,
                std::span<const IslandEffort> efforts, std::span<const int> members, double h);

    [[nodiscard]] int guesses() const { return guesses_; }
    [[nodiscard]] int kept() const { return kept_; }
    [[nodiscard]] double sweepsSaved() const { return sweepsSaved_; }

    /// Of some of the guesses, spread evenly, in islands that were solved well enough to learn from.
    [[nodiscard]] std::span<const Result> results() const { return results_; }

private:
    NewContacts contacts_;
    std::vector<sweep::Lanes> plainImpulses_;
    std::vector<float> plainErrors_;
    std::vector<Result> results_;
    int guesses_ = 0, kept_ = 0;
    double sweepsSaved_ = 0;
    float scale_ = 1;
    Vec3f gravityGain_;
};

/// How many sweeps fewer the second series of errors takes than the first, to reach what both reach. It may be a
/// fraction, or negative.
double sweepsSavedBy(std::span<const float> plain, std::span<const float> guided);

}  // namespace jostle
