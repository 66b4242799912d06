#include "app/viewer/ui/keys.h"

#include <catch2/catch_test_macros.hpp>

using namespace jostle::app;

namespace {

using Changes = std::vector<std::pair<ImGuiKey, bool>>;

/// What `ask` says in one slow frame that takes in all the changes. Ctrl is down before it, and None turns the wheel.
auto afterAll(const Changes& changes, const auto& ask) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {100, 100};
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
    io.AddKeyEvent(ImGuiMod_Ctrl, true);
    ImGui::NewFrame();
    ImGui::EndFrame();

    for (const auto& [key, down] : changes) {
        if (key == ImGuiKey_None) {
            io.AddMouseWheelEvent(0, 1);
        } else {
            io.AddKeyEvent(key, down);
        }
    }
    ImGui::NewFrame();
    auto answer = ask();
    ImGui::EndFrame();
    ImGui::DestroyContext();
    return answer;
}

}  // namespace

TEST_CASE("A key has the modifiers that were held when it went down, however slow the frame") {
    using Chords = std::vector<ImGuiKeyChord>;
    const auto chordsOfS = [] {
        Chords chords{ImGuiMod_None, ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Ctrl | ImGuiMod_Shift};
        std::erase_if(chords, [](ImGuiKeyChord chord) { return !pressed(ImGuiKey_S, chord); });
        return chords;
    };
    CHECK(afterAll({{ImGuiKey_S, true}}, chordsOfS) == Chords{ImGuiMod_Ctrl});
    CHECK(afterAll({{ImGuiKey_S, true}, {ImGuiMod_Ctrl, false}}, chordsOfS) == Chords{ImGuiMod_Ctrl});
    CHECK(afterAll({{ImGuiMod_Ctrl, false}, {ImGuiKey_S, true}}, chordsOfS) == Chords{ImGuiMod_None});
    CHECK(afterAll({{ImGuiKey_S, true}, {ImGuiMod_Shift, true}}, chordsOfS) == Chords{ImGuiMod_Ctrl});
    CHECK(afterAll({{ImGuiMod_Ctrl, false}}, chordsOfS).empty());
}

TEST_CASE("The wheel has the modifiers that were held when it turned") {
    const auto withCtrl = [] { return wheelTurnedWith(ImGuiMod_Ctrl); };
    CHECK(afterAll({{ImGuiKey_None, true}, {ImGuiMod_Ctrl, false}}, withCtrl));
    CHECK_FALSE(afterAll({{ImGuiMod_Ctrl, false}, {ImGuiKey_None, true}}, withCtrl));
}
