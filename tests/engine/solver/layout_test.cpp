#include "engine/solver/layout.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <numeric>
#include <set>

#include "tests/engine/worlds.h"

using namespace jostle;
using namespace jostle::test;

namespace {

/// Random pairs and joints among 400 bodies. Body 0 is static, and body 1 is touched by all.
struct Tangle {
    static constexpr int kBodies = 400;

    explicit Tangle(unsigned seed) {
        Random random(seed);
        const auto anyBody = [&] { return static_cast<BodyIndex>(random.between(0, kBodies)); };
        std::set<std::pair<BodyIndex, BodyIndex>> pairs;
        for (BodyIndex i = 0; i < kBodies; ++i) {
            inertias.push_back({i == 0 ? 0 : random.between(1, 2), {1, 1, 1}});
            for (const BodyIndex other : {0, 1, anyBody(), anyBody()}) {
                if (other != i) pairs.insert(std::minmax(i, other));
            }
            if (i > 2) joints.push_back({i % 3 == 0 ? kWorld : i - 1, i, {}, {}});
        }
        for (const auto& [a, b] : pairs) {
            Contact contact;
            contact.a = a;
            contact.b = b;
            contacts.insert(contacts.end(), static_cast<int>(random.between(1, 5)), contact);
        }
    }

    Layout layOut(int clusterSize) {
        const Problem problem{0.01, {}, inertias, {}, {}, contacts, joints, {}, {}, {}};
        Islands islands;
        islands.find(problem);
        std::vector<int> members(islands.count());
        std::iota(members.begin(), members.end(), 0);
        Layout::NodeTables tables{std::vector<int>(kBodies), std::vector<int>(kBodies)};
        Layout layout;
        layout.build(problem, islands, members, clusterSize, tables);
        return layout;
    }

    std::vector<Inertia> inertias;
    std::vector<Contact> contacts;
    std::vector<Joint> joints;
};

}  // namespace

TEST_CASE("Every contact is in one cluster, which is small and shares a body") {
    const int clusterSize = GENERATE(1, 4, 8);
    Tangle tangle(GENERATE(1, 2));
    const Layout layout = tangle.layOut(clusterSize);
    std::vector<int> times(tangle.contacts.size());
    for (const Layout::Cluster& cluster : layout.clusters) {
        int size = 0;
        for (const ContactRun& run : layout.runsOf(cluster)) {
            REQUIRE((run.a == cluster.hub || run.b == cluster.hub));
            for (int i = 0; i < run.count; ++i, ++size) ++times[run.first + i];
        }
        REQUIRE(cluster.hub != 0);
        REQUIRE(size == cluster.size);
        REQUIRE((size <= clusterSize || cluster.runCount == 1));
    }
    CHECK(std::ranges::all_of(times, [](int count) { return count == 1; }));
}

TEST_CASE("No two clusters or links of one colour touch the same moving body") {
    const Layout layout = Tangle(GENERATE(1, 2)).layOut(GENERATE(1, 8));
    CHECK(layout.colors.size() > 64);  // Past those that a bit mask tracks.
    for (const sweep::Color& color : layout.colors) {
        std::set<BodyIndex> taken;
        const auto take = [&](const std::set<BodyIndex>& bodies) {
            for (const BodyIndex body : bodies) REQUIRE((body <= 0 || taken.insert(body).second));
        };
        for (int lane = color.firstBatch * sweep::kLanes; lane < (color.firstBatch + color.batchCount) * sweep::kLanes;
             ++lane) {
            if (layout.laneClusters[lane] < 0) continue;
            std::set<BodyIndex> bodies;
            for (const ContactRun& run : layout.runsOf(layout.clusters[layout.laneClusters[lane]])) {
                bodies.insert({run.a, run.b});
            }
            take(bodies);
        }
        taken.clear();
        for (const Layout::Link& link : layout.links) {
            if (link.place >= color.firstLink && link.place < color.firstLink + color.linkCount) {
                take({link.source.a, link.source.b});
            }
        }
    }
}

TEST_CASE("Threads that join bodies at once find the islands that one would") {
    // About one pair for each body leaves islands of every size.
    constexpr int kBodies = 30'000;
    Random random(GENERATE(1, 2, 3));
    std::vector<Inertia> inertias(kBodies, {1, {1, 1, 1}});
    for (int i = 0; i < kBodies; i += 7) inertias[i] = {};
    std::vector<Contact> contacts;
    DisjointSets sets;
    sets.reset(kBodies);
    for (BodyIndex a = 0; a + 1 < kBodies; ++a) {
        const auto b = static_cast<BodyIndex>(random.between(a + 1, kBodies));
        contacts.emplace_back().a = a;
        contacts.back().b = b;
        if (inertias[a].mass > 0 && inertias[b].mass > 0) sets.join(a, b);
    }
    std::vector<int> expected(kBodies, -1), found;
    for (int body = 0, count = 0; body < kBodies; ++body) {
        if (inertias[body].mass > 0) expected[body] = sets.rootOf(body) == body ? count++ : expected[sets.rootOf(body)];
    }

    Islands islands;
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 5);
    tbb::task_arena(5).execute([&] { islands.find({0.01, {}, inertias, {}, {}, contacts, {}, {}, {}, {}}); });
    found.reserve(kBodies);
    for (int body = 0; body < kBodies; ++body) found.push_back(islands.islandOf(body));
    CHECK(islands.count() > 1000);
    CHECK((found == expected));
}
