// Clusters, links, their colours, and their places in the lanes.
#include "engine/solver/effort_rules.h"
#include "gpu/kernels/clusters.h"

namespace jostle::gpu {
namespace {

using sweep::kLanes;

/// Calls take(link) for the parts of the body's own joints, and for its own pairs that resist rolling.
template <class Take>
JOSTLE_KERNEL void formLinks(const World& world, BodyIndex body, const Take& take) {
    const Fixtures& fixtures = world.fixtures;
    if (!fixtures.jointLinks.empty()) {
        for (int i = fixtures.jointLinkStarts[body]; i < fixtures.jointLinkStarts[body + 1]; ++i)
            take(fixtures.jointLinks[i]);
    }
    for (int i = world.current.starts[body]; fixtures.resists && i < world.current.starts[body + 1]; ++i) {
        const int first = world.current.runs[i].first;
        const Resistance& resistance = world.current.resistances[first];
        const BodyIndex a = resistance.a, b = resistance.b;
        if (world.ownerOf(a, b) != body || (resistance.rolling <= 0 && resistance.spinning <= 0)) continue;
        take({a, b, LinkSource::Kind::Resistance, first, 0,
              larger(reachFrom(world.problem, a, {}), reachFrom(world.problem, b, {}))});
    }
}

JOSTLE_KERNEL void touch(const World& world, BodyIndex body, Touched& touched) {
    if (world.moves(body) && (touched.count == 0 || touched.bodies[touched.count - 1] != body))
        touched.bodies[touched.count++] = body;
}

/// The clusters are the first items, and the links the rest.
JOSTLE_KERNEL Touched touchedBy(const World& world, int item) {
    Touched touched;
    if (const int link = item - world.books->counts.clusters; link >= 0) {
        touch(world, world.layout.links[link].a, touched);
        touch(world, world.layout.links[link].b, touched);
        return touched;
    }
    const Cluster& cluster = world.layout.clusters[item];
    touch(world, cluster.hub, touched);
    for (int k = 0; k < cluster.size; ++k) {
        const Contact& contact = world.current.contacts[cluster.contacts[k]];
        touch(world, contact.a + contact.b - cluster.hub, touched);
    }
    return touched;
}

/// Later rounds outbid earlier ones, so no claim need be cleared. Within one, the order is shuffled by the bodies' own
/// numbers, which keeps the rounds few and the colours steady from step to step.
JOSTLE_KERNEL Key claimOf(const Touched& touched, int item, int round) {
    constexpr unsigned kItemBits = 28, kShuffleBits = 14;
    const Key shuffle = scrambled(touched.bodies[0], 0) % (1U << kShuffleBits);
    return (Key(round) << kShuffleBits | shuffle) << kItemBits | ((1U << kItemBits) - 1 - item);
}

/// Jones and Plassmann's method: in each round, an item that has the highest claim on all its bodies takes the lowest
/// colour that they lack.
JOSTLE_KERNEL void colorItems(const World& world, Team& team, int items) {
    const LayoutScratch& scratch = world.layoutScratch;
    for (int round = 1; round == 1 || agreed(team, world.books->unfinished) == round - 1; ++round) {
        team.each(items, [&](int item) {
            if (scratch.itemColors[item] >= 0) return;
            const Touched& touched = scratch.touched[item];
            const Key claim = claimOf(touched, item, round);
            for (int k = 0; k < touched.count; ++k) raiseTo(scratch.claims[touched.bodies[k]], claim);
        });
        team.each(items, [&](int item) {
            if (scratch.itemColors[item] >= 0) return;
            const std::span<const BodyIndex> bodies(scratch.touched[item].bodies, scratch.touched[item].count);
            const Key claim = claimOf(scratch.touched[item], item, round);
            if (anyOf(bodies, [&](BodyIndex body) { return scratch.claims[body] != claim; })) {
                raiseTo(world.books->unfinished, round);
                return;
            }
            UsedColors all;
            for (const BodyIndex body : bodies) all.add(scratch.used[body]);
            const int color = scratch.itemColors[item] = all.lowestFree();
            for (const BodyIndex body : bodies) scratch.used[body].add(color);
            raiseTo(world.books->counts.colors, color + 1);
        });
    }
}

/// The first of the sorted items that has this colour and rank, or a later one.
JOSTLE_KERNEL int firstItemOf(const World& world, int color, int rank) {
    const Counts& counts = world.books->counts;
    const Key key = Key(color) * kRanksInColor + rank;
    return firstNotBefore(counts.clusters + counts.links, [&](int i) { return world.sortables.sortedKeys[i] < key; });
}

JOSTLE_KERNEL int fillBatch(const World& world, int index) {
    const LayoutArrays& layout = world.layout;
    const int color = firstNotBefore(world.books->counts.colors, [&](int i) {
        return layout.colors[i].firstBatch + layout.colors[i].batchCount <= index;
    });
    const int first = firstItemOf(world, color, 0) + (index - layout.colors[color].firstBatch) * kLanes;
    sweep::Batch& batch = layout.batches[index] = {};
    batch.clusterCount = smaller(kLanes, firstItemOf(world, color, kLinkRank) - first);
    for (int lane = 0; lane < kLanes; ++lane) {
        const int item = layout.laneClusters[index * kLanes + lane] =
            lane < batch.clusterCount ? world.sortables.sortedItems[first + lane] : -1;
        if (item < 0) continue;
        Cluster& cluster = layout.clusters[item];
        cluster.lane = index * kLanes + lane;
        batch.hub.lane[lane] = world.fixtures.segments[cluster.hub];
        batch.size.lane[lane] = static_cast<float>(cluster.size);
        batch.slotCount = larger(batch.slotCount, cluster.size);
    }
    return batch.slotCount;
}

}  // namespace

JOSTLE_PROGRAM void run<Program::FormClusters>(const World& world, Team& team) {
    const Sortables& sorted = world.sortables;
    const int bodies = world.bodyCount(), count = sorted.offsets[bodies];
    once(team, [&] {
        world.books->counts.clusters = world.layout.clusterStarts[bodies] = count;
        world.books->largestIsland = 0;
    });
    if (haltsFor(world, team, Halt::Layout, count, world.layout.clusters.size())) return;
    team.each(bodies, [&](int place) {
        const Key root = sorted.sortedKeys[place];
        world.islandOrder[place] = sorted.sortedItems[place];
        if (root == Key(bodies)) return;
        if (place == 0 || sorted.sortedKeys[place - 1] != root) world.islands[root].begin = place;
        if (place + 1 == bodies || sorted.sortedKeys[place + 1] != root) world.islands[root].end = place + 1;
    });
    team.each(bodies, [&](int body) {
        if (world.islandOf[body] == body)
            raiseTo(world.books->largestIsland, world.islands[body].end - world.islands[body].begin);
        int next = world.layout.clusterStarts[body] = sorted.offsets[body], links = 0;
        formClusters(world, body, [&](const Cluster& cluster) { world.layout.clusters[next++] = cluster; });
        formLinks(world, body, [&](const LinkSource& /*link*/) { ++links; });
        sorted.tally[body] = links;
    });
}

JOSTLE_PROGRAM void run<Program::Color>(const World& world, Team& team) {
    const LayoutScratch& scratch = world.layoutScratch;
    const LayoutArrays& layout = world.layout;
    Counts& counts = world.books->counts;
    const int links = world.sortables.offsets[world.bodyCount()], items = counts.clusters + links;
    once(team, [&] {
        counts.links = layout.linkStarts[world.bodyCount()] = links;
        counts.colors = world.books->unfinished = 0;
    });
    if (haltsFor(world, team, Halt::Layout, links, layout.links.size())) return;
    team.each(world.bodyCount(), [&](int body) {
        int next = layout.linkStarts[body] = world.sortables.offsets[body];
        formLinks(world, body, [&](const LinkSource& link) { layout.links[next++] = link; });
        scratch.claims[body] = 0;
        scratch.used[body] = {};
    });
    team.each(items, [&](int item) {
        scratch.touched[item] = touchedBy(world, item);
        scratch.itemColors[item] = -1;
    });
    colorItems(world, team, items);
    if (haltsFor(world, team, Halt::Layout, counts.colors, layout.colors.size())) return;

    // Within a colour the largest clusters come first, so that those of a batch are alike and few lanes idle.
    team.each(sizeOf(layout.clusters) + sizeOf(layout.links), [&](int item) {
        const int rank = item < counts.clusters ? sweep::kMaxClusterSize - layout.clusters[item].size : kLinkRank;
        world.sortables.keys[item] =
            Key(item < items ? scratch.itemColors[item] : sizeOf(layout.colors)) * kRanksInColor + rank;
        world.sortables.items[item] = item;
    });
}

JOSTLE_PROGRAM void run<Program::FormBatches>(const World& world, Team& team) {
    const LayoutArrays& layout = world.layout;
    Counts& counts = world.books->counts;
    team.each(counts.colors, [&](int color) {
        const int firstLink = firstItemOf(world, color, kLinkRank);
        layout.colors[color] = {0, chunkCount(firstLink - firstItemOf(world, color, 0), kLanes), firstLink,
                                firstItemOf(world, color + 1, 0) - firstLink};
    });
    once(team, [&] {
        counts.batches = 0;
        for (sweep::Color& color : layout.colors.first(counts.colors)) {
            color.firstBatch = counts.batches;
            counts.batches += color.batchCount;
        }
    });
    team.each(counts.links > 0 ? counts.clusters + counts.links : 0,
              [&](int place) { layout.linkOrder[place] = world.sortables.sortedItems[place] - counts.clusters; });
    team.each(sizeOf(layout.batches),
              [&](int index) { world.sortables.tally[index] = index < counts.batches ? fillBatch(world, index) : 0; });
}

JOSTLE_PROGRAM void run<Program::PlaceSlots>(const World& world, Team& team) {
    const int batches = world.books->counts.batches, slots = world.sortables.offsets[batches];
    team.each(batches + 1, [&](int index) {
        (index < batches ? world.layout.batches[index].firstSlot : world.books->counts.slots) =
            world.sortables.offsets[index];
    });
    haltsFor(world, team, Halt::Layout, slots, world.solve.slots.size());
}

}  // namespace jostle::gpu
