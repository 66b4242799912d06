#include "app/viewer/ui/keys.h"

#include "app/viewer/ui/robot_panel.h"

namespace jostle::app {
namespace {

using In = const Frame&;

/// A key goes by its place on the keyboard or, where layouts differ, by the character that it types.
struct Binding {
    std::variant<ImGuiKey, char> key;
    std::string_view label, help;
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
    } else {
        frame.ui.select({});
    }
}

void nextProjectile(In frame, Viewport& /*viewport*/) {
    Projectile& kind = frame.ui.projectile;
    kind = static_cast<Projectile>((static_cast<std::size_t>(kind) + 1) % kProjectileNames.size());
}

void switchGrip(In frame, Viewport& /*viewport*/) {
    const auto& robots = frame.snapshot.scene->robots;
    const int arm = robots.empty() ? -1 : robots[frame.ui.robot].arm;
    if (arm < 0 || frame.settings.arms[arm].mode != ArmMode::Target) return;
    ArmCommand command = frame.settings.arms[arm];
    flip(command.gripping);
    frame.edit(SetArm{arm, command});
}

constexpr std::array kBindings{
    Binding{ImGuiKey_O, "Ctrl+O", "Open a scene or a robot", [](In f, Viewport&) { f.ui.choosingFile = !f.ui.help; },
            ImGuiMod_Ctrl},
    Binding{ImGuiKey_Space, "Space", "Pause or run", [](In f, Viewport&) { f.send(SetPaused{!f.settings.paused}); }},
    Binding{'.', ".", "Take one step", [](In f, Viewport&) { f.send(StepOnce{}); }},
    Binding{ImGuiKey_R, "R", "Restart, reading the file again", [](In f, Viewport&) { f.send(Restart{}); }},
    Binding{'[', "[", "Previous scene", [](In f, Viewport&) { f.send(ShiftScene{-1}); }},
    Binding{']', "]", "Next scene", [](In f, Viewport&) { f.send(ShiftScene{1}); }},
    Binding{ImGuiKey_S, "S", "Switch solver",
            [](In f, Viewport&) { f.send(SetSolver{otherSolver(f.settings.params.solver)}); }},
    Binding{ImGuiKey_V, "V", "Both solvers side by side", [](In f, Viewport&) { f.send(SetSplit{!f.settings.split}); }},
    Binding{ImGuiKey_F, "F", "Frame the selection or the scene", [](In f, Viewport& view) { view.frameSubject(f); }},
    Binding{ImGuiKey_C, "C", "Show contacts", [](In f, Viewport&) { flip(f.ui.overlays.contacts); }},
    Binding{ImGuiKey_A, "A", "Show force arrows", [](In f, Viewport&) { flip(f.ui.overlays.forces); }},
    Binding{ImGuiKey_K, "K", "Show clusters", [](In f, Viewport&) { flip(f.ui.overlays.clusters); }},
    Binding{ImGuiKey_J, "J", "Show joints", [](In f, Viewport&) { flip(f.ui.joints); }},
    Binding{ImGuiKey_M, "M", "Meshes or collision shapes", [](In f, Viewport&) { flip(f.ui.look.collisionShapes); }},
    Binding{ImGuiKey_G, "G", "Grip or let go, at a target", switchGrip},
    Binding{ImGuiKey_T, "T", "Throw another shape", nextProjectile},
    Binding{ImGuiKey_Tab, "Tab", "Hide or show the panels", [](In f, Viewport&) { flip(f.ui.panels); }},
    Binding{ImGuiKey_Escape, "Esc", "Close a message, or deselect", escape},
    Binding{ImGuiKey_F1, "F1", "This list", [](In f, Viewport&) { flip(f.ui.help); }},
};

using Gesture = std::pair<std::string_view, std::string_view>;
constexpr std::array kGestures{
    Gesture{"Left-drag", "Orbit"},
    Gesture{"Right-drag", "Pan"},
    Gesture{"Wheel", "Zoom to the pointer"},
    Gesture{"Click", "Select a body, contact or joint"},
    Gesture{"Ctrl-drag", "Grab a body"},
    Gesture{"Shift-click", "Throw a body"},
    Gesture{"Right-click", "Type a slider's value"},
    Gesture{"Drop a file", "Open it"},
    Gesture{"Drag a target", "Move or turn an arm's tool"},
    Gesture{"Arrow keys", "Drive a robot with wheels"},
};

void drawEntry(std::string_view label, std::string_view help, float labelWidth, float width) {
    Rect row = reserve(width, px(22));
    Rect cap = row.cutLeft(labelWidth);
    cap.width = std::max(textWidth(label, kSmall) + px(14), cap.height);
    drawBox(cap, kHovered, px(5));
    drawText(cap, label, kSmall, kText, 0.5F);
    drawText(row, help, kBody, kDimText);
}

}  // namespace

void handleKeys(const Frame& frame, Viewport& viewport) {
    const ImGuiIO& io = ImGui::GetIO();
    if (frame.ui.choosingFile) return;
    if (!io.WantTextInput) driveByKeys(frame);
    for (const Binding& binding : kBindings) {
        if (io.WantTextInput && binding.modifiers == 0) continue;
        // In a slow frame a modifier may be up again by the time that its key is seen.
        const bool modified =
            io.KeyMods == binding.modifiers ||
            (binding.modifiers != 0 && ImGui::IsKeyReleased(static_cast<ImGuiKey>(binding.modifiers)));
        const auto presses =
            std::visit(Overloaded{[&](ImGuiKey key) { return modified && ImGui::IsKeyPressed(key, false) ? 1L : 0L; },
                                  [&](char typed) { return std::ranges::count(io.InputQueueCharacters, typed); }},
                       binding.key);
        for (long i = 0; i < presses; ++i) binding.act(frame, viewport);
    }
}

void drawHelp(const Frame& frame) {
    if (frame.ui.help && !ImGui::IsPopupOpen("help")) ImGui::OpenPopup("help");
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(24), px(18)});
    const bool open =
        ImGui::BeginPopupModal("help", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    if (!open) return;

    Rect title = reserve(px(604), px(34));
    title.cutBottom(px(8));
    iconButton("close", title.cutRight(title.height), Icon::Close, 0);
    drawText(title, "Keys and mouse", {20, true}, kText);
    ImGui::BeginGroup();
    for (const Binding& binding : kBindings) drawEntry(binding.label, binding.help, px(62), px(306));
    ImGui::EndGroup();
    ImGui::SameLine();
    ImGui::BeginGroup();
    for (const auto& [label, help] : kGestures) drawEntry(label, help, px(102), px(290));
    ImGui::EndGroup();

    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) frame.ui.help = false;
    if (!frame.ui.help) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace jostle::app
