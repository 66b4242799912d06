#include "app/viewer/ui/slider.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "app/viewer/ui/format.h"

namespace jostle::app {
namespace {

/// Where a logarithmic slider starts.
double lowest(const Range& range) {
    if (range.min > 0) return range.min;
    return range.whole ? 0.5 : 1e-6 * range.max;
}

std::optional<double> parseNumber(std::string text) {
    std::erase(text, ' ');
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::string shownValue(double value, std::string_view unit) {
    return std::isinf(value) ? "none" : quantity(value, unit, true);
}

}  // namespace

double Range::positionOf(double value) const {
    if (!logarithmic) return std::clamp((value - min) / (max - min), 0.0, 1.0);
    const double low = lowest(*this);
    return std::log(std::clamp(value, low, max) / low) / std::log(max / low);
}

double Range::valueAt(double position) const {
    if (position <= 0) return endless < 0 ? endless : min;
    if (position >= 1) return endless > 0 ? endless : max;
    const double value =
        logarithmic ? lowest(*this) * std::pow(max / lowest(*this), position) : std::lerp(min, max, position);
    const double decade = std::floor(std::log10(logarithmic ? value : (max - min) / 10)) - 1;
    const double steps = whole ? 1 : std::pow(10.0, -decade);
    return std::clamp(std::round(value * steps) / steps, min, max);
}

std::optional<double> askForNumber(double value, const Range& range, std::string_view unit) {
    // Text that wraps would make the popup tall in its first frame, which is when it is placed.
    const std::string hint =
        range.open ? fmt::format("In {}", unit) : fmt::format("From {:.10g} to {:.10g} {}", range.min, range.max, unit);
    drawText(reserve(textWidth(hint, kSmall) + 1, px(14)), hint, kSmall, kDimText);
    std::string text = std::isinf(value) ? "" : fmt::format("{:.{}g}", value, range.whole ? 10 : 6);
    if (!ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(px(170));
    const bool entered =
        ImGui::InputText("##number", &text, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    const auto typed = entered ? parseNumber(text) : std::nullopt;
    const bool fits = typed && (range.open || (*typed >= range.min && *typed <= range.max));
    if (fits || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    return fits ? typed : std::nullopt;
}

std::optional<double> slider(std::string_view id, const Rect& box, double value, const Range& range,
                             std::string_view unit, ImU32 accent) {
    const ImGuiIO& io = ImGui::GetIO();
    const std::string popup = fmt::format("{} as a number", id);
    std::optional<double> changed;
    if (ImGui::BeginPopup(popup.c_str())) {
        changed = askForNumber(value, range, unit);
        ImGui::EndPopup();
    }

    const bool clicked = clickable(id, box);
    if ((clicked && io.KeyCtrl) || ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup(popup.c_str());
    if ((ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && !io.KeyCtrl && ImGui::IsMousePosValid()) {
        changed = range.valueAt((io.MousePos.x - box.x) / box.width);
    }

    const double shown = changed.value_or(value);
    const auto across = [&](double at) {
        return box.x + std::round(static_cast<float>(range.positionOf(at)) * box.width);
    };
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    drawBox(box, lit ? kHovered : kControl, px(5));
    ImGui::GetWindowDrawList()->PushClipRect({across(std::min(shown, 0.0)), box.y},
                                             {across(std::max(shown, 0.0)), box.bottom()}, true);
    if (!std::isinf(shown)) drawBox(box, withAlpha(accent, lit ? 105 : 72), px(5));
    ImGui::GetWindowDrawList()->PopClipRect();
    drawText(box, shownValue(shown, unit), {14, false}, std::isinf(shown) ? kDimText : kText, 0.5F);
    return changed != value && !(range.onRelease && ImGui::IsItemActive()) ? changed : std::nullopt;
}

void markSlider(const Rect& box, const Range& range, double value) {
    const float x = box.x + std::round(static_cast<float>(range.positionOf(value)) * (box.width - px(2)));
    drawBox({x, box.bottom() - px(4), px(2), px(4)}, kText, 0);
}

bool resetButton(const Rect& box, double value, double initial, std::string_view unit) {
    if (value == initial) {
        drawIcon(Icon::Restart, box, kHovered);
        return false;
    }
    const bool clicked = iconButton("reset", box, Icon::Restart, 0);
    tooltip("Reset to " + shownValue(initial, unit));
    return clicked;
}

}  // namespace jostle::app
