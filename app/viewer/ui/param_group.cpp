#include "app/viewer/ui/param_group.h"

#include <fmt/format.h>

#include "app/viewer/ui/setting.h"

namespace jostle::app {

void drawParams(const Frame& frame, ParamGroup group, ImU32 accent, bool sleep) {
    for (const ParamInfo& param : paramTable()) {
        if (param.group != group || isAboutSleep(param) != sleep) continue;
        const double value = param.get(frame.settings.params);
        Setting setting{std::string(param.key), param.label, param.unit, param.help, {}, {}, param.choices};
        if (param.isWord()) {
            setting.note = fmt::format("--set {}={}", param.key, param.wordFor(value));
        } else {
            setting.range = {param.min, param.max, param.logarithmic,
                             std::holds_alternative<int Params::*>(param.field)};
            setting.note = fmt::format("--set {}={:g}\nRight-click to type a value", param.key, value);
        }
        if (const auto changed =
                drawSetting(frame, setting, value, param.get(frame.snapshot.scene->initial.params), accent)) {
            frame.send(SetParam{&param, *changed});
        }
    }
}

}  // namespace jostle::app
