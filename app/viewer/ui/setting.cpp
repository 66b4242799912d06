#include "app/viewer/ui/setting.h"

#include <fmt/format.h>

namespace jostle::app {
namespace {

/// Each is as wide as its word needs.
std::optional<double> drawWords(const Frame& frame, const Setting& setting, Rect row, double value, ImU32 accent) {
    drawBox(row, kControl, px(6));
    float spare = row.width;
    for (const std::string_view word : setting.choices) spare -= textWidth(word, kStrong);
    spare /= static_cast<float>(setting.choices.size());
    std::optional<double> clicked;
    for (int i = 0; i < std::ssize(setting.choices); ++i) {
        const std::string_view word = setting.choices[i];
        const float width = i + 1 < std::ssize(setting.choices) ? textWidth(word, kStrong) + spare : row.width;
        const Rect box = frame.anchor(fmt::format("{} {}", setting.key, word), row.cutLeft(width));
        if (choice(word, box, i == value, accent) && i != value) clicked = i;
        if (i + 1 < std::ssize(setting.choices)) tooltip(setting.help, setting.note);
    }
    return clicked;
}

}  // namespace

std::optional<double> drawSetting(const Frame& frame, const Setting& setting, double value, double initial,
                                  ImU32 accent) {
    ImGui::PushID(static_cast<int>(idOf(setting.key)));
    Rect row = reserve(0, px(kSettingHeight));
    const Rect label = row.cutLeft(px(setting.choices.empty() ? 142 : 96)),
               reset = frame.anchor("reset " + setting.key, row.cutRight(px(22)));
    row.cutRight(px(3));
    clickable("label", label);
    tooltip(setting.help, setting.note);
    drawText(label, setting.label, value == initial ? kBody : kStrong, value == initial ? kDimText : kText);

    std::optional<double> changed;
    const Rect control = frame.anchor(setting.key, row);
    if (!setting.choices.empty()) {
        changed = drawWords(frame, setting, control, value, accent);
    } else if (setting.range) {
        changed = slider("value", control, value, *setting.range, setting.unit, accent);
    } else if (toggle("value", control, value != 0, accent)) {
        changed = 1 - value;
    }
    tooltip(setting.help, setting.note);
    const std::string_view word = setting.choices.empty() ? "" : setting.choices[static_cast<std::size_t>(initial)];
    if (resetButton(reset, value, initial, setting.unit, word)) changed = initial;
    ImGui::PopID();
    return changed;
}

bool editSetting(const Frame& frame, const Setting& setting, double& value, double initial, ImU32 accent) {
    const auto changed = drawSetting(frame, setting, value, initial, accent);
    value = changed.value_or(value);
    return changed.has_value();
}

bool drawSwitch(const Frame& frame, std::string_view label, std::string_view help, bool& on, bool initial,
                ImU32 accent) {
    const bool flipped =
        drawSetting(frame, {std::string(label), label, "", help, {}}, on ? 1 : 0, initial ? 1 : 0, accent).has_value();
    on = on != flipped;
    return flipped;
}

std::optional<std::size_t> drawChoices(const Frame& frame, std::string_view key, Rect row,
                                       std::span<const Option> options, std::size_t chosen) {
    drawBox(row, kControl, px(6));
    ImGui::PushID(static_cast<int>(idOf(key)));
    std::optional<std::size_t> clicked;
    for (std::size_t i = 0; i < options.size(); ++i) {
        const Rect box = frame.anchor(fmt::format("{} {}", key, options[i].label),
                                      row.cutLeft(row.width / static_cast<float>(options.size() - i)));
        if (choice(options[i].label, box, i == chosen) && i != chosen) clicked = i;
        if (!options[i].help.empty()) tooltip(options[i].help);
    }
    ImGui::PopID();
    return clicked;
}

std::optional<std::size_t> drawOptions(const Frame& frame, std::string_view label, std::span<const Option> options,
                                       std::size_t chosen) {
    Rect row = reserve(0, px(kSettingHeight));
    const Rect choices = row.cutRight(px(170));
    drawText(row, label, kBody, kDimText);
    return drawChoices(frame, label, choices, options, chosen);
}

void drawStepper(const Frame& frame, Rect& row, std::string_view thing, int& index, int count) {
    const auto arrow = [&](std::string_view way, Icon icon, int places) {
        const std::string id = fmt::format("{} {}", way, thing);
        if (iconButton(id, frame.anchor(id, row.cutRight(row.height)), icon)) index = (index + places + count) % count;
    };
    arrow("next", Icon::Right, 1);
    drawText(row.cutRight(px(62)), fmt::format("{} of {}", index + 1, count), kSmall, kDimText, 0.5F);
    arrow("previous", Icon::Left, -1);
}

}  // namespace jostle::app
