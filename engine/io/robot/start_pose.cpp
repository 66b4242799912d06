#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "engine/collision/shape_distance.h"
#include "engine/io/names.h"
#include "engine/io/robot/stance.h"

namespace jostle::robot {
namespace {

/// Less overlap than this is rounding [m].
constexpr double kTouching = 1e-6;

/// A floating robot's joint goes only this share of the way to the middle of its range, which would be a deep squat
/// or a stretch that tips it over.
constexpr double kBalancedShare = 0.3;

bool isBounded(const Limits& limits) { return std::isfinite(limits.high - limits.low); }

class StartFinder {
public:
    StartFinder(const Assembly& assembly, Description& description)
        : assembly_(assembly),
          description_(description),
          joints_(description.joints),
          floats_(assembly.moves(assembly.mainRoot())),
          chosen_(joints_.size()) {
        for (const LinkJoint& joint : joints_) positions_.push_back(joint.start.value_or(joint.reference));
        for (int b = 0; b < assembly.size(); ++b) {
            const Part& part = assembly.parts()[b];
            for (int a = part.root; a < b && part.collides; ++a) {
                const Part& other = assembly.parts()[a];
                if (other.root == part.root && other.collides && assembly.mayTouch(a, b)) pairs_.emplace_back(a, b);
            }
        }
    }

    void give(const std::string& name, double position) {
        const auto joint = std::ranges::find(joints_, name, &LinkJoint::name);
        if (joint == joints_.end()) {
            std::vector<std::string_view> names;
            names.reserve(joints_.size());
            for (const LinkJoint& each : joints_) names.emplace_back(each.name);
            throw std::invalid_argument(
                fmt::format("the robot has no moving joint {}.{}", inQuotes(name), didYouMean(name, names)));
        }
        const auto [low, high] = joint->drive.limits;
        if (joint->type == JointType::Ball) {
            throw std::invalid_argument(
                fmt::format("{} is a ball joint, which starts as its file has it.", inQuotes(name)));
        }
        if (position < low || position > high) {
            throw std::invalid_argument(
                fmt::format("{} cannot start at {}: its limits are {} and {}.", inQuotes(name), position, low, high));
        }
        positions_[joint - joints_.begin()] = position;
        chosen_[joint - joints_.begin()] = true;
    }

    StartPose finish() {
        const std::vector<double> asked = positions_;
        for (int part = 0; part < assembly_.size(); ++part) {
            for (const int joint : assembly_.head(part).joints) enterLimits(joint, part);
        }
        follow(positions_);
        for (std::size_t i = 0; i < joints_.size(); ++i) {
            if (!chosen_[i] || !joints_[i].follows() || std::abs(positions_[i] - asked[i]) < 1e-9) continue;
            throw std::invalid_argument(fmt::format("{} follows {}, so give that one's position.",
                                                    inQuotes(joints_[i].name),
                                                    inQuotes(joints_[joints_[i].coupling.leader].name)));
        }
        StartPose start{{}, overlapsAt(positions_)};
        while (!description_.isWorld && !start.overlapping.empty() && separateSome(start.overlapping)) {
        }
        for (const auto& [a, b] : start.overlapping) {
            description_.notes.repaired(
                assembly_.head(b).place, "links overlap at the start, and so never collide with each other",
                fmt::format("{} and {}", inQuotes(assembly_.head(a).name), inQuotes(assembly_.head(b).name)));
        }
        dropLimitsAgainstCouplings();
        start.positions = positions_;
        return start;
    }

private:
    using Pairs = std::vector<std::pair<int, int>>;

    [[nodiscard]] bool isFree(int joint) const {
        return !chosen_[joint] && !joints_[joint].follows() && joints_[joint].type != JointType::Ball;
    }

    [[nodiscard]] double towardMiddle(int joint, double from) const {
        const auto [low, high] = joints_[joint].drive.limits;
        return from + (floats_ ? kBalancedShare : 1) * ((low + high) / 2 - from);
    }

    /// The two could not both be met.
    void dropLimitsAgainstCouplings() {
        for (std::size_t i = 0; i < joints_.size(); ++i) {
            Limits& limits = description_.joints[i].drive.limits;
            if (!joints_[i].follows() ||
                std::abs(std::clamp(positions_[i], limits.low, limits.high) - positions_[i]) < 1e-9)
                continue;
            description_.notes.ignored(joints_[i].place, "a coupled joint's limits, which it starts outside",
                                       inQuotes(joints_[i].name));
            limits = {};
        }
    }

    void move(int joint, double position, std::string_view why) {
        positions_[joint] = position;
        description_.notes.repaired(joints_[joint].place, why,
                                    fmt::format("{} at {:.4g}", inQuotes(joints_[joint].name), position));
    }

