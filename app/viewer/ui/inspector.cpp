#include "app/viewer/ui/inspector.h"

#include <fmt/format.h>

#include "app/viewer/ui/panels.h"
#include "render/palette.h"

namespace jostle::app {
namespace {

/// A body may be gone, or in a past frame not yet there.
bool exists(const Frame& frame, BodyIndex body) {
    return std::ranges::all_of(frame.snapshot.worlds, [&](WorldRef world) {
        return body >= 0 && body < std::ssize(world.poses) && !world.model->info[body].removed;
    });
}

void drawAbsent(const Frame& frame) {
    drawInspectorTitle(frame, "Not in this frame");
    paragraph("The selected body has been deleted, or is added later.", kSmall, kDimText);
}

}  // namespace

void drawInspectorTitle(const Frame& frame, std::string_view title) {
    Rect row = reserve(0, px(28));
    row.cutTop(px(4));
    if (!std::holds_alternative<std::monostate>(frame.ui.selection)) {
        if (iconButton("deselect", frame.anchor("deselect", row.cutRight(row.height)), Icon::Close, 0))
            frame.ui.select({});
        tooltip("Deselect", "Esc");
    }
    clickable("title", row);
    if (textWidth(title, kTitle) > row.width) tooltip(title);
    drawName(row, title, kTitle, kText);
}

void drawTriple(std::string_view label, ImU32 color, const Vec3& values, double negligible) {
    Rect box = reserve(0, px(kRowHeight));
    for (int axis = 3; axis-- > 0;) {
        const double value = std::abs(values[axis]) > negligible ? values[axis] : 0;
        drawText(box.cutRight(px(62)), fmt::format("{:.3g}", value), kSmall, kText, 1);
    }
    drawText(box, label, kCell, color);
}

void drawBodyLinks(const Frame& frame, Rect row, BodyIndex a, BodyIndex b) {
    const float most = row.width / 2 - px(4);
    for (const BodyIndex body : {a, b}) {
        if (body == kWorld) continue;
        const std::string& whole = frame.world().model->info[body].name;
        const std::string name = elided(whole, kCell, most - px(14));
        ImGui::PushID(body);
        const Rect box = frame.anchor(body == a ? "body a" : "body b", row.cutLeft(textWidth(name, kCell) + px(14)));
        if (button(name, box)) frame.ui.select(body);
        tooltip("Inspect " + whole,
                body == a ? "It gets the opposite of the forces shown." : "The forces shown act on it.");
        ImGui::PopID();
        row.cutLeft(px(4));
    }
}

bool isAsleep(const FrameRecord& world, BodyIndex body) {
    return body >= 0 && body < std::ssize(world.asleep) && world.asleep[body];
}

std::string islandText(const FrameRecord& world, BodyIndex a, BodyIndex b) {
    if (isAsleep(world, a) || isAsleep(world, b)) return "asleep";
    const int island = world.solve.islandAt(a, b);
    return island < 0 ? "none" : fmt::to_string(island);
}

void nameBranches(const Frame& frame) {
    if (frame.snapshot.worlds.size() > 1) Table(frame.snapshot).header();
}

ImU32 stateColor(ContactState state) { return toColor(render::stateBadge(state).color); }

void drawInspector(const Frame& frame) {
    const Selection selection = frame.ui.selection;  // A copy, as a click below may change it.
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 1);
    std::visit(Overloaded{[&](std::monostate) { inspectRun(frame); },
                          [&](BodyIndex body) { exists(frame, body) ? inspectBody(frame, body) : drawAbsent(frame); },
                          [&](const ContactKey& key) {
                              exists(frame, key.a) && exists(frame, key.b) ? inspectContact(frame, key)
                                                                           : drawAbsent(frame);
                          }},
               selection);
    ImGui::PopStyleVar();
}

}  // namespace jostle::app
