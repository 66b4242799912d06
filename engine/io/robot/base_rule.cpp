#include <algorithm>
#include <array>
#include <cctype>

#include "engine/io/names.h"
#include "engine/io/robot/stance.h"

namespace jostle::robot {
namespace {

using namespace std::string_view_literals;

constexpr std::array kLimbWords{"leg"sv,  "thigh"sv, "knee"sv,  "shank"sv, "shin"sv,  "calf"sv,   "ankle"sv,
                                "foot"sv, "coxa"sv,  "femur"sv, "tibia"sv, "wheel"sv, "caster"sv, "propeller"sv};

/// Limbs that part farther from the root than this many joints are an arm's fingers.
constexpr int kLongestTrunk = 3;

/// A part within this share of the robot's size from its lowest point stands on the ground.
constexpr double kLevel = 0.02;

/// Whether a word of it ends in a limb's name. Words end at anything but a letter, and before a capital that follows a
/// small letter.
bool namesLimb(const std::string& name) {
    std::string words = " ";
    for (std::size_t i = 0; i < name.size(); ++i) {
        const auto letter = static_cast<unsigned char>(name[i]);
        if (i > 0 && std::isupper(letter) != 0 && std::islower(static_cast<unsigned char>(name[i - 1])) != 0)
            words += ' ';
        words += std::isalpha(letter) != 0 ? name[i] : ' ';
    }
    words = lowerCase(words) + ' ';
    return std::ranges::any_of(
        kLimbWords, [&](std::string_view word) { return words.find(std::string(word) + ' ') != std::string::npos; });
}

/// Whether two of the parts are on different limbs of the trunk.
bool formLimbs(const Assembly& assembly, std::span<const int> parts) {
    for (const int a : parts) {
        for (const int b : parts) {
            const int fork = assembly.fork(a, b);
            if (fork < 0 || fork == a || fork == b) continue;
            int trunk = 0;
            for (int part = fork; assembly.parts()[part].parent >= 0; part = assembly.parts()[part].parent) ++trunk;
            if (trunk <= kLongestTrunk) return true;
        }
    }
    return false;
}

bool hasNamedLimbs(const Assembly& assembly, const Description& description) {
    std::vector<int> named;
    for (int i = 0; i < assembly.size(); ++i) {
        const Link& link = assembly.head(i);
        if (link.joints.empty()) continue;
        const bool byLink = std::ranges::any_of(assembly.parts()[i].links,
                                                [&](int each) { return namesLimb(description.links[each].name); });
        if (byLink || namesLimb(description.joints[link.joints[0]].name)) named.push_back(i);
    }
    return formLimbs(assembly, named);
}

bool standsOnLimbs(const Assembly& assembly, const Description& description) {
    std::vector<double> positions;
    positions.reserve(description.joints.size());
    for (const LinkJoint& joint : description.joints) {
        positions.push_back(std::clamp(joint.reference, joint.drive.limits.low, joint.drive.limits.high));
    }
    std::vector<int> lowest = lowestParts(assembly, assembly.poses(positions));
    const bool baseIsDown = std::ranges::count(lowest, 0) > 0 && assembly.parts()[0].outline;
    std::erase_if(lowest, [&](int part) {
        const std::vector<int>& joints = assembly.head(part).joints;
        if (joints.empty()) return true;
        const LinkJoint& joint = description.joints[joints.back()];
        const bool rolls = joint.continuous && assembly.isLeaf(part);
        const bool bends = joint.type != JointType::Slider && assembly.parts()[part].parent > 0;
        return !rolls && (baseIsDown || !bends);
    });
    return formLimbs(assembly, lowest);
}

}  // namespace

std::vector<int> lowestParts(const Assembly& assembly, std::span<const Pose> poses) {
    std::vector<Bounds> bounds;
    bounds.reserve(poses.size());
    for (int i = 0; i < assembly.size(); ++i) bounds.push_back(assembly.bounds(i, poses[i]));
    Bounds all = bounds.back();
    for (int i = 0; i < assembly.size(); ++i) {
        if (assembly.parts()[i].outline) all = merged(all, bounds[i]);
    }
    std::vector<int> lowest;
    for (int i = 0; i < assembly.size(); ++i) {
        if (bounds[i].low.z <= all.low.z + kLevel * norm(all.high - all.low)) lowest.push_back(i);
    }
    return lowest;
}

bool suggestsFloatingBase(const Assembly& assembly, Description& description) {
    const Part& base = assembly.parts()[0];
    const Link& root = description.links[0];
    const bool isGround =
        std::ranges::any_of(base.collisions, [](const Collision& each) { return !each.shape.isSolid(); });
    if (isGround || std::ranges::none_of(assembly.parts(), &Part::collides)) return false;
    if (root.mass && root.mass->mass == 0 && !(root.collisions.empty() && root.visuals.empty())) {
        description.notes.doubtful(root.place,
                                   "the root link has a shape and a mass of 0, which is read as a fixed base, "
                                   "as in Bullet. `--base floating` frees it");
        return false;
    }
    if (description.joints.empty()) return base.mass.mass > 0;
    return hasNamedLimbs(assembly, description) || standsOnLimbs(assembly, description);
}

}  // namespace jostle::robot
