#include "gpu/host/teams.h"

#include <array>
#include <atomic>
#include <barrier>
#include <numeric>
#include <thread>
#include <utility>

#include "engine/device.h"
#include "gpu/kernels/kernel.h"

namespace jostle::gpu {
namespace {

class ShuffledTeam final : public HostTeam {
public:
    explicit ShuffledTeam(std::uint64_t& seed) : seed_(seed) {}

private:
    /// Any stride that has no factor in common with the count visits every item.
    void share(int count, Range range, const void* context) override {
        if (count == 0) return;
        seed_ = crowd::keyOf(seed_, 0);
        auto stride = static_cast<int>(seed_ % count);
        while (std::gcd(stride, count) != 1) ++stride;
        for (int left = count, item = static_cast<int>((seed_ >> 32U) % count); left > 0; --left) {
            range(context, item, item + 1);
            item += item < count - stride ? stride : stride - count;
        }
    }

    std::uint64_t& seed_;
};

constexpr int kMembers = 3;

/// At every meeting the members compare the counts of their loops.
class Lockstep {
public:
    class Member final : public HostTeam {
    public:
        Member(Lockstep& team, int rank) : team_(team), rank_(rank) {}

        void meet() override { meetWith(kNoLoop); }

        void leave() {
            team_.counts_[rank_] = kEnd;
            team_.barrier_.arrive_and_drop();
        }

    private:
        static constexpr int kNoLoop = -1, kEnd = -2;

        void share(int count, Range range, const void* context) override {
            for (int item = rank_; item < count; item += kMembers) range(context, item, item + 1);
            meetWith(count);
        }

        void meetWith(int count) {
            team_.counts_[rank_] = count;
            team_.barrier_.arrive_and_wait();
        }

        Lockstep& team_;
        int rank_;
    };

    [[nodiscard]] bool parted() const { return parted_; }

private:
    struct Compare {
        Lockstep& team;

        void operator()() const noexcept {
            team.parted_ |= std::ranges::count(team.counts_, team.counts_[0]) < kMembers;
        }
    };

    std::array<int, kMembers> counts_{};
    bool parted_ = false;
    std::barrier<Compare> barrier_{kMembers, Compare{*this}};
};

template <int... Which>
constexpr auto tableOf(std::integer_sequence<int, Which...> /*all*/) {
    return std::array{&runUnlessHalted<static_cast<Program>(Which)>...};
}

}  // namespace

void runProgram(Program program, const World& world, HostTeam& team) {
    static constexpr auto kTable = tableOf(std::make_integer_sequence<int, kProgramCount>());
    kTable[static_cast<int>(program)](world, team);
}

void runShuffled(Program program, const World& world, std::uint64_t& seed) {
    ShuffledTeam team(seed);
    runProgram(program, world, team);
}

void runInLockstep(Program program, const World& world) {
    Lockstep team;
    {
        std::array<std::jthread, kMembers> threads;
        for (int rank = 0; rank < kMembers; ++rank) {
            threads[rank] = std::jthread([&, rank] {
                Lockstep::Member member(team, rank);
                runProgram(program, world, member);
                member.leave();
            });
        }
    }
    if (team.parted())
        throw DeviceError("the threads of program " + std::to_string(static_cast<int>(program)) +
                          " went different ways");
}

}  // namespace jostle::gpu
