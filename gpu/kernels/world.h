// All that a program is given: the arrays on the device, and the few values that the host chooses.
#pragma once

#include <cstddef>
#include <span>

#include "engine/collision/outlook.h"
#include "engine/crowd/walking.h"
#include "engine/model/params.h"
#include "engine/solver/cluster_rules.h"
#include "engine/solver/guess_formulas.h"
#include "engine/solver/joints/mechanism_formulas.h"
#include "engine/solver/joints/rigid_link.h"
#include "gpu/kernels/records.h"

namespace jostle::gpu {

using Key = unsigned long long;

inline constexpr int kTreeArity = 4;

/// A body's key in the tree has this many bits for each axis, and one more.
inline constexpr int kCurveBits = 16;

/// A cluster's or a link's key is its colour times the first, plus its rank. Links have the last.
inline constexpr int kRanksInColor = 16, kLinkRank = kRanksInColor - 1;

/// The Model. A body's *owned* pairs and joints are those of which it is the first body that forces move.
struct Fixtures {
    std::span<const Body> bodies;
    std::span<const Traits> traits;
    std::span<const int> segments;  ///< By body: one more than its index, or 0 if forces do not move it.
    std::span<const BodyIndex> planes;
    std::span<const BodyPair> barredPairs;  ///< Sorted.
    std::span<const Surface> ownSurfaces;   ///< By material.
    std::span<const SurfaceException> exceptions;

    std::span<const int> jointLinkStarts;    ///< By owner; empty without joints.
    std::span<const LinkSource> jointLinks;  ///< Each has islandHasLoop if its own joint closes one.
    std::span<const BodyPair> ties;          ///< Bodies that joints keep in one island.
    std::span<const Member> members;
    std::span<const Lever> levers;
    int largestMechanism = 0;

    bool composites = false, severalGrounds = false, resists = false, bouncy = false, hasLaws = false;
};

struct CrowdArrays {
    std::span<const Person> people;
    std::span<Walker> walkers;
    std::span<Wrench> loads;  ///< By body.
    std::span<const float> clearances;
    std::span<const Vec3f> directions;  ///< The floor's cells, for one group after another.
    std::span<const BodyIndex> leaves;
    crowd::Grid cells, floor;
    crowd::Occasion occasion;
    double leafGoal = 0;

    std::span<crowd::Pedestrian> sorted;
    std::span<int> cellStarts;
    std::span<double> leafForces;
};

/// Contacts whose pairs are in any order, and the way to them from a moving body.
struct ContactList {
    std::span<Contact> contacts;
    std::span<Resistance> resistances;  ///< At the place of each pair's first point; empty if nothing resists.
    std::span<int> starts;              ///< Of each body's `runs`, and then the end.
    std::span<Run> runs;                ///< Each body's are sorted by its partner.
};

/// What the back end scans and sorts between two programs.
struct Sortables {
    std::span<int> tally, offsets;
    std::span<Key> keys, sortedKeys;
    std::span<int> items, sortedItems;
    std::span<std::byte> temporary;
};

struct CollisionScratch {
    static constexpr int kMostLevels = 17;

    std::span<Collider> colliders;
    std::span<LooseBox>
        boxes;  ///< Level after level. One holds four of the level before, and the first is World::treeOrder's.
    int levels = 0;
    int levelStarts[kMostLevels]{};

    std::span<Travel> travel;
    std::span<int> pairStarts;  ///< By owner.
    std::span<NearPair> pairs;
    std::span<Contact> staged;   ///< In the order in which they happen to be made.
    std::span<std::byte> rooms;  ///< One TouchRoom for each of `workers`.
    int workers = 0;
    std::span<Key> strongest;
    std::span<Vec3f> kicks;
    std::span<Outlook> outlooks;
    std::span<int> parties, partySizes, company;
    std::span<bool> striking;
};

/// The moving bodies that a cluster or a link writes to.
struct Touched {
    int count = 0;
    BodyIndex bodies[sweep::kMaxClusterSize + 1]{};
};

struct IslandSums {
    double mass = 0, inverseSizes = 0, load = 0, reach = 0, fastestTurn2 = 0, deepest = 0;
    int constraints = 0, lastSubsteps = 1;
    unsigned flags = 0;

    JOSTLE_INLINE void operator+=(const IslandSums& other) {
        mass += other.mass;
        inverseSizes += other.inverseSizes;
        load += other.load;
        reach += other.reach;
        fastestTurn2 = larger(fastestTurn2, other.fastestTurn2);
        deepest = larger(deepest, other.deepest);
        constraints += other.constraints;
        lastSubsteps = larger(lastSubsteps, other.lastSubsteps);
        flags |= other.flags;
    }
};

struct LayoutScratch {
    std::span<int> parents;
    std::span<Touched> touched;  ///< The clusters', and then the links'.
    std::span<int> itemColors;
    std::span<Key> claims;
    std::span<UsedColors> used;
    std::span<IslandSums> sums;
};

/// No two of a colour's clusters and links share a moving body.
struct LayoutArrays {
    std::span<int> clusterStarts, linkStarts;  ///< By hub, and by owner.
    std::span<Cluster> clusters;
    std::span<LinkSource> links;
    std::span<sweep::Color> colors;
    std::span<sweep::Batch> batches;
    std::span<int> laneClusters;  ///< -1 in an empty lane.
    std::span<int> linkOrder;     ///< By place among all the sorted clusters and links.
};

struct SweepSums {
    double energy = 0, error = 0;

