#include "app/viewer/ui/keys.h"

#include <catch2/catch_test_macros.hpp>

using namespace jostle::app;

namespace {

/// With which modifiers S counts as pressed, if all these changes fall in one frame and Ctrl is down before it.
std::vector<ImGuiKeyChord> chordsOfS(const std::vector<std::pair<ImGuiKey, bool>>& changes) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {100, 100};
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
    io.AddKeyEvent(ImGuiMod_Ctrl, true);
    ImGui::NewFrame();
    ImGui::EndFrame();

    for (const auto& [key, down] : changes) io.AddKeyEvent(key, down);
    ImGui::NewFrame();
    std::vector<ImGuiKeyChord> chords{ImGuiMod_None, ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Ctrl | ImGuiMod_Shift};
    std::erase_if(chords, [](ImGuiKeyChord chord) { return !pressed(ImGuiKey_S, chord); });
    ImGui::EndFrame();
    ImGui::DestroyContext();
    return chords;
}

}  // namespace

TEST_CASE("A key has the modifiers that were held when it went down, however slow the frame") {
    using Chords = std::vector<ImGuiKeyChord>;
    CHECK(chordsOfS({{ImGuiKey_S, true}}) == Chords{ImGuiMod_Ctrl});
    CHECK(chordsOfS({{ImGuiKey_S, true}, {ImGuiMod_Ctrl, false}}) == Chords{ImGuiMod_Ctrl});
    CHECK(chordsOfS({{ImGuiMod_Ctrl, false}, {ImGuiKey_S, true}}) == Chords{ImGuiMod_None});
    CHECK(chordsOfS({{ImGuiKey_S, true}, {ImGuiMod_Shift, true}}) == Chords{ImGuiMod_Ctrl});
    CHECK(chordsOfS({{ImGuiMod_Ctrl, false}}).empty());
}
