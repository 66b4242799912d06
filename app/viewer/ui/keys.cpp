#include "app/viewer/ui/keys.h"

#include <imgui_internal.h>

#include <ranges>

#include "app/viewer/ui/editing.h"
#include "app/viewer/ui/event_marks.h"
#include "app/viewer/ui/fork_panel.h"
#include "app/viewer/ui/overlay_table.h"
#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/time_axis.h"

namespace jostle::app {
namespace {

using In = const Frame&;

/// A key goes by its place on the keyboard or, where layouts differ, by the character that it types.
struct Binding {
    std::variant<ImGuiKey, char> key;
    void (*act)(const Frame&, Viewport&);
    ImGuiKeyChord modifiers = 0;
};

void flip(bool& flag) { flag = !flag; }

void escape(In frame, Viewport& /*viewport*/) {
    const auto& notice = frame.snapshot.notice;
    if (frame.ui.help) {
        frame.ui.help = false;
    } else if (notice && notice->id != frame.ui.dismissedNotice) {
        frame.ui.dismissedNotice = notice->id;
    } else if (frame.snapshot.check && frame.snapshot.check->running()) {
        frame.ui.overlays.paint = render::Paint::None;
    } else {
        frame.ui.select({});
    }
}

void nextProjectile(In frame, Viewport& /*viewport*/) {
    Projectile& kind = frame.ui.projectile;
    kind = static_cast<Projectile>((static_cast<std::size_t>(kind) + 1) % kProjectileNames.size());
}

/// Where changes reach one branch of a fork, so does this one.
void switchSolver(In frame, Viewport& /*viewport*/) {
    const SolverKind other = otherSolver(frame.settings.params.solver);
    const bool oneBranch = frame.settings.split && frame.settings.reach != Reach::Both;
    frame.send(oneBranch ? Command(SetBranchSolver{other}) : Command(SetSolver{other}));
}

void switchGrip(In frame, Viewport& /*viewport*/) {
    const auto& robots = frame.snapshot.scene->robots;
    const int arm = robots.empty() ? -1 : robots[frame.ui.robot].arm;
    if (arm < 0 || frame.settings.arms[arm].mode != ArmMode::Target) return;
    ArmCommand command = frame.settings.arms[arm];
    flip(command.gripping);
    frame.edit(SetArm{arm, command});
}

/// help.cpp lists them.
constexpr std::array kBindings{
    Binding{ImGuiKey_O, [](In f, Viewport&) { f.ui.choosingFile = !f.ui.help; }, ImGuiMod_Ctrl},
    Binding{ImGuiKey_Space, [](In f, Viewport&) { f.send(SetPaused{!f.settings.paused}); }},
    Binding{'.', [](In f, Viewport&) { f.send(StepOnce{}); }},
    Binding{',', [](In f, Viewport&) { f.send(SeekBy{-1}); }},
    Binding{ImGuiKey_Home, [](In f, Viewport&) { f.send(Seek{0}); }},
    Binding{ImGuiKey_End, [](In f, Viewport&) { f.send(kToLatestFrame); }},
    Binding{ImGuiKey_N, [](In f, Viewport&) { goToNextEvent(f, 1); }},
    Binding{ImGuiKey_N, [](In f, Viewport&) { goToNextEvent(f, -1); }, ImGuiMod_Shift},
    Binding{'+', [](In f, Viewport&) { zoomTime(f, 0.5); }},
    Binding{'=', [](In f, Viewport&) { zoomTime(f, 0.5); }},
    Binding{'-', [](In f, Viewport&) { zoomTime(f, 2); }},
    Binding{ImGuiKey_B, [](In f, Viewport&) { forkHere(f); }},
    Binding{ImGuiKey_R, [](In f, Viewport&) { f.send(Restart{}); }},
    Binding{'[', [](In f, Viewport&) { f.send(ShiftScene{-1}); }},
    Binding{']', [](In f, Viewport&) { f.send(ShiftScene{1}); }},
    Binding{ImGuiKey_S, switchSolver},
    Binding{ImGuiKey_V, [](In f, Viewport&) { f.send(SetSplit{!f.settings.split}); }},
    Binding{ImGuiKey_V, [](In f, Viewport&) { flip(f.ui.ghost); }, ImGuiMod_Shift},
    Binding{ImGuiKey_F, [](In f, Viewport& view) { view.frameSubject(f); }},
    Binding{ImGuiKey_G, switchGrip},
    Binding{ImGuiKey_T, nextProjectile},
    Binding{ImGuiKey_Tab, [](In f, Viewport&) { flip(f.ui.panels); }},
    Binding{ImGuiKey_Escape, escape},
    Binding{ImGuiKey_F1, [](In f, Viewport&) { flip(f.ui.help); }},
};

/// A slow frame takes in many events, so this undoes what happened to the modifiers after the last that matches.
ImGuiKeyChord modifiersAtLast(const auto& matches) {
    ImGuiKeyChord held = ImGui::GetIO().KeyMods;
    for (const ImGuiInputEvent& event : std::views::reverse(ImGui::GetCurrentContext()->InputEventsTrail)) {
        if (matches(event)) break;
        if (event.Type != ImGuiInputEventType_Key || (event.Key.Key & ImGuiMod_Mask_) == 0) continue;
        held = event.Key.Down ? held & ~event.Key.Key : held | event.Key.Key;
    }
    return held;
}

}  // namespace

bool pressed(ImGuiKey key, ImGuiKeyChord modifiers) {
    const auto isOfKey = [&](const ImGuiInputEvent& event) {
        return event.Type == ImGuiInputEventType_Key && event.Key.Key == key;
    };
    return ImGui::IsKeyPressed(key, false) && modifiersAtLast(isOfKey) == modifiers;
}

bool wheelTurnedWith(ImGuiKeyChord modifier) {
    const auto isOfWheel = [](const ImGuiInputEvent& event) { return event.Type == ImGuiInputEventType_MouseWheel; };
    return (modifiersAtLast(isOfWheel) & modifier) != 0;
}

void handleKeys(const Frame& frame, Viewport& viewport) {
    const ImGuiIO& io = ImGui::GetIO();
    if (frame.ui.choosingFile) return;
    for (const Binding& binding : kBindings) {
        if (io.WantTextInput && binding.modifiers != ImGuiMod_Ctrl) continue;
        const auto presses =
            std::visit(Overloaded{[&](ImGuiKey key) { return pressed(key, binding.modifiers) ? 1L : 0L; },
                                  [&](char typed) { return std::ranges::count(io.InputQueueCharacters, typed); }},
                       binding.key);
        for (long i = 0; i < presses; ++i) binding.act(frame, viewport);
    }
    if (io.WantTextInput) return;
    for (const OverlayInfo& overlay : overlayTable()) {
        if (overlay.hotkey != 0 && pressed(static_cast<ImGuiKey>(ImGuiKey_A + (overlay.hotkey - 'A'))))
            overlay.flip(frame.ui);
    }
    driveByKeys(frame);
    handleEditKeys(frame);
}

}  // namespace jostle::app