    void enterLimits(int joint, int part) {
        const Limits& limits = joints_[joint].drive.limits;
        const double before = positions_[joint];
        double inside = std::clamp(before, limits.low, limits.high);
        if (inside == before || !isFree(joint)) return;
        if (isBounded(limits) && !description_.isWorld) inside = towardMiddle(joint, inside);
        move(joint, inside, "a joint would start outside its limits, and starts inside them");
        if (floats_ && joints_[joint].type == JointType::Hinge) keepFootUnder(part, joint, inside - before);
    }

    /// A knee that bends takes the hip above it and the ankle below it half as far the other way.
    void keepFootUnder(int shank, int knee, double bend) {
        const std::vector<Pose> poses = assembly_.poses(positions_);
        const Vec3 axis = rotate(poses[shank].orientation, joints_[knee].axis);
        for (int part = 0; part < assembly_.size(); ++part) {
            if (assembly_.parts()[part].parent != shank && assembly_.parts()[shank].parent != part) continue;
            for (const int joint : assembly_.head(part).joints) {
                const double along = dot(axis, rotate(poses[part].orientation, joints_[joint].axis));
                const double position = positions_[joint] - along * bend / 2;
                const auto [low, high] = joints_[joint].drive.limits;
                if (joints_[joint].type != JointType::Hinge || description_.isWorld || !isFree(joint)) continue;
                if (std::abs(along) < 0.99 || position < low || position > high) continue;
                move(joint, position, "a joint starts turned, to keep the foot under a bent knee");
            }
        }
    }

    /// Puts the joints that follow others in their places.
    void follow(std::vector<double>& positions) const {
        bool changed = true;
        for (std::size_t round = 0; changed && round < joints_.size(); ++round) {
            changed = false;
            for (std::size_t i = 0; i < joints_.size(); ++i) {
                if (!joints_[i].follows()) continue;
                const auto& [leader, ratio, range] = joints_[i].coupling;
                const double position = ratio * positions[leader] + range.low;
                changed = std::exchange(positions[i], position) != position || changed;
            }
        }
    }

    [[nodiscard]] Pairs overlapsAt(std::span<const double> positions) const {
        const std::vector<Pose> poses = assembly_.poses(positions);
        Pairs overlaps;
        for (const auto& [a, b] : pairs_) {
            const Shape &one = *assembly_.parts()[a].outline, &other = *assembly_.parts()[b].outline;
            if (norm(poses[a].position - poses[b].position) > boundingRadius(one) + boundingRadius(other)) continue;
            if (distanceBetween(one, poses[a], other, poses[b], -kTouching)) overlaps.emplace_back(a, b);
        }
        return overlaps;
    }

    /// Those between two overlapping parts, but for the ones that a floating robot stands on.
    [[nodiscard]] std::set<int> jointsThatMayHelp(const Pairs& overlaps) const {
        const std::vector<int> feet =
            floats_ ? lowestParts(assembly_, assembly_.poses(positions_)) : std::vector<int>{};
        std::set<int> joints;
        for (const auto& [a, b] : overlaps) {
            const int fork = assembly_.fork(a, b);
            for (const int end : {a, b}) {
                for (int part = end; part != fork; part = assembly_.parts()[part].parent) {
                    if (std::ranges::any_of(feet, [&](int foot) { return assembly_.fork(foot, part) == part; }))
                        continue;
                    joints.insert(assembly_.head(part).joints.begin(), assembly_.head(part).joints.end());
                }
            }
        }
        std::erase_if(joints, [&](int joint) { return !isFree(joint) || !isBounded(joints_[joint].drive.limits); });
        return joints;
    }

    /// Takes the joint that helps most toward the middle of its range. Returns false if none helps.
    bool separateSome(Pairs& overlaps) {
        int best = -1;
        for (const int joint : jointsThatMayHelp(overlaps)) {
            std::vector<double> trial = positions_;
            trial[joint] = towardMiddle(joint, trial[joint]);
            follow(trial);
            if (Pairs left = overlapsAt(trial); left.size() < overlaps.size()) {
                overlaps = std::move(left);
                best = joint;
            }
        }
        if (best < 0) return false;
        move(best, towardMiddle(best, positions_[best]),
             "links would overlap, so a joint starts farther inside its range");
        follow(positions_);
        return true;
    }

    const Assembly& assembly_;
    Description& description_;
    const std::vector<LinkJoint>& joints_;
    bool floats_;
    std::vector<double> positions_;
    std::vector<bool> chosen_;  ///< By the user.
    Pairs pairs_;               ///< That may touch.
};

}  // namespace

StartPose findStartPose(const Assembly& assembly, Description& description,
                        const std::map<std::string, double>& given) {
    StartFinder finder(assembly, description);
    for (const auto& [name, position] : given) finder.give(name, position);
    return finder.finish();
}

}  // namespace jostle::robot
