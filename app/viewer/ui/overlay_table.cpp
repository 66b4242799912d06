#include "app/viewer/ui/overlay_table.h"

#include "app/viewer/ui/frame.h"

namespace jostle::app {
namespace {

using render::CrowdColoring;
using render::Overlays;
using render::Paint;

/// An overlay that is on while the member at the end of `kPath` has the value `kOn`, and otherwise has its zero.
template <auto kOn, auto... kPath>
constexpr OverlayInfo row(OverlayGroup group, std::string_view key, std::string_view label, char hotkey,
                          std::string_view help) {
    const auto isOn = [](const UiState& ui) { return (ui.*....*kPath) == kOn; };
    const auto set = [](UiState& ui, bool on) {
        auto& value = (ui.*....*kPath);
        if (on || value == kOn) value = on ? kOn : decltype(kOn){};
    };
    return {key, label, help, hotkey, group, isOn, set};
}

constexpr auto kOverlays = &UiState::overlays;

constexpr std::array kTable{
    row<true, kOverlays, &Overlays::contacts>(
        OverlayGroup::Contacts, "contacts", "Contacts", 'C',
        "Each contact's frame: its normal and both tangents. Click one to inspect it."),
    row<true, kOverlays, &Overlays::forces>(OverlayGroup::Contacts, "forces", "Forces", 'A',
                                            "The force at each contact, on the upper body."),
    row<true, kOverlays, &Overlays::cones>(
        OverlayGroup::Contacts, "cones", "Friction cones", 'O',
        "Each contact's friction cone, with the force inside. A force that reaches the rim slips."),
    row<true, kOverlays, &Overlays::chains>(OverlayGroup::Contacts, "chains", "Force chains", 'L',
                                            "The paths that the load takes from body to body."),
    row<true, kOverlays, &Overlays::clusters>(OverlayGroup::Contacts, "clusters", "Clusters", 'K',
                                              "Contacts that are solved together share a colour and a shape."),
    row<Paint::Islands, kOverlays, &Overlays::paint>(
        OverlayGroup::Paint, "islands", "Islands", 'I',
        "Bodies that are solved together, as contacts or joints link them, share a colour."),
    row<Paint::Residual, kOverlays, &Overlays::paint>(
        OverlayGroup::Paint, "residual", "Residual", 'U',
        "Colours each body by the largest error that the solver left at its contacts."),
    row<Paint::Penetration, kOverlays, &Overlays::paint>(OverlayGroup::Paint, "penetration", "Penetration", 'D',
                                                         "Colours each body by its deepest overlap."),
    row<Paint::Error, kOverlays, &Overlays::paint>(
        OverlayGroup::Paint, "error", "Velocity error", 'H',
        "Pauses, solves the frame's step again with exact friction, and colours each body by the difference."),
    row<true, kOverlays, &Overlays::centres>(OverlayGroup::Bodies, "centres", "Centres of mass", 0,
                                             "Of each body that moves, and of each robot as a whole."),
    row<true, kOverlays, &Overlays::trails>(OverlayGroup::Bodies, "trails", "Trails", 0,
                                            "The way that each body has come in the last seconds."),
    row<true, &UiState::joints>(OverlayGroup::Bodies, "joints", "Joints", 'J',
                                "Each joint's axis, limits, spring and motor. Click one to control it."),
    row<true, kOverlays, &Overlays::jointFrames>(OverlayGroup::Bodies, "joint_frames", "Joint frames", 0,
                                                 "Each joint's frame, as each of its two bodies carries it."),
    row<true, &UiState::look, &render::Look::collisionShapes>(
        OverlayGroup::Bodies, "collision", "Collision shapes", 'M',
        "In place of robots' visual meshes and people's figures."),
    row<true, kOverlays, &Overlays::xray>(OverlayGroup::Inside, "xray", "X-ray", 'X',
                                          "See through all bodies but the selected ones."),
    row<true, kOverlays, &Overlays::selectedOnly>(OverlayGroup::Inside, "selected", "Selected only", 'Q',
                                                  "Shows only the selection and what it touches."),
    row<true, kOverlays, &Overlays::section, &render::SectionChoice::on>(
        OverlayGroup::Inside, "section", "Section", 'P',
        "Cuts the scene open along a plane, which the View tab moves."),
    row<true, &UiState::ghost>(OverlayGroup::Elsewhere, "ghost", "Ghost", 0,
                               "Shows a fork in one view, with B as a ghost over A."),
    row<CrowdColoring::Speed, &UiState::look, &render::Look::crowdColoring>(OverlayGroup::Elsewhere, "speed", "Speed",
                                                                            0, "Colours a crowd by its speed."),
    row<CrowdColoring::Compression, &UiState::look, &render::Look::crowdColoring>(
        OverlayGroup::Elsewhere, "compression", "Compression", 0,
        "Colours a crowd by how hard each person is pressed."),
};

}  // namespace

std::span<const OverlayInfo> overlayTable() { return kTable; }

const OverlayInfo* findOverlay(std::string_view key) {
    const auto* found = std::ranges::find(kTable, key, &OverlayInfo::key);
    return found == kTable.end() ? nullptr : found;
}

}  // namespace jostle::app
