// The Inspect tab's part in checking a frame against the exact solver.
#include <fmt/format.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/inspector.h"

namespace jostle::app {
namespace {

void drawFindings(const Frame& frame, const FrameCheck& check) {
    const auto checkOf = [&](WorldRef world) -> const exact::StepCheck& {
        return check.branches[&world - frame.snapshot.worlds.data()];
    };
    const Table table(frame.snapshot);
    table.number("Largest error", "m/s", [&](WorldRef w) { return checkOf(w).largest(); });
    tooltip(fmt::format("How far a body's velocity after step {} is from the exact solver's.", count(check.step)),
            "Spin counts at the body's radius of gyration.");
    const auto worstName = [&](WorldRef w) {
        const std::optional<BodyIndex> body = checkOf(w).worst();
        return body ? w.model->info[*body].name : "–";
    };
    const std::optional<BodyIndex> worst = checkOf(frame.world()).worst();
    if (table.row("At", worstName, true) && worst) frame.ui.select(*worst);
    table.colored("Exact to", [&](WorldRef w) {
        return Table::Cell{quantity(checkOf(w).residual, "m/s"), checkOf(w).converged ? kGood : kWarning};
    });
    tooltip("The residual that the exact solver left. In yellow it gave up before its tolerance.",
            "Errors near that size then prove nothing.");
}

}  // namespace

void drawFrameCheck(const Frame& frame) {
    render::Paint& paint = frame.ui.overlays.paint;
    const bool on = paint == render::Paint::Error;
    const FrameCheck* check = on ? frame.snapshot.check.get() : nullptr;
    const bool working = check != nullptr && check->running();
    std::string_view label = on && frame.settings.paused ? "Stop checking" : "Check this frame";
    if (working) label = "Cancel the check";
    reserve(0, px(2));
    if (button(label, frame.anchor("check frame", reserve(0, px(26))))) {
        paint = on && frame.settings.paused ? render::Paint::None : render::Paint::Error;
        frame.send(SetPaused{true});
    }
    tooltip("Solves this frame's step again with exact friction, and colours each body by its velocity error.", "H");
    if (check == nullptr || working) return;
    if (check->failure.empty()) {
        drawFindings(frame, *check);
    } else {
        paragraph(check->failure, kSmall, kError);
    }
}

}  // namespace jostle::app
