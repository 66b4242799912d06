#include "engine/arm/route.h"

#include <algorithm>

#include "engine/arm/inverse_kinematics.h"

namespace jostle {
namespace {

using Corners = std::vector<JointValues>;

constexpr double kLiftStep = 0.05;  ///< In reaches.
constexpr int kLiftSteps = 10;

constexpr int kSearchWork = 30000;                         ///< See Linkage::work().
constexpr double kBranchLength = 0.4, kFirstSpread = 0.7;  ///< [rad]
constexpr int kShortcutTries = 30;

bool isClear(Clearance& clearance, const JointValues& from, const Corners& corners, const JointValues& to) {
    const auto free = [&](const JointValues& corner) { return clearance.isClear(corner); };
    if (!std::ranges::all_of(corners, free) || !clearance.isClear(corners.front(), corners.back())) return false;
    return clearance.isClear(from, corners.front()) && clearance.isClear(corners.back(), to);
}

/// Raises two points of the straight move, ever higher: first well inside it, for a ramp, and then at its very ends.
std::optional<Corners> liftOver(Linkage& linkage, Clearance& clearance, const JointValues& from,
                                const JointValues& to) {
    std::vector<Corners> ways{{between(from, to, 0.3), between(from, to, 0.7)}, {from, to}};
    const Vec3 rise{0, 0, kLiftStep * linkage.arm().reach};
    for (int step = 0; step < kLiftSteps; ++step) {
        for (Corners& way : ways) {
            // The lower corner rises to the other first, so the tool crosses on the level.
            const double top = std::max(linkage.toolAt(way[0]).position.z, linkage.toolAt(way[1]).position.z);
            for (JointValues& corner : way) {
                Pose tool = linkage.toolAt(corner);
                tool.position = Vec3{tool.position.x, tool.position.y, top} + rise;
                corner = solvePose(linkage, tool, corner, Posture::Drift).positions;
            }
            if (isClear(clearance, from, way, to)) return way;
        }
    }
    return std::nullopt;
}

/// One of the two trees of RRT-Connect (Kuffner and LaValle 2000).
class SearchTree {
public:
    SearchTree(Linkage& linkage, Clearance& clearance, const JointValues& root)
        : linkage_(&linkage), clearance_(&clearance), nodes_{{root, -1}} {}

    [[nodiscard]] const JointValues& newest() const { return nodes_.back().positions; }

    /// Grows at most so many branches towards a place, and returns what is left of the way; infinite if it grew none.
    double grow(const JointValues& towards, int most) {
        const auto distance = [&](const Node& node) { return distanceOf(*linkage_, node.positions, towards); };
        int parent = static_cast<int>(std::ranges::min_element(nodes_, {}, distance) - nodes_.begin());
        double left = HUGE_VAL;
        for (int i = 0; i < most && left > 0; ++i) {
            const double whole = distance(nodes_[parent]), length = std::min(whole, kBranchLength);
            JointValues next = length < whole ? between(nodes_[parent].positions, towards, length / whole) : towards;
            if (!clearance_->isClear(nodes_[parent].positions, next)) break;
            nodes_.push_back({std::move(next), parent});
            parent = sizeOf(nodes_) - 1;
            left = whole - length;
        }
        return left;
    }

    [[nodiscard]] Corners wayToRoot() const {
        Corners way;
        for (int i = sizeOf(nodes_) - 1; i >= 0; i = nodes_[i].parent) way.push_back(nodes_[i].positions);
        return way;
    }

private:
    struct Node {
        JointValues positions;
        int parent = -1;
    };

    Linkage* linkage_;
    Clearance* clearance_;
    std::vector<Node> nodes_;
};

/// Joins points on two of the way's legs wherever that is clear.
void takeShortcuts(Clearance& clearance, Corners& way, std::uint64_t& seed) {
    const auto dropCorners = [&] {
        for (int i = 1; i + 1 < sizeOf(way);) {
            if (clearance.isClear(way[i - 1], way[i + 1])) {
                way.erase(way.begin() + i);
            } else {
                ++i;
            }
        }
    };
    dropCorners();
    for (int k = 0; k < kShortcutTries; ++k) {
        const double one = nextShare(seed) * (sizeOf(way) - 1), other = nextShare(seed) * (sizeOf(way) - 1);
        const auto [start, end] = std::minmax(one, other);
        const int first = static_cast<int>(start), last = static_cast<int>(end);
        if (first == last) continue;
        const Corners cut{between(way[first], way[first + 1], start - first),
                          between(way[last], way[last + 1], end - last)};
        if (!clearance.isClear(cut[0], cut[1])) continue;
        way.insert(way.erase(way.begin() + first + 1, way.begin() + last + 1), cut.begin(), cut.end());
    }
    dropCorners();
}

/// It looks near the straight move first, where the ways are short and keep the tool upright.
std::optional<Corners> search(Linkage& linkage, Clearance& clearance, const JointValues& from, const JointValues& to,
                              std::uint64_t& seed) {
    SearchTree trees[2]{{linkage, clearance, from}, {linkage, clearance, to}};
    const int start = linkage.work();
    for (int turn = 0; linkage.work() < start + kSearchWork; turn = 1 - turn) {
        const double spread = kFirstSpread + 2 * kPi * (linkage.work() - start) / kSearchWork;
        const JointValues near = between(from, to, nextShare(seed));
        if (trees[turn].grow(randomPositions(linkage, near, spread, seed), 2) == HUGE_VAL) continue;
        if (trees[1 - turn].grow(trees[turn].newest(), kSearchWork) > 0) continue;
        Corners way = trees[0].wayToRoot();
        std::ranges::reverse(way);
        const Corners rest = trees[1].wayToRoot();
        way.insert(way.end(), rest.begin() + 1, rest.end());
        takeShortcuts(clearance, way, seed);
        return Corners(way.begin() + 1, way.end() - 1);
    }
    return std::nullopt;
}

}  // namespace

std::optional<Corners> findRoute(Linkage& linkage, Clearance& clearance, const JointValues& from, const JointValues& to,
                                 std::uint64_t& seed) {
    if (clearance.isClear(from, to)) return Corners{};
    if (auto corners = liftOver(linkage, clearance, from, to)) return corners;
    return search(linkage, clearance, from, to, seed);
}

}  // namespace jostle
