#include "app/viewer/ui/widgets.h"

#include <imgui_internal.h>

#include <algorithm>
#include <string>
#include <vector>

#include "app/viewer/ui/format.h"

namespace jostle::app {
namespace {

ImVec2 middleOf(const Rect& box) { return {box.x + box.width / 2, box.y + box.height / 2}; }

/// A name may hold line ends and other control characters.
std::string onOneLine(std::string_view text) {
    std::string line(text);
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    return line;
}

}  // namespace

void beginPanel(const char* id, const Rect& rect, ImVec2 padding, bool scrolls) {
    ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                             ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                             ImGuiWindowFlags_NoNav;
    if (!scrolls) flags |= ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImGui::SetNextWindowPos({rect.x, rect.y});
    ImGui::SetNextWindowSize({rect.width, rect.height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::Begin(id, nullptr, flags);
    ImGui::PopStyleVar();
}

float textWidth(std::string_view text, Font font) {
    const ScopedFont scope(font);
    return ImGui::CalcTextSize(onOneLine(text).c_str()).x;
}

void drawText(const Rect& box, std::string_view text, Font font, ImU32 color, float align) {
    if (text.empty()) return;
    const float spare = box.width - textWidth(text, font);
    const ScopedFont scope(font);
    const ImVec2 corner{std::round(box.x + align * std::max(spare, 0.0F)),
                        std::round(box.y + (box.height - ImGui::GetFontSize()) / 2)};
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    // Without its end, ImGui would stop at "##".
    const std::string line = onOneLine(text);
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), corner,
                              {box.right() + 1, corner.y + 2 * ImGui::GetFontSize()}, box.right() + 1, line.data(),
                              line.data() + line.size(), nullptr);
    ImGui::PopStyleColor();
}

std::string elided(std::string_view name, Font font, float width) {
    if (textWidth(name, font) <= width) return std::string(name);
    std::vector<std::size_t> starts;  // Of its characters, in UTF-8.
    for (std::size_t at = 0; at <= name.size(); ++at) {
        if (at == name.size() || startsCharacter(name[at])) starts.push_back(at);
    }
    std::string best = "…";
    for (std::size_t kept = 1; kept + 1 < starts.size(); ++kept) {
        std::string longer = std::string(name.substr(0, starts[kept / 2])) + "…" +
                             std::string(name.substr(starts[starts.size() - 1 - (kept + 1) / 2]));
        if (textWidth(longer, font) > width) break;
        best = std::move(longer);
    }
    return best;
}

void drawName(const Rect& box, std::string_view name, Font font, ImU32 color) {
    drawText(box, elided(name, font, box.width), font, color);
}

void drawBar(const Rect& box, double share, ImU32 color) {
    drawBox(box, kControl, px(3));
    if (!std::isfinite(share)) return;
    drawBox({box.x, box.y, std::round(box.width * static_cast<float>(std::min(share, 1.0))), box.height},
            withAlpha(color, 110), px(3));
}

void drawBox(const Rect& box, ImU32 color, float rounding) {
    if (box.empty()) return;
    ImGui::GetWindowDrawList()->AddRectFilled({box.x, box.y}, {box.right(), box.bottom()}, color, rounding);
}

void drawIcon(Icon icon, const Rect& box, ImU32 color) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 middle = middleOf(box);
    const float size = 0.21F * box.height, line = std::max(0.27F * size, 1.3F);
    const auto at = [&](float x, float y) { return ImVec2{middle.x + x * size, middle.y + y * size}; };
    const auto bar = [&](float x) { draw.AddRectFilled(at(x - 0.2F, -1), at(x + 0.2F, 1), color, 1); };
    const auto arrow = [&](float base, float tip) {
        const float top = tip > base ? -1 : 1;  // Smooth edges need the corners to go clockwise.
        draw.AddTriangleFilled(at(base, top), at(tip, 0), at(base, -top), color);
    };
    switch (icon) {
        case Icon::Play: draw.AddTriangleFilled(at(-0.7F, -1.05F), at(1.05F, 0), at(-0.7F, 1.05F), color); break;
        case Icon::Pause:
            for (const float x : {-0.8F, 0.25F}) draw.AddRectFilled(at(x, -1), at(x + 0.55F, 1), color, 1);
            break;
        case Icon::Step:
        case Icon::StepBack: {
            const float way = icon == Icon::Step ? 1 : -1;
            bar(-0.8F * way);
            arrow(-0.3F * way, 1.1F * way);
            break;
        }
        case Icon::ToEnd:
        case Icon::ToStart: {
            const float way = icon == Icon::ToEnd ? 1 : -1;
            arrow(-1.3F * way, -0.2F * way);
            arrow(-0.2F * way, 0.9F * way);
            bar(1.1F * way);
            break;
        }
        case Icon::Plus: bar(0); [[fallthrough]];
        case Icon::Minus: draw.AddRectFilled(at(-1, -0.2F), at(1, 0.2F), color, 1); break;
        case Icon::Fork:
            for (const float y : {-0.8F, 0.8F}) {
                draw.AddBezierCubic(at(-1.3F, 0), at(0.1F, 0), at(-0.4F, y), at(0.9F, y), color, line);
                draw.AddCircleFilled(at(0.95F, y), 0.4F * size, color);
            }
            break;
        case Icon::Save:
            for (const ImVec2 point : {at(-1.1F, 0.3F), at(-1.1F, 1), at(1.1F, 1), at(1.1F, 0.3F)})
                draw.PathLineTo(point);
            draw.PathStroke(color, 0, line);
            draw.AddRectFilled(at(-0.17F, -1.2F), at(0.17F, -0.2F), color);
            draw.AddTriangleFilled(at(-0.65F, -0.3F), at(0.65F, -0.3F), at(0, 0.5F), color);
            break;
        case Icon::Restart:
            draw.PathArcTo(middle, size, -2.5F, 2.7F, 24);
            draw.PathStroke(color, 0, line);
            draw.AddTriangleFilled(at(-1.2F, -1.2F), at(-0.15F, -0.2F), at(-1.2F, -0.1F), color);
            break;
        case Icon::Close:
            for (const float y : {-0.8F, 0.8F}) draw.AddLine(at(-0.8F, y), at(0.8F, -y), color, line);
            break;
        case Icon::Help: drawText(box, "?", kTitle, color, 0.5F); break;
        case Icon::Chevron: draw.AddTriangleFilled(at(-0.8F, -0.3F), at(0.8F, -0.3F), at(0, 0.6F), color); break;
        case Icon::Left: draw.AddTriangleFilled(at(0.3F, -0.8F), at(0.3F, 0.8F), at(-0.6F, 0), color); break;
        case Icon::Right: draw.AddTriangleFilled(at(-0.3F, -0.8F), at(0.6F, 0), at(-0.3F, 0.8F), color); break;
        case Icon::Up:
            for (const ImVec2 point : {at(-0.9F, -0.1F), at(0, -1), at(0.9F, -0.1F)}) draw.PathLineTo(point);
            draw.PathStroke(color, 0, line);
            draw.AddRectFilled({middle.x - line / 2, middle.y - size}, {middle.x + line / 2, middle.y + 1.1F * size},
                               color);
            break;
        case Icon::Folder:
            draw.AddRectFilled(at(-1.3F, -1.05F), at(-0.05F, 0), color, 0.25F * size);
            draw.AddRectFilled(at(-1.3F, -0.65F), at(1.3F, 1.05F), color, 0.25F * size);
            break;
        case Icon::File:
            for (const ImVec2 point :
                 {at(-0.9F, -1.2F), at(0.2F, -1.2F), at(0.9F, -0.5F), at(0.9F, 1.2F), at(-0.9F, 1.2F)})
                draw.PathLineTo(point);
            draw.PathStroke(color, ImDrawFlags_Closed, 0.8F * line);
            break;
        case Icon::Tick:
            for (const ImVec2 point : {at(-1, 0.1F), at(-0.3F, 0.8F), at(1.1F, -0.8F)}) draw.PathLineTo(point);
            draw.PathStroke(color, 0, 1.4F * line);
            break;
        case Icon::Dot: draw.AddCircleFilled(middle, 0.5F * size, color); [[fallthrough]];
        case Icon::Ring: draw.AddCircle(middle, 1.1F * size, color, 0, line); break;
    }
}

