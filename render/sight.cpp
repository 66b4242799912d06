#include "render/sight.h"

#include <algorithm>
#include <array>

#include "engine/base/parallel.h"
#include "engine/crowd/crowd.h"
#include "render/pen.h"
#include "render/scenery.h"

namespace jostle::render {
namespace {

bool isAmong(BodyIndex body, std::span<const BodyIndex> bodies) {
    return std::ranges::find(bodies, body) != bodies.end();
}

/// Of a contact's bodies a static one is left out, as all else may rest on it too.
std::vector<BodyIndex> subjectsOf(const Model& model, std::span<const BodyIndex> selected) {
    std::vector<BodyIndex> subjects(selected.begin(), selected.end());
    if (selected.size() > 1) std::erase_if(subjects, [&](BodyIndex body) { return model.bodies[body].isStatic(); });
    return subjects;
}

void veilNeighbours(Sight& sight, const Model& model, std::span<const ContactRecord> contacts) {
    const auto link = [&](BodyIndex a, BodyIndex b) {
        if (a == kWorld || b == kWorld || (!isAmong(a, sight.subjects) && !isAmong(b, sight.subjects))) return;
        sight.presence[a] = sight.presence[b] = Presence::Veiled;
    };
    for (const ContactRecord& contact : contacts) link(contact.a, contact.b);
    for (const Joint& joint : model.joints) {
        if (!joint.removed) link(joint.a, joint.b);
    }
    // A joint of several axes is a chain through carriers.
    for (bool grew = true; std::exchange(grew, false);) {
        for (const Joint& joint : model.joints) {
            if (joint.removed || joint.a == kWorld || joint.b == kWorld) continue;
            for (const auto& [from, to] : {std::pair(joint.a, joint.b), std::pair(joint.b, joint.a)}) {
                if (!model.info[from].carrier || sight.presence[from] == Presence::Hidden) continue;
                grew = std::exchange(sight.presence[to], Presence::Veiled) == Presence::Hidden || grew;
            }
        }
    }
}

}  // namespace

bool Sight::shows(BodyIndex a, BodyIndex b, const Vec3& at) const {
    return !(section && section->heightOf(at) > 0) &&
           (subjects.empty() || isAmong(a, subjects) || isAmong(b, subjects));
}

Vec3 sectionNormal(const SectionChoice& choice, const Vec3& toEye) {
    // Upright, as a slanted cut through a stack is hard to read.
    const double bearing = std::atan2(toEye.y, toEye.x);
    const Vec3 axis = choice.axis == SectionAxis::Camera ? Vec3{std::cos(bearing), std::sin(bearing), 0}
                                                         : kIdentity.column[static_cast<int>(choice.axis)];
    return choice.flipped ? -axis : axis;
}

bool isGround(const Model& model, BodyIndex body) {
    return model.bodies[body].shape.type == ShapeType::Plane || (model.crowd && model.crowd->ground == body);
}

Sight sightFor(const Overlays& overlays, const Camera& camera, const Model& model,
               std::span<const ContactRecord> contacts, std::span<const BodyIndex> selected) {
    Sight sight;
    if (overlays.section.on) {
        sight.section = {overlays.section.point.value_or(camera.target),
                         sectionNormal(overlays.section, camera.axes().column[2])};
    }
    const std::vector<BodyIndex> subjects = subjectsOf(model, selected);
    const bool alone = overlays.selectedOnly && !subjects.empty();
    if (!alone && !overlays.xray) return sight;

    sight.presence.assign(model.bodies.size(), alone ? Presence::Hidden : Presence::Veiled);
    if (alone) {
        sight.subjects = subjects;
        veilNeighbours(sight, model, contacts);
    }
    // With both, the selection is all that could still hide its own contacts.
    for (const BodyIndex body : subjects)
        sight.presence[body] = alone && overlays.xray ? Presence::Veiled : Presence::Solid;
    forEach(sizeOf(model.bodies), kBodiesInTask, [&](BodyIndex i) {
        if (isGround(model, i)) sight.presence[i] = Presence::Solid;
    });
    return sight;
}

std::pair<Vec3, Vec3> extentOf(const Model& model, std::span<const Pose> poses) {
    const bool anyMoves = !std::ranges::all_of(model.bodies, &Body::isStatic);
    Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high = -low;
    for (BodyIndex i = 0; i < std::ssize(poses); ++i) {
        const Body& body = model.bodies[i];
        // A thrown body may be far away.
        if ((anyMoves && body.isStatic()) || isGround(model, i) || !model.info[i].shown() || model.info[i].thrown)
            continue;
        const Ball ball = boundingBall(body, poses[i]);
        for (int k = 0; k < 3; ++k) {
            low[k] = std::min(low[k], ball.centre[k] - ball.radius);
            high[k] = std::max(high[k], ball.centre[k] + ball.radius);
        }
    }
    return low.x < high.x ? std::pair(low, high) : std::pair(Vec3{-1, -1, -1}, Vec3{1, 1, 1});
}

void outlineSection(Picture& picture, float pixel) {
    if (!picture.section) return;
    const Section& section = *picture.section;
    const auto [low, high] = extentOf(*picture.model, picture.poses);
    const Vec3 half = 0.5 * (high - low);
    const Vec3 across =
        std::abs(section.normal.z) > 0.9999 ? Vec3{1, 0, 0} : normalized(cross({0, 0, 1}, section.normal));
    const auto spanning = [&](const Vec3& axis) {
        return (std::abs(axis.x) * half.x + std::abs(axis.y) * half.y + std::abs(axis.z) * half.z) * axis;
    };
    const Vec3 u = spanning(across), v = spanning(cross(section.normal, across));
    // Just on the side that is kept.
    const Vec3 middle = low + half - (section.heightOf(low + half) + 1e-4 * norm(half)) * section.normal;
    const std::array corners{middle - u - v, middle + u - v, middle + u + v, middle - u + v};
    constexpr int kDashes = 24;
    for (std::size_t side = 0; side < corners.size(); ++side) {
        const Vec3 step = (corners[(side + 1) % corners.size()] - corners[side]) / static_cast<double>(kDashes);
        for (int i = 0; i < kDashes; ++i) {
            const Vec3 from = corners[side] + static_cast<double>(i) * step;
            picture.strokes.push_back({from, from + 0.55 * step, {0.62F, 0.66F, 0.74F}, pixel, 0, true});
        }
    }
}

}  // namespace jostle::render
