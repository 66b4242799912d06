#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/inspector.h"
#include "render/palette.h"

namespace jostle::app {
namespace {

using ContactRef = const ContactRecord&;

/// Rows for one contact. A branch that has no such contact shows a dash.
class ContactTable {
public:
    ContactTable(const Snapshot& snapshot, const ContactKey& key) : table_(snapshot), key_(key) {}

    void row(std::string_view label, const std::function<std::string(WorldRef, ContactRef)>& cell) const {
        table_.row(label, [&](WorldRef world) {
            const ContactRecord* contact = contactAt(world.contacts, key_);
            return contact == nullptr ? "–" : cell(world, *contact);
        });
    }

    void figure(std::string_view label, std::string_view unit, ContactFigure which) const {
        table_.number(label, unit, [&](WorldRef world) { return figureOf(sampleOf(world, key_), which); });
    }

private:
    Table table_;
    ContactKey key_;
};

/// Links to its two bodies, and arrows that go round the pair's points.
void drawNeighbours(const Frame& frame, const ContactKey& key) {
    std::vector<int> points{key.point};
    for (WorldRef world : frame.snapshot.worlds) {
        for (ContactRef contact : pointsOf(world.contacts, key.a, key.b)) points.push_back(contact.point);
    }
    std::ranges::sort(points);
    points.erase(std::ranges::unique(points).begin(), points.end());
    const auto place = std::ranges::find(points, key.point) - points.begin(), total = std::ssize(points);

    Rect row = reserve(0, px(22));
    const auto arrow = [&](const char* id, Icon icon, std::ptrdiff_t step) {
        if (iconButton(id, frame.anchor(id, row.cutRight(row.height)), icon, 0))
            frame.ui.select(ContactKey{key.a, key.b, points[(place + step + total) % total]});
        tooltip("Another point of this pair");
    };
    if (total > 1) {
        arrow("next point", Icon::Right, 1);
        const std::string text = fmt::format("{} of {}", place + 1, total);
        drawText(row.cutRight(textWidth(text, kSmall) + px(4)), text, kSmall, kDimText, 0.5F);
        arrow("previous point", Icon::Left, -1);
    }
    drawBodyLinks(frame, row, key.a, key.b);
}

std::string impulseText(WorldRef world, double force) { return quantity(force * world.model->dt, "N") + "·s"; }

void drawFigures(const Frame& frame, const ContactKey& key) {
    const ContactTable table(frame.snapshot, key);
    table.figure("Gap", "m", ContactFigure::Gap);
    tooltip("As the step began. It is negative in overlap.");
    table.figure("Normal force", "N", ContactFigure::NormalForce);
    tooltip("The mean over the step, without bounces.");
    table.figure("Friction force", "N", ContactFigure::FrictionForce);
    table.row("|ft| / (µ fn)", [&](WorldRef w, ContactRef) {
        return quantity(100 * figureOf(sampleOf(w, key), ContactFigure::FrictionUsed), "%");
    });
    tooltip("The share of its friction that it uses.",
            "The baseline bounds each tangent by itself, and so reaches 141 %.");
    table.figure("Slip speed", "m/s", ContactFigure::Slip);
    table.row("Predicted impulse", [](WorldRef w, ContactRef c) { return impulseText(w, norm(c.predicted)); });
    tooltip("The first guess, which the solve began from.");
    table.row("Solved impulse", [](WorldRef w, ContactRef c) { return impulseText(w, norm(c.force)); });
    table.figure("Residual", "m/s", ContactFigure::Residual);
    tooltip("The speed that one more sweep would still correct here.");
    table.row("Age", [](WorldRef, ContactRef c) { return counted(c.age, "step", "steps"); });
    tooltip("Earlier steps in a row in which it bore load.");
    table.row("Cluster, island",
              [](WorldRef w, ContactRef c) { return fmt::format("{}, {}", c.cluster, islandText(w, c.a, c.b)); });
}

void drawAxes(const Frame& frame, const ContactKey& key) {
    constexpr double kNegligible = 5e-5;
    for (std::size_t branch = 0; branch < frame.snapshot.worlds.size(); ++branch) {
        const ContactRecord* contact = contactAt(frame.snapshot.worlds[branch].contacts, key);
        if (contact == nullptr) continue;
        const bool alone = frame.snapshot.worlds.size() == 1;
        Rect columns = heading(alone ? "Frame" : branchName(frame.snapshot, branch) + "'s frame",
                               alone ? kDimText : branchColor(frame.snapshot, branch), px(140));
        for (const char* axis : {"z", "y", "x"})
            drawText(columns.cutRight(std::min(px(62), columns.width)), axis, kSmall, kFaintText, 1);
        drawTriple("Normal", toColor(render::kNormalColor), contact->normal, kNegligible);
        drawTriple("Tangent 1", toColor(render::kTangent1Color), contact->tangent1, kNegligible);
        drawTriple("Tangent 2", toColor(render::kTangent2Color), contact->tangent2, kNegligible);
    }
}

void drawParticulars(const Frame& frame, const ContactKey& key) {
    const ContactTable table(frame.snapshot, key);
    heading("Friction");
    table.row("Coefficient µ", [](WorldRef, ContactRef c) { return quantity(c.friction, "", true); });
    table.figure("Limit µ fn", "N", ContactFigure::FrictionLimit);
    table.row("Along tangent 1", [](WorldRef, ContactRef c) { return quantity(dot(c.force, c.tangent1), "N"); });
    table.row("Along tangent 2", [](WorldRef, ContactRef c) { return quantity(dot(c.force, c.tangent2), "N"); });
    const std::vector<BodyInfo>& info = frame.world().model->info;
    if (info[key.a].rod >= 0 || info[key.b].rod >= 0) heading("From the clamp");
    if (info[key.a].rod >= 0) table.row("On the first", [](WorldRef, ContactRef c) { return quantity(c.alongA, "m"); });
    if (info[key.b].rod >= 0)
        table.row("On the second", [](WorldRef, ContactRef c) { return quantity(c.alongB, "m"); });
    heading("In the world");
    for (int axis = 0; axis < 3; ++axis) {
        table.row(fmt::format("Position {}", "xyz"[axis]),
                  [&](WorldRef, ContactRef c) { return metres(c.position[axis]); });
    }
}

}  // namespace

void inspectContact(const Frame& frame, const ContactKey& key) {
    const Model& model = *frame.world().model;
    drawInspectorTitle(frame, fmt::format("{} → {} · {}", model.info[key.a].name, model.info[key.b].name, key.point));
    drawNeighbours(frame, key);
    drawVerdicts(frame, key);
    drawFigures(frame, key);

    using enum ContactFigure;
    const std::array charts{
        HistoryChart{"Friction", "N", 1e-6, {FrictionForce, "Friction force"}, {{FrictionLimit, "Its limit µ fn"}}},
        HistoryChart{"Normal", "N", 1e-6, {NormalForce, "Normal force"}, {{PredictedForce, "Predicted"}}},
        HistoryChart{"Slip", "m/s", 1e-6, {Slip, "Slip speed"}}, HistoryChart{"Gap", "m", 1e-7, {Gap, "Gap"}},
        HistoryChart{"Residual", "m/s", 1e-9, {Residual, "Residual"}, {}, true}};
    drawHistory(frame, key, charts);
    heading("Solve of its island");
    drawConvergence(frame, [&](WorldRef world) {
        return pointsOf(world.contacts, key.a, key.b).empty() ? -1 : world.solve.islandAt(key.a, key.b);
    });
    drawAxes(frame, key);
    drawParticulars(frame, key);
}

}  // namespace jostle::app