Rect reserve(float width, float height) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Rect box{corner.x, corner.y, width > 0 ? width : ImGui::GetContentRegionAvail().x, height};
    ImGui::Dummy({box.width, box.height});
    return box;
}

ImGuiID idOf(std::string_view name) {
    return ImHashData(name.data(), name.size(), ImGui::GetCurrentWindow()->IDStack.back());
}

bool clickable(std::string_view id, const Rect& box) {
    const ImGuiID key = idOf(id);
    const ImRect area{box.x, box.y, box.right(), box.bottom()};
    return ImGui::ItemAdd(area, key) && ImGui::ButtonBehavior(area, key, nullptr, nullptr);
}

void paragraph(std::string_view text, Font font, ImU32 color) {
    const ScopedFont scope(font);
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", std::string(text).c_str());
    ImGui::PopStyleColor();
}

Rect heading(std::string_view text, ImU32 color, float room) {
    const std::string capitals = inCapitals(text);
    Rect row = reserve(0, px(kHeadingHeight));
    row.cutTop(px(8));
    const Rect free = row.cutRight(room);
    drawText(row.cutLeft(std::min(row.width, textWidth(capitals, kHeading) + px(8))), capitals, kHeading, color);
    drawBox({row.x, std::round(middleOf(row).y), row.width, 1}, kRule, 0);
    return free;
}

