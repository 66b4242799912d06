// The one list of overlays, which the View tab, the chips, the keys and --overlay all follow.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace jostle::app {

struct UiState;

enum class OverlayGroup : std::uint8_t {
    Contacts,
    Paint,  ///< At most one of these is on.
    Bodies,
    Inside,
    Elsewhere,  ///< Its switch is not among the overlays'.
};

struct OverlayInfo {
    std::string_view key;  ///< As --overlay spells it.
    std::string_view label, help;
    char hotkey = 0;  ///< A capital letter, or 0 for none.
    OverlayGroup group = OverlayGroup::Contacts;
    bool (*isOn)(const UiState&) = nullptr;
    void (*set)(UiState&, bool on) = nullptr;

    void flip(UiState& ui) const { set(ui, !isOn(ui)); }
};

std::span<const OverlayInfo> overlayTable();

/// Null if there is none of that key.
const OverlayInfo* findOverlay(std::string_view key);

}  // namespace jostle::app
