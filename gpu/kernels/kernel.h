// What all the programs share.
#pragma once

#include "gpu/kernels/programs.h"
#include "gpu/kernels/team.h"
#include "gpu/kernels/world.h"

namespace jostle::gpu {

/// Each is a JOSTLE_PROGRAM in one of this folder's files.
template <Program Which>
#ifdef __CUDACC__
__device__
#endif
    void run(const World& world, Team& team);

#define JOSTLE_DECLARE(name) JOSTLE_PROGRAM void run<Program::name>(const World& world, Team& team);
JOSTLE_PROGRAMS(JOSTLE_DECLARE)
#undef JOSTLE_DECLARE

template <Program Which>
JOSTLE_KERNEL void runUnlessHalted(const World& world, Team& team) {
    if (Which == Program::Resume || agreed(team, world.books->halt) == Halt::None) run<Which>(world, team);
}

/// Between two loops: whether a list has outgrown its `room`, in which case the programs halt.
JOSTLE_KERNEL bool haltsFor(const World& world, Team& team, Halt halt, int count, std::size_t room) {
    if (static_cast<std::size_t>(count) <= room) return false;
    once(team, [&] { world.books->halt = halt; });
    return true;
}

JOSTLE_KERNEL bool isBefore(BodyPair first, BodyPair second) {
    return first.a != second.a ? first.a < second.a : first.b < second.b;
}

JOSTLE_KERNEL std::span<Contact> pointsOf(std::span<Contact> contacts, const Run& run) {
    return contacts.subspan(run.first, run.count);
}

/// Calls visit(points) for each pair of the body at `place`.
template <class Visit>
JOSTLE_KERNEL void forPairsOf(const ContactList& list, int place, const Visit& visit) {
    for (int i = list.starts[place]; i < list.starts[place + 1]; ++i) visit(pointsOf(list.contacts, list.runs[i]));
}

/// The pairs that a moving body was solved with, here or on the CPU.
struct SolvedPairs {
    const ContactList& list;
    int place;

    JOSTLE_KERNEL SolvedPairs(const World& world, const ContactList& onDevice, BodyIndex body)
        : list(world.handover.places[body] >= 0 ? world.handover.solved : onDevice),
          place(world.handover.places[body] >= 0 ? world.handover.places[body] : body) {}

    /// Empty if the two were no pair.
    [[nodiscard]] JOSTLE_KERNEL Run find(BodyPair pair) const {
        const int first = list.starts[place], count = list.starts[place + 1] - first;
        // One of the two is the same in all of them, so the sums are in the partners' order.
        const auto sumAt = [&](int i) {
            const Contact& contact = list.contacts[list.runs[first + i].first];
            return contact.a + contact.b;
        };
        const int found = firstNotBefore(count, [&](int i) { return sumAt(i) < pair.a + pair.b; });
        return found < count && sumAt(found) == pair.a + pair.b ? list.runs[first + found] : Run{};
    }
};

/// Adds up each range of the first `count` values into its own first, in an order that depends on nothing but the
/// range. A library's reduction would give other last bits on another card. rangeOf(i) is the Run that holds i.
template <class Sum, class RangeOf>
JOSTLE_KERNEL void sumRanges(Team& team, std::span<Sum> values, int count, int longest, const RangeOf& rangeOf) {
    constexpr int kTerms = 32;
    for (long long stride = 1; stride < longest; stride *= kTerms) {
        // A partial sum that has another after it covers just one multiple of the stride.
        team.each(static_cast<int>((count + stride - 1) / stride), [&](int multiple) {
            const Run range = rangeOf(static_cast<int>(multiple * stride));
            const long long partial = (multiple * stride - range.first) / stride, at = range.first + partial * stride;
            const long long end = smaller<long long>(range.first + range.count, at + kTerms * stride);
            if (partial % kTerms != 0 || at + stride >= end) return;
            Sum sum = values[at];
            for (long long next = at + stride; next < end; next += stride) sum += values[next];
            values[at] = sum;
        });
    }
}

template <class Sum>
JOSTLE_KERNEL void sumAll(Team& team, std::span<Sum> values, int count) {
    sumRanges(team, values, count, count, [&](int /*index*/) { return Run{0, count}; });
}

/// `values` are in World::islandOrder.
template <class Sum>
JOSTLE_KERNEL void sumByIsland(const World& world, Team& team, std::span<Sum> values) {
    sumRanges(team, values, world.bodyCount(), world.books->largestIsland, [&](int place) {
        const BodyIndex body = world.islandOrder[place];
        if (!world.moves(body)) return Run{place, 1};
        const Island& island = world.islandAt(body);
        return Run{island.begin, island.end - island.begin};
    });
}

/// Calls work(island) for each.
template <class Work>
JOSTLE_KERNEL void forIslands(const World& world, Team& team, const Work& work) {
    team.each(world.bodyCount(), [&](int body) {
        if (world.islandOf[body] == body) work(world.islands[body]);
    });
}

// Disjoint sets that many threads join at once. A set's root is its least member, whatever their order.

JOSTLE_KERNEL int rootOf(std::span<int> parents, int member) {
    for (int parent = peek(parents[member]); parent != member; parent = peek(parents[member])) {
        const int grandparent = peek(parents[parent]);
        if (grandparent != parent) poke(parents[member], grandparent);
        member = grandparent;
    }
    return member;
}

JOSTLE_KERNEL void join(std::span<int> parents, int a, int b) {
    do {
        a = rootOf(parents, a);
        b = rootOf(parents, b);
    } while (a != b && !swapIf(parents[larger(a, b)], larger(a, b), smaller(a, b)));
}

/// Well mixed, and the same wherever the two numbers are.
JOSTLE_KERNEL Key scrambled(int first, int second) { return crowd::keyOf(crowd::keyOf(0, first), second); }

}  // namespace jostle::gpu