void tooltip(std::string_view text, std::string_view detail) {
    if (ImGui::IsItemActive() || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(px(320));
    paragraph(text, kBody, kText);
    if (!detail.empty()) paragraph(detail, kSmall, kDimText);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool button(std::string_view label, const Rect& box, bool enabled) {
    const bool clicked = clickable(label, box) && enabled;
    const ImU32 fill = ImGui::IsItemHovered() ? kChosen : kHovered;
    drawBox(box, enabled ? fill : kControl, px(6));
    drawText(box, label, {14, false}, enabled ? kText : withAlpha(kFaintText, 150), 0.5F);
    return clicked;
}

bool iconButton(std::string_view id, const Rect& box, Icon icon, ImU32 fill) {
    const bool clicked = clickable(id, box);
    drawBox(box, ImGui::IsItemHovered() ? kChosen : fill, px(6));
    drawIcon(icon, box, kText);
    return clicked;
}

bool choice(std::string_view label, const Rect& box, bool chosen, ImU32 accent, bool enabled) {
    const bool clicked = clickable(label, box) && enabled;
    if (chosen) {
        drawBox(box, accent == kText ? kChosen : accent, px(6));
    } else if (enabled && ImGui::IsItemHovered()) {
        drawBox(box, kHovered, px(6));
    }
    ImU32 color = enabled ? kDimText : withAlpha(kFaintText, 150);
    if (chosen) color = accent == kText ? kText : kPanel;
    drawText(box, label, chosen ? kStrong : kBody, color, 0.5F);
    return clicked;
}

bool toggle(std::string_view id, const Rect& box, bool on, ImU32 accent) {
    const bool clicked = clickable(id, box);
    const float radius = px(8);
    const Rect track{box.x, std::round(middleOf(box).y) - radius, px(30), 2 * radius};
    drawBox(track, on ? withAlpha(accent, 130) : kHovered, radius);
    ImGui::GetWindowDrawList()->AddCircleFilled({on ? track.right() - radius : track.x + radius, track.y + radius},
                                                radius - px(2), on || ImGui::IsItemHovered() ? kText : kFaintText);
    return clicked;
}

}  // namespace jostle::app
