// The items of the device's arrays.
#pragma once

#include <cstdint>

#include "engine/collision/body_pair.h"
#include "engine/learn/online_prior.h"
#include "engine/solver/problem.h"
#include "engine/solver/sweep/acceleration.h"
#include "engine/step_figures.h"

namespace jostle::gpu {

/// What the Model says of a body, beside Body.
struct Traits {
    bool inTree = false, person = false, jointed = false, carrier = false;
};

/// Where the mixing rules do not hold. Sorted by `materials`, of which the first is not the larger.
struct SurfaceException {
    BodyPair materials;
    Surface surface;
};

/// What the CPU sets for one step, on a body that follows a path or is held.
struct Nudge {
    BodyIndex body = 0;
    bool onPath = false;
    Twist velocity;
    Pose landing;  ///< On a path: where it ends the step...
    Twist coming;  ///< ...and its velocity in the next.
};

/// It holds a body's box, rounded outwards.
struct LooseBox {
    Vec3f low, high;
};

/// A pair's points, in a list of contacts.
struct Run {
    int first = 0, count = 0;
};

/// A pair whose boxes overlap, and its points among the staged contacts.
struct NearPair {
    BodyPair bodies;
    Run points;
};

struct Cluster {
    BodyIndex hub = 0;
    int size = 0;
    int lane = 0;  ///< Counted through all the batches.
    int contacts[sweep::kMaxClusterSize]{};
};

/// Kept at the place of its first body.
struct Island {
    enum Flag : unsigned {
        HasTree = 1U << 0U,
        HasPeople = 1U << 1U,
        HasLoop = 1U << 2U,
        HasJoints = 1U << 3U,
        WasStiff = 1U << 4U,
        Unsettled = 1U << 5U,
        Lopsided = 1U << 6U,
        Followed = 1U << 7U,
        MayBounce = 1U << 8U,
        HasSupports = 1U << 9U,   ///< Two of its bodies press on each other, with no restitution.
        WasOnDevice = 1U << 10U,  ///< Some of it, in the step that is ending.
        Urgent = 1U << 11U,       ///< Only the CPU can do it right.
        Early = 1U << 12U,        ///< The CPU would do it better.
        OnCpu = 1U << 13U,
        Starved = 1U << 14U,
        MayStrike = 1U << 15U,  ///< With no restitution.
        Sunk = 1U << 16U,       ///< Its overlap takes several steps to undo.
    };

    int begin = 0, end = 0;  ///< In World::islandOrder.
    int constraints = 0;
    unsigned flags = 0;
    float mass = 0, reach = 0, scale = 1;  ///< See LinkSource and IslandEffort.
    int substeps = 1, rescue = 1;
    int supported = 0;  ///< See isSupport().
    int strays = 0;     ///< It has an overlap, or a joint beyond its limit.

    int sweeps = 0;      ///< Over its substeps so far.
    float residual = 0;  ///< The worst of theirs [m/s].
    sweep::Control control;

    [[nodiscard]] JOSTLE_INLINE bool has(unsigned any) const { return (flags & any) != 0; }
    [[nodiscard]] JOSTLE_INLINE int weight() const { return constraints + end - begin; }
};

/// How a body's island was solved, for the debugger.
struct IslandNote {
    BodyIndex island = -1;  ///< -1 if it has no constraints, or was on the CPU.
    float residual = 0, tolerance = 0;
    std::uint16_t sweeps = 0;
    std::uint8_t substeps = 0;
    bool starved = false;
};

/// A body that joints hold. Those of one mechanism follow each other.
struct Member {
    BodyIndex body = 0;
    int begin = 0, end = 0;  ///< Of its mechanism.
    int firstLever = 0, leverCount = 0;
    bool anchored = false;  ///< Its mechanism is jointed to `anchor`, which has no mass.
    BodyIndex anchor = kWorld;
};

struct Lever {
    int joint = 0;
    Vec3 perForce;
};

/// A body of the islands that go to the CPU, or a static one near them.
struct LeavingBody {
    BodyIndex body = 0;
    NodeMemory memory;
};

struct ReturningBody {
    BodyIndex body = 0;
    NodeMemory memory;
    Pose pose;
    Twist velocity;
};

struct ReturningJoint {
    int joint = 0;
    JointState state;
};

/// Why the programs do nothing for now. After a full buffer, they go on from the start of the part that it is in.
enum class Halt : int { None, BlownUp, Collision, Layout, Leaving };

/// How many items each list has, or would have if it had room.
struct Counts {
    int pairs = 0, staged = 0, patches = 0, contacts = 0;
    int runs = 0, clusters = 0, links = 0, colors = 0, batches = 0, slots = 0;
    int leavingBodies = 0, leavingContacts = 0, leavingJoints = 0;
};

/// Sums over a step's bodies.
struct StepSums {
    double impactLoss = 0, resistanceLoss = 0, driveWork = 0;  ///< [J]
    int squeezedPairs = 0;

    JOSTLE_INLINE void operator+=(const StepSums& other) {
        impactLoss += other.impactLoss;
        resistanceLoss += other.resistanceLoss;
        driveWork += other.driveWork;
        squeezedPairs += other.squeezedPairs;
    }
};

struct FigureSums {
    BodyStock before, after;
    OverlapTally overlaps;
    double timingLoss = 0;

    JOSTLE_INLINE void operator+=(const FigureSums& other) {
        before += other.before;
        after += other.after;
        overlaps += other.overlaps;
        timingLoss += other.timingLoss;
    }
};

/// What one step has to tell.
struct StepBooks {
    int blownUp = 0;  ///< The first such body, or their number.
    int islands = 0, starvedIslands = 0, sweeps = 0, substeps = 0;
    unsigned residualBits = 0;
    int guesses = 0, keptGuesses = 0;
    int heldBodyLoaded = 0;
    StepSums sums;
    ContactTally contacts;
    FigureSums figures;

    int lessonCount = 0;
    Lesson lessons[OnlinePrior::kLessonsPerStep];
    int guessCount = 0;  ///< The device's own lessons, which come first.
    GuessRecord guessRecords[OnlinePrior::kLessonsPerStep];
};

/// The device's single values. They come back with every step.
struct Books {
    Halt halt = Halt::None;
    Counts counts;
    int largestIsland = 0;
    int nextSubsteps = 0;  ///< The most that an island on the device will take in the coming step.
    StepBooks step;
    OnlinePrior prior;

    // For the programs alone.
    int kicked = 0, unfinished = 0, wantedWeight = 0;
    int low[3]{}, high[3]{};  ///< Of the moving bodies' places, as ranks of floats.
};

}  // namespace jostle::gpu
