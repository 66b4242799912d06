#include "app/viewer/ui/crowd_panel.h"

#include <fmt/format.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/table.h"
#include "engine/crowd/crowd.h"
#include "engine/crowd/setting_table.h"

namespace jostle::app {
namespace {

using render::CrowdColoring;

/// In the order of CrowdColoring.
constexpr std::array kColorings{Option{"Group", "People with one goal share a colour."},
                                Option{"Speed", "How fast each one walks."},
                                Option{"Compression", "The force with which other people and walls squeeze each one."}};

void drawLayouts(const Frame& frame) {
    std::vector<Option> layouts(kCrowdLayouts.size());
    std::ranges::transform(kCrowdLayouts, layouts.begin(),
                           [](const auto& layout) { return Option{layout.label, layout.help}; });
    CrowdSettings settings = *frame.settings.crowd;
    const auto chosen = static_cast<std::size_t>(settings.layout);
    const std::size_t above = layouts.size() / 2;
    for (const std::size_t first : {std::size_t{0}, above}) {
        const auto row = std::span(layouts).subspan(first, first == 0 ? above : layouts.size() - above);
        if (const auto clicked = drawChoices(frame, "layout", reserve(0, px(24)), row, chosen - first)) {
            settings.layout = static_cast<CrowdLayout>(first + *clicked);
            frame.send(LayOutCrowd{settings});
        }
    }
}

void drawSettings(const Frame& frame, bool live) {
    CrowdSettings settings = *frame.settings.crowd;
    for (const CrowdSettingInfo& info : crowdSettingTable()) {
        if (info.live != live || !info.appliesTo(settings.layout)) continue;
        const double value = info.get(settings);
        const Setting setting{fmt::format("crowd {}", info.key),
                              info.label,
                              info.unit == "1/m^2" ? "/m²" : info.unit,
                              info.help,
                              Range{.min = info.min,
                                    .max = info.max,
                                    .logarithmic = info.logarithmic || info.max - info.min > 1e4,
                                    .whole = info.isWhole(),
                                    .onRelease = !live},
                              fmt::format("--set crowd.{}={:g}\nRight-click to type a value", info.key, value)};
        const auto changed = drawSetting(frame, setting, value, info.get(*frame.snapshot.scene->initial.crowd));
        if (!changed) continue;
        info.set(settings, *changed);
        live ? frame.edit(SetCrowd{settings}) : frame.send(LayOutCrowd{settings});
    }
}

void drawReadings(const Frame& frame) {
    const Table table(frame.snapshot);
    table.header("NOW");
    for (const Plot plot : {Plot::Flow, Plot::Density, Plot::WalkingSpeed, Plot::Compression, Plot::PersonContacts}) {
        const Series& series = seriesOf(plot);
        table.number(series.label, series.unit,
                     [&](WorldRef w) { return series.read({.metrics = {}, .crowd = w.crowd.reading}); });
    }
}

int groupCount(const Crowd& crowd) {
    return crowd.people.empty() ? 0 : 1 + std::ranges::max(crowd.people, {}, &Person::group).group;
}

void drawGroups(Rect card, int groups) {
    for (int group = 0; group < groups; ++group) {
        Rect cell = card.cutLeft(px(30));
        drawBox({cell.x, cell.y + px(8), px(10), px(10)}, toColor(render::groupColor(group)), px(3));
        cell.cutLeft(px(14));
        drawText(cell, fmt::to_string(group + 1), kSmall, kText);
    }
}

void drawScale(Rect card, CrowdColoring coloring, const std::string& top) {
    drawText(card.cutLeft(px(12)), "0", kSmall, kText);
    drawText(card.cutRight(textWidth(top, kSmall) + px(6)), top, kSmall, kText, 1);
    for (const float width = card.width; !card.empty();) {
        const Rect strip = card.cutLeft(1);
        drawBox({strip.x, strip.y + px(8), 1, px(10)}, toColor(render::scaleColor(coloring, 1 - card.width / width)),
                0);
    }
}

}  // namespace

void drawCrowdPanel(const Frame& frame) {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(3));
    drawText(heading("Layout", kDimText, px(96)), "a change restarts", {12, false}, kFaintText, 1);
    drawLayouts(frame);
    drawSettings(frame, false);
    heading("While it runs");
    drawSettings(frame, true);
    heading("Colour by");
    render::Look& look = frame.ui.look;
    if (const auto coloring = drawChoices(frame, "colour", reserve(0, px(24)), kColorings,
                                          static_cast<std::size_t>(look.crowdColoring))) {
        look.crowdColoring = static_cast<CrowdColoring>(*coloring);
    }
    drawSwitch(frame, "Collision shapes", "Each person is really one upright capsule. M switches.",
               look.collisionShapes, false);
    drawReadings(frame);
    ImGui::PopStyleVar();
}

void drawPersonFigures(const Frame& frame, int person) {
    const Person& who = frame.world().model->crowd->people[person];
    const Table table(frame.snapshot);
    table.header(fmt::format("IN GROUP {}", who.group + 1));
    table.number("Walking speed", "m/s", [&](WorldRef w) {
        return std::hypot(w.velocities[who.body].linear.x, w.velocities[who.body].linear.y);
    });
    table.number("Compression", "N", [&](WorldRef w) { return w.crowd.walkers[person].compression; });
    table.number("Walked", "m", [&](WorldRef w) { return w.crowd.walkers[person].walked; });
    table.number("Lean", "rad", [&](WorldRef w) {
        const Vec3 spine = rotate(w.model->bodies[who.body].originPose(w.poses[who.body]).orientation, {0, 0, 1});
        return std::atan2(std::hypot(spine.x, spine.y), spine.z);
    });
    table.row("Pushed by", [&](WorldRef w) {
        const auto pushes = std::ranges::count_if(w.contacts, [&](const ContactRecord& contact) {
            return (contact.a == who.body || contact.b == who.body) && contact.force != Vec3{} &&
                   w.model->crowd->personOf(contact.a == who.body ? contact.b : contact.a) >= 0;
        });
        return counted(pushes, "person", "people");
    });
}

void drawCrowdLegend(const Frame& frame, Rect row) {
    const auto& crowd = frame.snapshot.scene->model->crowd;
    if (!crowd || frame.ui.overlays.any()) return;  // Under an overlay all are grey.
    const CrowdColoring coloring = frame.ui.look.crowdColoring;
    const int groups = coloring == CrowdColoring::Group ? groupCount(*crowd) : 0;
    if (coloring == CrowdColoring::Group && groups < 2) return;

    const std::string_view label = kColorings[static_cast<std::size_t>(coloring)].label;
    const float labelWidth = textWidth(label, kSmall) + px(10);
    const float width = labelWidth + 2 * px(10) + (groups > 0 ? px(30) * static_cast<float>(groups) - px(6) : px(190));
    Rect card = frame.anchor("crowd legend", row.cutRight(std::min(width, row.width)));
    drawBox(card, kCard, px(6));
    card = {card.x + px(10), card.y, card.width - 2 * px(10), card.height};
    drawText(card.cutLeft(labelWidth), label, kSmall, kDimText);
    if (groups > 0) {
        drawGroups(card, groups);
    } else {
        const bool speed = coloring == CrowdColoring::Speed;
        drawScale(
            card, coloring,
            "≥ " + (speed ? quantity(render::kTopSpeed, "m/s", true) : quantity(render::kTopCompression, "N", true)));
    }
}

}  // namespace jostle::app
