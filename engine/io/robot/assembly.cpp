#include "engine/io/robot/assembly.h"

#include <algorithm>
#include <stdexcept>

#include "engine/io/names.h"
#include "engine/io/robot/geometry.h"

namespace jostle::robot {
namespace {

Shape hullOf(const Visual& visual) {
    if (!visual.mesh) return visual.shape;
    std::vector<Vec3> points(visual.mesh->vertices.size());
    std::ranges::transform(visual.mesh->vertices, points.begin(), [](const Vec3f& p) { return cast<double>(p); });
    return thickHullOf(points);
}

bool attract(const Link& a, const Link& b) {
    return std::ranges::any_of(a.collisions, [&](const Collision& one) {
        return std::ranges::any_of(b.collisions, [&](const Collision& other) {
            return (one.type & other.affinity) != 0 || (other.type & one.affinity) != 0;
        });
    });
}

}  // namespace

std::optional<Shape> solidOf(std::span<const CompoundPart> solids) {
    if (solids.empty()) return std::nullopt;
    const auto& [position, orientation] = solids[0].pose;
    const bool isWhole = solids.size() == 1 && position == Vec3{} && orientation.v == Vec3{};
    return isWhole ? solids[0].shape : Shape::compoundOf(solids);
}

Pose afterJoint(const Pose& pose, const LinkJoint& joint, double position) {
    const Vec3 motion = (position - joint.reference) * joint.axis;
    if (joint.type == JointType::Slider) return pose * Pose{motion, {}};
    if (joint.type != JointType::Hinge) return pose;
    const Quat turn = normalized(fromRotationVector(motion));
    return pose * Pose{joint.anchor - rotate(turn, joint.anchor), turn};
}

Assembly::Assembly(const Description& description) : description_(description) {
    for (const Link& link : description.links) {
        const bool merges = link.parent >= 0 && link.joints.empty() && link.mount == Link::Mount::Joined;
        if (!merges) {
            const int parent = link.joints.empty() ? -1 : partOf_[link.parent];
            parts_.push_back({{}, parent, parent < 0 ? size() : parts_[parent].root});
        }
        const Pose pose = merges ? poseInPart_[link.parent] * link.pose : Pose{};
        const int place = merges ? partOf_[link.parent] : size() - 1;
        Part& part = parts_[place];
        part.links.push_back(static_cast<int>(partOf_.size()));
        partOf_.push_back(place);
        poseInPart_.push_back(pose);
        if (link.mass) part.mass = combined(part.mass, moved(*link.mass, pose));
        for (const Collision& collision : link.collisions)
            part.collisions.emplace_back(collision).pose = pose * collision.pose;
    }
    for (Part& part : parts_) {
        std::vector<CompoundPart> solids;
        for (const Collision& collision : part.collisions) {
            if (collision.shape.isSolid()) solids.push_back({collision.shape, collision.pose});
        }
        part.collides = !solids.empty();
        try {
            for (const int link : part.collides ? std::vector<int>{} : part.links) {
                for (const Visual& visual : description.links[link].visuals) {
                    if (visual.shape.isSolid()) solids.push_back({hullOf(visual), poseInPart_[link] * visual.pose});
                }
            }
            part.outline = solidOf(solids);
        } catch (const std::invalid_argument& cause) {
            const Link& link = description.links[part.links[0]];
            refuse(link.place, "the shapes of link " + inQuotes(link.name) + " make no solid: " + cause.what() +
                                   ". Check their sizes and scales.");
        }
    }
}

bool Assembly::isLeaf(int part) const { return std::ranges::count(parts_, part, &Part::parent) == 0; }

bool Assembly::isCarrier(int part) const {
    return parts_[part].parent >= 0 && parts_[part].mass.mass == 0 && !parts_[part].outline && !isLeaf(part);
}

int Assembly::fork(int a, int b) const {
    while (a != b && a >= 0 && b >= 0) {
        int& later = a > b ? a : b;
        later = parts_[later].parent;
    }
    return std::min(a, b);
}

int Assembly::mainRoot() const {
    std::vector<std::size_t> joints(parts_.size());
    for (int i = 0; i < size(); ++i) joints[parts_[i].root] += head(i).joints.size();
    return static_cast<int>(std::ranges::max_element(joints) - joints.begin());
}

bool Assembly::mayTouch(int a, int b) const {
    int above = parts_[std::max(a, b)].parent;
    while (above >= 0 && isCarrier(above)) above = parts_[above].parent;
    if (above == std::min(a, b)) return false;
    for (const int one : parts_[a].links) {
        for (const int other : parts_[b].links) {
            const LinkPair pair = std::minmax(one, other);
            if (description_.paired.contains(pair)) return true;
            if (attract(description_.links[one], description_.links[other]) && !description_.excluded.contains(pair))
                return true;
        }
    }
    return false;
}

Pose Assembly::restPose(int part, std::span<const Pose> poses) const {
    const Link& link = head(part);
    return link.parent < 0 ? link.pose : poses[partOf_[link.parent]] * poseInPart_[link.parent] * link.pose;
}

std::vector<Pose> Assembly::poses(std::span<const double> positions) const {
    std::vector<Pose> poses;
    for (int i = 0; i < size(); ++i) {
        Pose pose = restPose(i, poses);
        for (const int joint : head(i).joints) pose = afterJoint(pose, description_.joints[joint], positions[joint]);
        poses.push_back(pose);
    }
    return poses;
}

Bounds Assembly::bounds(int part, const Pose& pose) const {
    return parts_[part].outline ? boundsOf(*parts_[part].outline, pose) : Bounds{pose.position, pose.position};
}

}  // namespace jostle::robot
