#include "gpu/pipeline/storage.h"

#include <algorithm>
#include <string>

#include "engine/collision/touch_room.h"
#include "engine/device.h"

namespace jostle::gpu {
namespace {

/// A pair's place and a cluster's are packed into keys with this many bits.
constexpr int kMostItems = 1 << 28;

/// So many threads at most find the points of shapes with many pieces, in so much memory.
constexpr std::size_t kMostWorkers = 1U << 15U, kMostRoomBytes = 1U << 29U;

int batchRoomOf(const Counts& room) { return room.clusters / sweep::kLanes + room.colors; }

}  // namespace

void Storage::makeRoom(const Counts& counts) {
    for (int Counts::* list : {&Counts::pairs, &Counts::staged, &Counts::patches, &Counts::contacts, &Counts::runs,
                               &Counts::clusters, &Counts::links, &Counts::colors, &Counts::slots,
                               &Counts::leavingBodies, &Counts::leavingContacts, &Counts::leavingJoints}) {
        const int count = counts.*list;
        if (count < 0 || count > kMostItems / 4)
            throw DeviceError("the scene has more contacts than the GPU's lists can number");
        // Small lists double, so that they soon have room for good. Large ones must not waste that much.
        if (count > room_.*list) room_.*list = count + std::max(std::min(count, 256), count / 8);
    }
}

void Storage::fitBodies(Heap& heap, World& world) {
    const std::size_t bodies = world.bodyCount(), jointCount = world.problem.joints.size(),
                      people = world.crowd.people.size();
    books.resize(heap, 1);
    poses.resize(heap, bodies);
    velocities.resize(heap, bodies);
    joints.resize(heap, jointCount);
    loadedJoints.resize(heap, jointCount);
    walkers.resize(heap, people);
    world.books = books.device.data();
    world.problem.poses = poses.device;
    world.problem.velocities = velocities.device;
    world.problem.jointStates = joints.device;
    world.loadedJoints = loadedJoints.device;
    world.memory = memory.reserve(heap, bodies);
    world.handover.places = places.reserve(heap, bodies);
    world.startPoses = startPoses_.reserve(heap, bodies);
    world.startVelocities = startVelocities_.reserve(heap, bodies);
    world.gentlePartings = gentlePartings_.reserve(heap, bodies);
    world.loaded = loaded_.reserve(heap, bodies);
    world.treeOrder = treeOrder_.reserve(heap, bodies);
    world.islandOf = islandOf_.reserve(heap, bodies);
    world.islandOrder = islandOrder_.reserve(heap, bodies);
    world.islands = islands_.reserve(heap, bodies);
    world.notes = notes_.reserve(heap, bodies);

    CrowdArrays& crowd = world.crowd;
    crowd.walkers = walkers.device;
    world.problem.loads = crowd.loads = loads_.reserve(heap, people > 0 ? bodies : 0);
    crowd.leafForces = leafForces_.reserve(heap, crowd.leaves.empty() ? 0 : bodies);
    crowd.sorted = pedestrians_.reserve(heap, people);
    crowd.cellStarts = cellStarts_.reserve(heap, crowd.cells.size() + 1);
}

void Storage::fitList(Heap& heap, const World& world, List& list) const {
    list.contacts.reserve(heap, room_.contacts);
    list.resistances.reserve(heap, world.fixtures.resists ? list.contacts.all().size() : 0);
}

void Storage::viewLists(World& world) {
    const auto viewOf = [&](const List& list) {
        return ContactList{list.contacts.all(), list.resistances.all(), runStarts_.all(), runs_.all()};
    };
    world.current = viewOf(lists[current]);
    world.solved = viewOf(lists[1 - current]);
    world.problem.contacts = world.current.contacts;
    world.problem.resistances = world.current.resistances;
}

void Storage::fitLayout(Heap& heap, World& world) {
    const int batches = batchRoomOf(room_);
    world.layout = {clusterStarts_.reserve(heap, world.bodyCount() + 1),
                    linkStarts_.reserve(heap, world.bodyCount() + 1),
                    clusters_.reserve(heap, room_.clusters),
                    links_.reserve(heap, room_.links),
                    colors_.reserve(heap, room_.colors),
                    batches_.reserve(heap, batches),
                    laneClusters_.reserve(heap, std::size_t{sweep::kLanes} * batches),
                    linkOrder_.reserve(heap, room_.links > 0 ? room_.clusters + room_.links : 0)};
    leavingBodies.resize(heap, room_.leavingBodies);
    leavingContacts.resize(heap, room_.leavingContacts);
    leavingResistances.resize(heap, world.fixtures.resists ? room_.leavingContacts : 0);
    leavingJoints.resize(heap, room_.leavingJoints);
    world.handover.leavingBodies = leavingBodies.device;
    world.handover.leavingContacts = leavingContacts.device;
    world.handover.leavingResistances = leavingResistances.device;
    world.handover.leavingJoints = leavingJoints.device;
}

/// The metrics use the colliders and the tree too.
void Storage::takeCollision(World& world) {
    CollisionScratch& arrays = world.collision;
    const std::size_t bodies = world.bodyCount();
    arrays.levels = 0;
    for (int nodes = world.bodyCount();
         arrays.levels == 0 || arrays.levelStarts[arrays.levels] - arrays.levelStarts[arrays.levels - 1] > kTreeArity;
         nodes = chunkCount(nodes, kTreeArity), ++arrays.levels) {
        arrays.levelStarts[arrays.levels + 1] = arrays.levelStarts[arrays.levels] + nodes;
    }
    scratch_.take(arrays.colliders, bodies);
    scratch_.take(arrays.boxes, arrays.levelStarts[arrays.levels]);
    const std::size_t afterTree = scratch_.position();
    scratch_.take(world.measure.tallies, bodies);
    scratch_.take(world.measure.sums, bodies);
    scratch_.take(world.measure.depthBits, bodies);
    scratch_.rewind(afterTree);

    const std::size_t roomBytes = room_.patches * TouchRoom::kBytesPerPatch;
    const std::size_t wanted = std::max<std::size_t>(16, bodies / (world.fixtures.composites ? 2 : 64));
    arrays.workers =
        static_cast<int>(std::max<std::size_t>(1, std::min({wanted, kMostWorkers, kMostRoomBytes / roomBytes})));
    scratch_.take(arrays.rooms, arrays.workers * roomBytes);
    scratch_.take(arrays.travel, bodies);
    scratch_.take(arrays.pairStarts, bodies + 1);
    scratch_.take(arrays.pairs, room_.pairs);
    scratch_.take(arrays.staged, room_.staged);
    const std::size_t afterContacts = scratch_.position();
    scratch_.take(arrays.strongest, bodies);
    scratch_.take(arrays.kicks, bodies);
    scratch_.rewind(afterContacts);
    scratch_.take(arrays.outlooks, bodies);
    for (std::span<int>* array : {&arrays.parties, &arrays.partySizes, &arrays.company}) scratch_.take(*array, bodies);
    scratch_.take(arrays.striking, bodies);
}

void Storage::takeSolve(World& world) {
    SolveScratch& arrays = world.solve;
    const std::size_t bodies = world.bodyCount(), links = room_.links, members = world.fixtures.members.size();
    sweep::Arrays& packed =
        world.arrays = {.batchCount = batchRoomOf(room_), .slotCount = room_.slots, .linkCount = room_.links};
    scratch_.take(arrays.slots, room_.slots);
    for (std::span<sweep::Lanes>* array : {&arrays.impulses, &arrays.impulsesBefore, &arrays.impulseDirections})
        scratch_.take(*array, packed.impulseCount());
    for (std::span<sweep::Segment>* array : {&arrays.velocities, &arrays.velocitiesBefore, &arrays.velocityDirections,
                                             &arrays.firstAxes, &arrays.lastAxis}) {
        scratch_.take(*array, bodies + 1);
    }
    scratch_.take(arrays.changes, packed.changeCount());
    scratch_.take(arrays.links, links);
    scratch_.take(arrays.terms, 2 * links);
    scratch_.take(arrays.rigidLinks, links);
    scratch_.take(arrays.sums, bodies);
    scratch_.take(arrays.motions, bodies);
    scratch_.take(arrays.stepSums, bodies);
    scratch_.take(arrays.members, members);
    scratch_.take(arrays.mechanismSums, members);
    scratch_.take(arrays.earliest, bodies);
    scratch_.take(arrays.struckAt, bodies);
    scratch_.take(arrays.lively, bodies);
    scratch_.take(arrays.sampleKeys, OnlinePrior::kLessonsPerStep);
    scratch_.take(arrays.samples, OnlinePrior::kLessonsPerStep);
    packed.batches = world.layout.batches.data();
    packed.slots = arrays.slots.data();
    packed.links = arrays.links.data();
    packed.terms = arrays.terms.data();
    packed.impulses = arrays.impulses.data();
    packed.velocities = arrays.velocities.data();
    packed.changes = arrays.changes.data();
}

void Storage::fit(Heap& heap, World& world) {
    fitBodies(heap, world);
    fitList(heap, world, lists[current]);
    runStarts_.reserve(heap, world.bodyCount() + 1);
    runs_.reserve(heap, room_.runs);
    viewLists(world);
    fitLayout(heap, world);

    const int bodies = world.bodyCount(), items = room_.clusters + room_.links;
    const int scanned = std::max(bodies, batchRoomOf(room_)) + 1, sorted = std::max(bodies, items);
    const std::size_t temporary = heap.backend.temporaryBytes(std::max(scanned, sorted));
    scratch_.lay(heap, [&] {
        // A sort or a scan runs even while the programs halt, and no solve outlasts one.
        Sortables& sortables = world.sortables;
        for (std::span<int>* array : {&sortables.tally, &sortables.offsets}) scratch_.take(*array, scanned);
        for (std::span<int>* array : {&sortables.items, &sortables.sortedItems}) scratch_.take(*array, sorted);
        for (std::span<Key>* array : {&sortables.keys, &sortables.sortedKeys}) scratch_.take(*array, sorted);
        scratch_.take(sortables.temporary, temporary);
        const std::size_t afterSortables = scratch_.position();
        takeCollision(world);

        scratch_.rewind(afterSortables);
        LayoutScratch& layout = world.layoutScratch;
        scratch_.take(layout.parents, bodies);
        scratch_.take(layout.touched, items);
        scratch_.take(layout.itemColors, items);
        scratch_.take(layout.claims, bodies);
        scratch_.take(layout.used, bodies);
        scratch_.take(layout.sums, bodies);

        scratch_.rewind(0);
        takeSolve(world);
    });
}

void Storage::fitSolved(Heap& heap, World& world) {
    fitList(heap, world, lists[1 - current]);
    world.problem.outcomes = outcomes_.reserve(heap, world.current.contacts.size());
    viewLists(world);
}

void Storage::swapLists(World& world) {
    current = 1 - current;
    viewLists(world);
}

}  // namespace jostle::gpu
