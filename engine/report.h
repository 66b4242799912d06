#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/model/model.h"

namespace jostle {

enum class Stage : std::uint8_t { BroadPhase, NarrowPhase, Clustering, Setup, Sweeps, Newton, Integration, Projection };
inline constexpr std::array<std::string_view, 8> kStageNames{
    "broad phase", "narrow phase", "clustering", "setup", "sweeps", "newton", "integration", "projection"};

/// How the first guesses for new contacts fared in one step.
struct PriorReport {
    int guesses = 0;
    int kept = 0;  ///< The guard refused the rest.

    /// Sums of squares over SolveDetails::guesses, each on its own scale: the prior's errors, and a zero guess's.
    double error = 0, plainError = 0;

    double sweepsSaved = 0;  ///< With Params::priorAudit. A mean over the guesses.
};

/// What the solver did in one step. Its residuals are its own view; engine/metrics measures the outcome.
struct SolveReport {
    int contacts = 0;  ///< Points, open speculative ones included.
    int islands = 0;
    int clusters = 0;
    int sweeps = 0;             ///< Most in any island, over all its substeps.
    int substeps = 0;           ///< Most in any island.
    int newtonSteps = 0;        ///< Over all islands.
    int starvedIslands = 0;     ///< Islands that needed Newton, could not have it and took substeps instead.
    double residual = 0;        ///< Root mean square velocity error of the worst island [m/s].
    double impactLoss = 0;      ///< Kinetic energy that this step's bounces took, by their restitution [J].
    double resistanceLoss = 0;  ///< Taken by rolling and spinning resistance [J].
    PriorReport prior{};
    int unsolvedIslands = 0;  ///< Those that the exact solver left over its tolerance.
};

/// What the rods did in one step.
struct RodReport {
    int contacts = 0;  ///< Points in the last substep, open speculative ones included.
    int substeps = 0;
    int sweeps = 0;           ///< Most in any island and substep.
    int newtonSteps = 0;      ///< Over all of them.
    int unsolvedIslands = 0;  ///< Those that the exact solver left over its tolerance.
    double residual = 0;      ///< Root mean square velocity error of the worst island [m/s].
    double frictionLoss = 0;  ///< With the rods' own damping [J].
    double impactLoss = 0;    ///< [J]
    double drivenWork = 0;    ///< Of kinematic bodies on the rods [J].
};

/// Whether the body is no longer finite, or is beyond 1e9 m or m/s.
JOSTLE_INLINE bool isBlownUp(const Pose& pose, const Twist& velocity) {
    return !(squaredNorm(pose.position) + squaredNorm(pose.orientation.v) + squaredNorm(velocity.linear) +
                 squaredNorm(velocity.angular) <
             1e9 * 1e9);
}

/// What a Device did in one step, beside the solve.
struct DeviceReport {
    int bodiesOnCpu = 0;    ///< Those of the islands that it left to the CPU.
    int repeats = 0;        ///< Of stages, after a buffer was found full and was grown.
    double metricsMs = 0;   ///< Spent on LastStep::figures, and no part of StepReport::totalMs.
    std::size_t bytes = 0;  ///< Of all its buffers.
};

struct StepReport {
    SolveReport solve;
    double userWork = 0;   ///< Done on the bodies by a grab [J].
    double driveWork = 0;  ///< By the drive forces and upright torques of a crowd [J].
    double sleepLoss = 0;  ///< The kinetic energy that was left in the bodies that fell asleep [J].
    int sleepingBodies = 0;
    double totalMs = 0;                                ///< Wall time.
    std::array<double, kStageNames.size()> stageMs{};  ///< By Stage. Shares of the wall time.

    /// The first body that isBlownUp(). The simulation cannot go on.
    std::optional<BodyIndex> blownUp;

    RodReport rods{};
    std::optional<DeviceReport> device{};  ///< None on the CPU.
};

/// How the velocity error fell in the worst substep's solve. Root mean square, as SolveReport::residual [m/s].
struct Convergence {
    std::vector<float> sweeps;  ///< After each.
    std::vector<float> newton;  ///< After each of Newton's steps, which follow the sweeps.
};

struct IslandReport {
    int sweeps = 0, newtonSteps = 0, substeps = 0;
    float residual = 0;    ///< [m/s]
    float tolerance = 0;   ///< The residual that counts as solved, at this island's scale [m/s].
    bool capped = false;   ///< It ran out of iterations before it got there.
    bool starved = false;  ///< It needed Newton and could not have it.
    int curve = -1;        ///< Its place in SolveDetails::curves. Islands that were swept together share their sweeps.
};

/// A new contact's normal impulse in the first substep [N s].
struct GuessRecord {
    float predicted = 0, solved = 0;
    bool kept = false;
};

/// The last step's solve, island by island.
struct SolveDetails {
    /// By body: its place in `islands`, or -1 if it is in none that has constraints. Bodies added since are beyond it.
    std::vector<int> islandOf;
    std::vector<IslandReport> islands;
    std::vector<Convergence> curves;
    std::vector<GuessRecord> guesses{};  ///< Those that the prior learns from.

    /// -1 if the body is in none.
    [[nodiscard]] int islandAt(BodyIndex body) const {
        return body >= 0 && body < std::ssize(islandOf) ? islandOf[body] : -1;
    }

    /// That of a contact or joint.
    [[nodiscard]] int islandAt(BodyIndex a, BodyIndex b) const { return islandAt(a) >= 0 ? islandAt(a) : islandAt(b); }
};

/// As the step ends. The force is the step's mean, so with substeps one that has just opened still has some.
enum class ContactState : std::uint8_t {
    Open,
    Stick,
    Slip,         ///< At the friction limit.
    Unconverged,  ///< It slips with friction to spare, or by no more than its island's residual: the solver's error.
};

/// One contact point as the last step solved it. Vectors are in the world frame, at the start of that step.
struct ContactRecord {
    BodyIndex a = 0, b = 0;
    int point = 0;  ///< See Contact::point. It stays with the point, and is no index.
    Vec3 position;  ///< Half way between the two surfaces.
    Vec3 normal;    ///< From a to b.
    Vec3 tangent1, tangent2;
    Vec3 force;      ///< On b, as the mean over the step, without bounces [N]; a gets the opposite.
    double gap = 0;  ///< Negative in overlap [m].
    double friction = 0;
    int cluster = 0;  ///< Lasts while the cluster forms round the same body. For the baseline, one for each pair.
    std::uint32_t feature = 0;  ///< See Contact::feature.

    Vec3f predicted{};   ///< The force that the solve began from [N].
    Vec3f slip{};        ///< Of b over a, across the normal, as the step ends [m/s].
    float residual = 0;  ///< How far the result is from obeying the contact's law [m/s].
    int age = 0;         ///< Earlier steps in a row in which it bore load, sleep aside.
    ContactState state = ContactState::Open;

    /// Where a or b is a rod's tip, the contact is on that rod, this far from its clamp [m]. Otherwise -1.
    float alongA = -1, alongB = -1;

    [[nodiscard]] bool onRod() const { return alongA >= 0 || alongB >= 0; }
};

/// Names a contact from step to step, and in both branches of a fork.
struct ContactKey {
    BodyIndex a = 0, b = 0;
    int point = 0;

    auto operator<=>(const ContactKey&) const = default;
};

/// Lists of records are sorted by it.
inline ContactKey keyOf(const ContactRecord& contact) { return {contact.a, contact.b, contact.point}; }

}  // namespace jostle
