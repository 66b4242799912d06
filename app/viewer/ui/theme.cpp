#include "app/viewer/ui/theme.h"

#include <implot.h>

#include <cmath>

namespace jostle::app {

/// The bytes of the "regular", "medium" or "fallback" font, which the build embeds.
std::string_view fontFile(std::string_view name);

namespace {

void addFont(std::string_view name, bool intoLast) {
    const std::string_view file = fontFile(name);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.MergeMode = intoLast;
    config.RasterizerMultiply = 1.15F;  // Light type on a dark ground looks thin otherwise.
    //  ImGui only reads a font that it does not own.
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()), 0,
                                               &config);
}

void setColors(ImGuiStyle& style) {
    const auto set = [&](std::initializer_list<ImGuiCol> slots, ImU32 color) {
        for (const ImGuiCol slot : slots) style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(color);
    };
    set({ImGuiCol_Text, ImGuiCol_CheckMark, ImGuiCol_InputTextCursor}, kText);
    set({ImGuiCol_TextDisabled}, kFaintText);
    set({ImGuiCol_WindowBg}, kPanel);
    set({ImGuiCol_PopupBg}, hexColor(0x1E232C));
    set({ImGuiCol_Border}, kChosen);
    set({ImGuiCol_Separator}, kRule);
    set({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_HeaderHovered}, kControl);
    set({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_Header,
         ImGuiCol_ScrollbarGrab},
        kHovered);
    set({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive,
         ImGuiCol_TextSelectedBg},
        kChosen);
    set({ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg, ImGuiCol_NavCursor}, 0);
    set({ImGuiCol_ModalWindowDimBg}, hexColor(0x08090C, 170));
}

void setPlotStyle() {
    ImPlotStyle& style = ImPlot::GetStyle();
    style.PlotPadding = {0, px(7)};
    style.LabelPadding = {px(5), px(3)};
    style.PlotMinSize = {1, 1};
    style.PlotBorderSize = 0;
    style.MajorTickLen = style.MinorTickLen = {0, 0};
    style.MinorAlpha = 1;
    style.Colors[ImPlotCol_PlotBg] = {0, 0, 0, 0};
    style.Colors[ImPlotCol_AxisGrid] = ImGui::ColorConvertU32ToFloat4(kRule);
    style.Colors[ImPlotCol_AxisText] = ImGui::ColorConvertU32ToFloat4(kFaintText);
}

}  // namespace

UiContext::UiContext() {
    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    for (const char* weight : {"regular", "medium"}) {
        addFont(weight, false);
        addFont("fallback", true);
    }
}

UiContext::~UiContext() {
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
}

void applyTheme(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.FontSizeBase = kBody.size;
    style.FontScaleMain = scale;
    style.WindowPadding = {px(12), px(10)};
    style.WindowMinSize = {1, 1};
    style.FramePadding = {px(8), px(4)};
    style.ItemSpacing = {px(8), px(4)};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.ScrollbarRounding = px(5);
    style.WindowRounding = style.PopupRounding = px(7);
    style.ScrollbarSize = px(10);
    style.HoverFlagsForTooltipMouse = ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_AllowWhenDisabled;
    setColors(style);
    setPlotStyle();
}

float px(float units) { return std::round(units * ImGui::GetStyle().FontScaleMain); }

ScopedFont::ScopedFont(Font font) { ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[font.medium ? 1 : 0], font.size); }

ScopedFont::~ScopedFont() { ImGui::PopFont(); }

}  // namespace jostle::app
