#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/inspector.h"
#include "app/viewer/ui/message.h"
#include "engine/metrics/energy.h"
#include "engine/model/friction_limit.h"
#include "render/palette.h"

namespace jostle::app {
namespace {

struct Verdict {
    std::string state, reason;
    std::string advice;  ///< A sentence or two.
    ImU32 color = kDimText;
};

bool bounced(const FrameRecord& world, const ContactRecord& contact) {
    const auto opening = [&](std::span<const Twist> velocities) {
        return dot(contact.normal, relativeVelocity(world.before, velocities, contact.a, contact.b, contact.position));
    };
    const Model& model = *world.model;
    if (contact.onRod() ||
        model.surfaceOf(model.bodies[contact.a].material, model.bodies[contact.b].material).restitution == 0)
        return false;
    return -opening(world.velocitiesBefore) * model.dt > std::max(contact.gap, 0.0) && opening(world.velocities) > 0;
}

Verdict onOpen(const FrameRecord& world, const ContactRecord& contact) {
    if (bounced(world, contact)) return {"Open", "after a bounce", "A bounce's impulse is not counted in the forces."};
    if (contact.force != Vec3{})
        return {"Open", "as the step ends", "Its force is from earlier in the step, or is a trace left by Newton."};
    if (contact.gap > 0)
        return {"Open", quantity(contact.gap, "m") + " apart",
                "The solver only keeps it from closing further than that."};
    return {"Open", "and bears no load", "It touches, but nothing presses it."};
}

Verdict onStick(const FrameRecord& world, const ContactRecord& contact) {
    if (isAsleep(world, contact.a) || isAsleep(world, contact.b))
        return {"Sticks", "asleep", "These are the forces with which it fell asleep."};
    double used = figureOf(sampleOf(world, keyOf(contact)), ContactFigure::FrictionUsed);
    if (!std::isfinite(used)) return {"At rest", "without friction", "Any push across the normal would move it."};
    const FrictionLimit shape = FrictionLimit::of(world.params);
    if (used > 1.01 && shape.box) {
        return {"Sticks", "outside the cone", "The square limit holds more than Coulomb's law allows."};
    }
    if (!shape.round() && !shape.box) {
        used = shape.usedBy(dot(contact.force, contact.tangent1), dot(contact.force, contact.tangent2)) /
               (contact.friction * dot(contact.force, contact.normal));
    }
    if (used > 0.99)
        return {"Sticks", "with none to spare",
                "All its friction is in use. It holds while the body's other contacts do."};
    return {"Sticks", fmt::format("with {:.0f} % to spare", 100 * (1 - used)),
            "The force is inside the friction limit."};
}

/// `contact` is null if the frame has none.
Verdict verdictOn(const FrameRecord& world, const ContactRecord* contact) {
    if (contact == nullptr)
        return {"Absent", "in this frame", "The bodies do not meet at this point now. Its history is below."};
    const int place = world.solve.islandAt(contact->a, contact->b);
    const IslandReport island = place < 0 ? IslandReport{} : world.solve.islands[place];
    Verdict verdict;
    switch (contact->state) {
        case ContactState::Open: verdict = onOpen(world, *contact); break;
        case ContactState::Stick: verdict = onStick(world, *contact); break;
        case ContactState::Slip:
            verdict = {"Slips", "at the friction limit",
                       island.capped
                           ? "But its island stopped at the iteration cap, so the normal force may be wrong."
                           : "More iterations will not hold it. It needs more friction or more normal force."};
            break;
        case ContactState::Unconverged:
            verdict = {
                "Slips", "(not converged)",
                fmt::format("This is the solver's error: it stopped at a residual of {}. Try more sweeps or substeps.",
                            quantity(std::max(island.residual, contact->residual), "m/s"))};
            break;
    }
    verdict.color = stateColor(contact->state);
    return verdict;
}

/// An arrow from the middle, or a dot if it is too short for a head.
void drawArrow(ImVec2 from, ImVec2 to, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float length = std::hypot(to.x - from.x, to.y - from.y), head = px(7);
    if (length < head) {
        list.AddCircleFilled(to, px(3), color);
        return;
    }
    const ImVec2 along{head * (to.x - from.x) / length, head * (to.y - from.y) / length};
    const ImVec2 base{to.x - along.x, to.y - along.y};
    list.AddLine({from.x - 0.5F, from.y - 0.5F}, {base.x - 0.5F, base.y - 0.5F}, color, px(2));
    list.AddTriangleFilled(to, {base.x - along.y / 2, base.y + along.x / 2},
                           {base.x + along.y / 2, base.y - along.x / 2}, color);
}

/// The friction limit from above: the circle is mu fn, with tangent 1 to the right and tangent 2 up.
void drawDisc(const Rect& box, WorldRef world, const ContactRecord* contact, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 middle{box.x + box.width / 2, box.y + box.height / 2};
    const float radius = box.height / 2 - px(7);
    const auto at = [&](double x, double y) {
        return ImVec2{middle.x + radius * static_cast<float>(x), middle.y - radius * static_cast<float>(y)};
    };
    const bool loaded = contact != nullptr && contact->state != ContactState::Open;
    const FrictionLimit shape = FrictionLimit::of(world.params);
    if (!shape.round()) list.AddCircle(middle, radius, kFaintText);
    const FrictionLimit drawn = shape.round() ? FrictionLimit{64} : shape;
    std::vector<ImVec2> rim;
    for (int i = drawn.corners; i > 0; --i) rim.push_back(at(drawn.corner(i)[0], drawn.corner(i)[1]));
    if (loaded) list.AddConvexPolyFilled(rim.data(), drawn.corners, withAlpha(color, 40));
    list.AddPolyline(rim.data(), drawn.corners, loaded ? color : kChosen, ImDrawFlags_Closed, px(1.4F));
    if (contact == nullptr) return;
    list.AddLine(middle, at(1.2, 0), withAlpha(toColor(render::kTangent1Color), 170));
    list.AddLine(middle, at(0, 1.2), withAlpha(toColor(render::kTangent2Color), 170));
    if (!loaded) return;

    const auto across = [&](const Vec3& v, double scale) {
        return at(std::clamp(dot(v, contact->tangent1) / scale, -1.2, 1.2),
                  std::clamp(dot(v, contact->tangent2) / scale, -1.2, 1.2));
    };
    if (const Vec3 slip = cast<double>(contact->slip); contact->state != ContactState::Stick && slip != Vec3{}) {
        constexpr int kDots = 6;
        for (int i = 1; i <= kDots; ++i)
            list.AddCircleFilled(across(1.15 * i / kDots * slip, norm(slip)), px(1.3F), kText);
    }
    const double limit = contact->friction * dot(contact->force, contact->normal);
    if (!(limit > 0)) return;
    if (contact->predicted != Vec3f{}) list.AddCircle(across(cast<double>(contact->predicted), limit), px(4), kDimText);
    drawArrow(middle, across(contact->force, limit), toColor(render::kForceColor));
}

void drawWrapped(Rect area, std::string_view text, Font font, ImU32 color) {
    const auto fits = [&](std::string_view line) { return textWidth(line, font) <= area.width; };
    for (const std::string_view line : wrapped(text, fits)) {
        if (area.height >= px(font.size)) drawText(area.cutTop(px(font.size + 1)), line, font, color);
    }
}

void drawCard(const Frame& frame, std::size_t branch, const ContactKey& key, Rect card) {
    WorldRef world = frame.snapshot.worlds[branch];
    const ContactRecord* contact = contactAt(world.contacts, key);
    const Verdict verdict = verdictOn(world, contact);
    drawBox(card, kControl, px(6));
    clickable(branchLetter(branch), frame.anchor(fmt::format("verdict {}", branchLetter(branch)), card));
    tooltip(verdict.advice,
            "The disc is the friction cone from above, and its rim is µ fn. The arrow is the friction force, the ring "
            "its prediction, and the dots the way that it slips. A square is the baseline's limit.");
    card = {card.x + px(4), card.y + px(4), card.width - px(8), card.height - px(8)};
    if (frame.snapshot.worlds.size() > 1) {
        drawText(card.cutBottom(px(16)), verdict.reason, kCell, verdict.color, 0.5F);
        drawDisc(card.cutLeft(card.height), world, contact, verdict.color);
        card.cutTop(card.height / 2 - px(19));
        drawText(card.cutTop(px(16)), capitalized(branchName(frame.snapshot, branch)), {13, true},
                 branchColor(frame.snapshot, branch), 0.5F);
        drawText(card.cutTop(px(20)), verdict.state, kStrong, verdict.color, 0.5F);
        return;
    }
    drawDisc(card.cutLeft(card.height), world, contact, verdict.color);
    card.cutLeft(px(6));
    card.cutTop(px(2));
    drawText(card.cutTop(px(20)), verdict.state + " " + verdict.reason, kStrong, verdict.color);
    drawWrapped(card, verdict.advice, kSmall, kDimText);
}

}  // namespace

void drawVerdicts(const Frame& frame, const ContactKey& key) {
    Rect area = reserve(0, px(100));
    area.cutTop(px(5));
    area.cutBottom(px(5));
    if (frame.snapshot.worlds.size() > 1) {
        drawCard(frame, 1, key, area.cutRight(area.width / 2 - px(2)));
        area.cutRight(px(4));
    }
    drawCard(frame, 0, key, area);
}

}  // namespace jostle::app
