#include "app/viewer/ui/overlay_legend.h"

#include <fmt/format.h>

#include <numbers>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/crowd_panel.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/hud.h"
#include "render/chain_overlay.h"
#include "render/heat.h"

namespace jostle::app {
namespace {

using render::Glyph;
using render::Paint;

constexpr float kRowHeight = 24, kRowGap = 3, kPadding = 10;
constexpr float kLowView = 400;  ///< In a view lower than this, the legend folds to one row.

/// A sample of what is drawn, and its meaning. It may lack either.
struct Entry {
    std::string label;
    float width = 0;  ///< Of the sample.
    std::function<void(const Rect&)> sample{};
    ImU32 color = kText;

    [[nodiscard]] float sampleRoom() const { return width > 0 ? width + px(5) : 0; }
    [[nodiscard]] float room() const { return sampleRoom() + (label.empty() ? 0 : textWidth(label, kSmall) + px(9)); }
};

/// The entries of one overlay.
using Card = std::vector<Entry>;

Entry note(std::string text) { return {std::move(text), 0, {}, kDimText}; }

Entry line(std::string label, const Vec3f& color, float length = px(14), float thickness = px(3)) {
    return {std::move(label), length, [=](const Rect& box) {
                drawBox({box.x, box.y + std::round((box.height - thickness) / 2), box.width, thickness}, toColor(color),
                        1);
            }};
}

void drawGlyph(const Rect& box, const render::Badge& badge) {
    constexpr float kQuarter = std::numbers::pi_v<float> / 2;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 color = toColor(badge.color);
    const float x = box.x + box.width / 2, y = box.y + box.height / 2, r = 0.42F * box.width;
    switch (badge.glyph) {
        case Glyph::Disc: list.AddCircleFilled({x, y}, r, color); break;
        case Glyph::Triangle:
            list.AddTriangleFilled({x, y - r}, {x + 1.1F * r, y + r}, {x - 1.1F * r, y + r}, color);
            break;
        case Glyph::Square: list.AddRectFilled({x - r, y - r}, {x + r, y + r}, color); break;
        case Glyph::Diamond: list.AddNgonFilled({x, y}, 1.25F * r, color, 4); break;
        case Glyph::Ring: list.AddCircle({x, y}, r, color, 0, px(1.4F)); break;
        case Glyph::Cross:
            for (const float slant : {-r, r}) list.AddLine({x - r, y - slant}, {x + r, y + slant}, color, px(2.4F));
            break;
        case Glyph::Quartered:
            list.AddCircle({x, y}, 1.2F * r, color);
            for (const float start : {kQuarter, 3 * kQuarter}) {
                list.PathLineTo({x, y});
                list.PathArcTo({x, y}, 1.2F * r, start, start + kQuarter);
                list.PathFillConvex(color);
            }
            break;
    }
}

Entry glyph(std::string label, const render::Badge& badge) {
    return {std::move(label), px(10), [=](const Rect& box) { drawGlyph(box, badge); }};
}

Card frameCard() {
    return {line("normal", render::kNormalColor), line("tangent 1", render::kTangent1Color),
            line("tangent 2", render::kTangent2Color)};
}

Card coneCard() {
    return {glyph("sticks", render::stateBadge(ContactState::Stick)),
            glyph("at the friction limit", render::stateBadge(ContactState::Slip)),
            glyph("not converged", render::stateBadge(ContactState::Unconverged)),
            glyph("open", render::stateBadge(ContactState::Open))};
}

Card chainCard(const Legend& legend) {
    Card card{note("Load")};
    for (const double share : {0.5, 1.0, 2.0}) {
        card.push_back(line((share == 2 ? "≥ " : "") + quantity(share * legend.chainForce, "N", true),
                            render::linkColor(share), px(14), px(static_cast<float>(4 * share))));
    }
    if (legend.weakestLink > 0) card.push_back(note("not drawn under " + quantity(legend.weakestLink, "N", true, 2)));
    return card;
}

Card groupCard(std::string text) {
    Card card;
    for (int group = 0; group < 4; ++group) card.push_back(glyph("", render::groupBadge(group)));
    card.back().label = std::move(text);
    return card;
}

/// The values stand between the halves of the bar, so that it fits one row.
Card heatCard(const Frame& frame, const Legend& legend) {
    const Paint paint = frame.ui.overlays.paint;
    const render::HeatScale& scale = render::heatScale(paint);
    const char* speed = paint == Paint::Residual ? "Residual" : "Velocity error";
    Card card{note(paint == Paint::Penetration ? "Penetration" : speed),
              {"≤ " + quantity(scale.low, scale.unit, true)}};
    for (const double from : {0.0, 0.5}) {
        const double top = scale.low * std::pow(scale.high / scale.low, from + 0.5);
        card.push_back({(from > 0 ? "≥ " : "") + quantity(top, scale.unit, true), px(52), [=](const Rect& box) {
                            for (Rect rest = box; rest.width > 0;) {
                                const ImU32 color =
                                    toColor(render::heatColor(from + 0.5 * (1 - rest.width / box.width)));
                                drawBox({rest.cutLeft(1).x, box.y + px(7), 1, px(10)}, color, 0);
                            }
                        }});
    }
    for (std::size_t i = 0; i < legend.hottest.size(); ++i) {
        const std::string where = legend.hottest.size() > 1 ? fmt::format(" in {}", branchLetter(i)) : "";
        card.push_back(
            note(fmt::format("{}{}{}", i == 0 ? "worst " : "", quantity(legend.hottest[i], scale.unit), where)));
    }
    return card;
}

/// Empty where the colours say it all.
std::string remarkOnCheck(const Frame& frame) {
    const FrameCheck* check = frame.snapshot.check.get();
    if (!frame.settings.paused) return "Pause to check a frame against the exact solver";
    if (check == nullptr || check->running()) return "Solving this frame exactly… Esc cancels";
    if (!check->failure.empty()) return check->failure;
    if (std::ranges::all_of(check->branches, &exact::StepCheck::converged)) return {};
    return "The exact solver gave up at " +
           quantity(std::ranges::max(check->branches, {}, &exact::StepCheck::residual).residual, "m/s");
}

Card ghostCard(const Frame& frame, const Legend& legend) {
    const std::size_t branch = *legend.ghost;
    const ImVec4 tint = ImGui::ColorConvertU32ToFloat4(branchColor(frame.snapshot, branch));
    Card card{glyph(fmt::format("{} is the ghost", branchLetter(branch)), {{tint.x, tint.y, tint.z}, Glyph::Diamond})};
    if (!legend.stray) {
        card.push_back(note("no body has parted from its twin"));
    } else {
        const std::string& name = frame.snapshot.worlds[branch].model->info[legend.stray->body].name;
        card.push_back(note(fmt::format("farthest apart: {}, {}", elided(name, kSmall, px(130)),
                                        quantity(legend.stray->distance, "m"))));
    }
    return card;
}

void addContactCards(std::vector<Card>& cards, const UiState& ui, const Legend& legend) {
    const render::Overlays& overlays = ui.overlays;
    if (overlays.contacts || legend.spheres) cards.push_back(frameCard());
    if (overlays.forces || legend.spheres || std::holds_alternative<ContactKey>(ui.selection)) {
        cards.push_back(
            {line(quantity(legend.force, "N", true), render::kForceColor, std::max(legend.forceLength, 1.0F))});
    }
    if (legend.spheres) cards.push_back({line("contact point's trace", render::kTraceColor)});
    if (overlays.cones) cards.push_back(coneCard());
    if (overlays.clusters) cards.push_back(groupCard("one for each cluster"));
    if (legend.patches) cards.push_back({note("each patch as one; zoom in for its points")});
    if (legend.contactsLeftOut > 0) cards.push_back({note(count(legend.contactsLeftOut) + " far contacts left out")});
    if (overlays.chains) cards.push_back(chainCard(legend));
}

void addBodyCards(std::vector<Card>& cards, const Frame& frame, const Legend& legend) {
    const render::Overlays& overlays = frame.ui.overlays;
    if (overlays.paint == Paint::Islands) cards.push_back(groupCard("one for each island; grey is in none"));
    if (!legend.hottest.empty()) cards.push_back(heatCard(frame, legend));
    if (overlays.paint == Paint::Error && !remarkOnCheck(frame).empty()) cards.push_back({note(remarkOnCheck(frame))});
    if (overlays.centres) {
        cards.push_back({glyph("centre of mass", {render::kNormalColor, Glyph::Quartered})});
        if (!frame.world().model->robots.empty())
            cards.back().push_back(glyph("a robot's", {render::kForceColor, Glyph::Quartered}));
    }
    if (overlays.jointFrames) {
        cards.push_back(frame.world().model->joints.empty()
                            ? Card{note("There are no joints")}
                            : Card{note("Joints"), line("x, the axis", render::kTangent1Color),
                                   line("y", render::kTangent2Color), line("z", render::kNormalColor)});
    }
    if (overlays.trails) {
        cards.push_back({{"Trails of the last " + quantity(render::Wakes::kLength, "s", true)}});
        if (legend.trailsLeftOut > 0)
            cards.back().push_back(note(count(legend.trailsLeftOut) + " shorter ones left out"));
    }
    if (overlays.section.on) cards.push_back({note("Ctrl-wheel moves the section")});
    if (overlays.selectedOnly && std::holds_alternative<std::monostate>(frame.ui.selection)) {
        cards.push_back({note("Select a body or a contact to see it alone")});
    }
}

/// Entries of one card, and their width.
using Part = std::pair<std::span<const Entry>, float>;

/// Breaks each card that is wider than `width`.
std::vector<Part> fitted(std::span<const Card> cards, float width) {
    std::vector<Part> parts;
    for (const Card& card : cards) {
        for (auto first = card.begin(); first != card.end();) {
            float room = px(kPadding) + first->room();
            auto last = std::next(first);
            while (last != card.end() && room + last->room() <= width) room += (last++)->room();
            parts.emplace_back(std::span(std::exchange(first, last), last), std::min(room, width));
        }
    }
    return parts;
}

void drawCard(std::span<const Entry> entries, Rect box) {
    drawBox(box, kCard, px(6));
    box.cutLeft(px(kPadding));
    for (const Entry& entry : entries) {
        Rect cell = box.cutLeft(std::min(entry.room(), box.width));
        if (entry.sample) entry.sample({cell.x, cell.y, entry.width, cell.height});
        cell.cutLeft(entry.sampleRoom());
        drawText(cell, entry.label, kSmall, entry.color);
    }
}

/// As many as fit the row, and a count of the rest.
void drawFolded(const Frame& frame, std::span<const Part> parts, Rect row) {
    const auto restAfter = [&](std::size_t shown) { return note(fmt::format("{} more…", parts.size() - shown)); };
    const float kept = px(kPadding + kRowGap) + restAfter(0).room();
    std::size_t shown = 0;
    for (; shown < parts.size() && parts[shown].second + kept <= row.width; ++shown) {
        drawCard(parts[shown].first, frame.anchor(fmt::format("legend {}", shown), row.cutLeft(parts[shown].second)));
        row.cutLeft(px(kRowGap));
    }
    const Entry rest = restAfter(shown);
    drawCard({&rest, 1}, frame.anchor("more legend", row.cutLeft(px(kPadding) + rest.room())));
}

}  // namespace

void drawLegend(const Frame& frame, const Rect& view, const Legend& legend) {
    const float step = px(kRowHeight + kRowGap);
    Rect bottom{view.x + px(kViewMargin), view.bottom() - px(kViewMargin + kChipHeight + 2) - step,
                view.width - 2 * px(kViewMargin), px(kRowHeight)};
    drawCrowdLegend(frame, {bottom.x, bottom.y - px(2), bottom.width, px(26)});
    if (frame.anchors.contains("crowd legend")) bottom.y -= step + px(2);

    std::vector<Card> cards;
    if (legend.ghost) cards.push_back(ghostCard(frame, legend));
    addContactCards(cards, frame.ui, legend);
    addBodyCards(cards, frame, legend);

    // Rows are filled from the top, and the last then lies at the bottom.
    const auto parts = fitted(cards, bottom.width);
    std::vector<Rect> boxes;
    Rect row = bottom;
    for (const auto& [entries, width] : parts) {
        if (width > row.width) row = {bottom.x, row.y + step, bottom.width, bottom.height};
        boxes.push_back(row.cutLeft(width));
        row.cutLeft(px(kRowGap));
    }
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const bool pointedAt =
        mouse.x >= bottom.x && mouse.x < bottom.right() && mouse.y >= bottom.y && mouse.y < bottom.bottom();
    if (row.y > bottom.y && view.height < px(kLowView) && !pointedAt) return drawFolded(frame, parts, bottom);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        boxes[i].y -= row.y - bottom.y;
        drawCard(parts[i].first, frame.anchor(fmt::format("legend {}", i), boxes[i]));
    }
}

}  // namespace jostle::app