    JOSTLE_INLINE void operator+=(const SweepSums& other) {
        energy += other.energy;
        error += other.error;
    }
};

/// Of a mechanism: a sum of vectors and two of numbers, whose meanings change through a substep.
struct MechanismSums {
    Vec3 vector;
    double first = 0, second = 0;

    JOSTLE_INLINE void operator+=(const MechanismSums& other) {
        vector += other.vector;
        first += other.first;
        second += other.second;
    }
};

struct MemberState : Stiffening {
    Vec3 drift;
    double lostEnergy = 0;
};

struct SolveScratch {
    std::span<sweep::Slot> slots;
    std::span<sweep::Lanes> impulses, impulsesBefore, impulseDirections;
    std::span<sweep::Segment> velocities, velocitiesBefore, velocityDirections, firstAxes, lastAxis;
    std::span<sweep::Change> changes;
    std::span<sweep::Link> links;
    std::span<sweep::Term> terms;  ///< Two for each link.
    std::span<RigidLink> rigidLinks;
    std::span<SweepSums> sums;

    std::span<Motion> motions;
    std::span<StepSums> stepSums;
    std::span<MemberState> members;
    std::span<MechanismSums> mechanismSums;

    std::span<Key> earliest;     ///< By body: the first of its coming bounces.
    std::span<double> struckAt;  ///< By body, within the substep [s].
    std::span<bool> lively;

    std::span<Key> sampleKeys;  ///< Of the new contacts that the prior will learn from.
    std::span<sweep::NewContact> samples;
};

struct MeasureScratch {
    std::span<ContactTally> tallies;
    std::span<FigureSums> sums;
    std::span<unsigned> depthBits;
};

/// The islands that the CPU solves.
struct Handover {
    int mostWeight = 0, budget = 0;  ///< Of one island's bodies and constraints, and of all.

    std::span<LeavingBody> leavingBodies;
    std::span<Contact> leavingContacts;
    std::span<Resistance> leavingResistances;  ///< As in a ContactList.
    std::span<int> leavingJoints;

    std::span<const ReturningBody> bodies;
    std::span<const ReturningJoint> joints;
    std::span<const Lesson> lessons;
    ContactList solved;     ///< Its starts are by place in `bodies`.
    std::span<int> places;  ///< By body: in `bodies`, or -1.
};

struct World {
    Params params;
    Fixtures fixtures;
    Problem problem;  ///< On the device's arrays, with the contacts of `current`.
    sweep::Arrays arrays;
    Books* books = nullptr;

    std::span<Pose> startPoses;
    std::span<Twist> startVelocities;
    std::span<NodeMemory> memory;
    std::span<float> gentlePartings;
    std::span<bool> loaded;  ///< By body: a contact bore a force on it in this step.
    std::span<char> loadedJoints;
    std::span<const Nudge> nudges;
    BodyIndex heldBody = kWorld;

    ContactList current;
    ContactList solved;  ///< While colliding: the list before, to which the runs still lead.

    std::span<int> treeOrder;    ///< The bodies along a space-filling curve.
    std::span<int> islandOf;     ///< By body: its island's first, or -1.
    std::span<int> islandOrder;  ///< The bodies, island after island.
    std::span<Island> islands;
    std::span<IslandNote> notes;
    LayoutArrays layout;
    CrowdArrays crowd;
    Handover handover;

    // Their memory is shared, so each part of a step finds its own spoilt.
    Sortables sortables;
    CollisionScratch collision;
    LayoutScratch layoutScratch;
    SolveScratch solve;
    MeasureScratch measure;

    int round = 0;  ///< The substep, or how often the bodies have been collided again for a blow.
    bool projecting = false;

    [[nodiscard]] JOSTLE_INLINE int bodyCount() const { return static_cast<int>(fixtures.bodies.size()); }
    [[nodiscard]] JOSTLE_INLINE bool moves(BodyIndex body) const {
        return body != kWorld && fixtures.segments[body] != 0;
    }
    [[nodiscard]] JOSTLE_INLINE BodyIndex ownerOf(BodyIndex a, BodyIndex b) const { return moves(a) ? a : b; }
    [[nodiscard]] JOSTLE_INLINE Island& islandAt(BodyIndex moving) const { return islands[islandOf[moving]]; }
};

}  // namespace jostle::gpu
