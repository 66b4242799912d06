#include "app/viewer/ui/setting.h"

namespace jostle::app {

std::optional<double> drawSetting(const Frame& frame, const Setting& setting, double value, double initial,
                                  ImU32 accent) {
    ImGui::PushID(setting.key.c_str());
    Rect row = reserve(0, px(kSettingHeight));
    const Rect label = row.cutLeft(px(142)), reset = frame.anchor("reset " + setting.key, row.cutRight(px(22)));
    row.cutRight(px(3));
    clickable("label", label);
    tooltip(setting.help, setting.note);
    drawText(label, setting.label, value == initial ? kBody : kStrong, value == initial ? kDimText : kText);

    std::optional<double> changed;
    const Rect control = frame.anchor(setting.key, row);
    if (setting.range) {
        changed = slider("value", control, value, *setting.range, setting.unit, accent);
    } else if (toggle("value", control, value != 0, accent)) {
        changed = 1 - value;
    }
    tooltip(setting.help, setting.note);
    if (resetButton(reset, value, initial, setting.unit)) changed = initial;
    ImGui::PopID();
    return changed;
}

bool editSetting(const Frame& frame, const Setting& setting, double& value, double initial, ImU32 accent) {
    const auto changed = drawSetting(frame, setting, value, initial, accent);
    value = changed.value_or(value);
    return changed.has_value();
}

bool drawSwitch(const Frame& frame, std::string_view label, std::string_view help, bool& on, bool initial) {
    const bool flipped =
        drawSetting(frame, {std::string(label), label, "", help, {}}, on ? 1 : 0, initial ? 1 : 0).has_value();
    on = on != flipped;
    return flipped;
}

}  // namespace jostle::app
