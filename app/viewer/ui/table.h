#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

using WorldRef = const WorldSnapshot&;

inline constexpr Font kCell{14, false};
inline constexpr float kRowHeight = 17;  ///< In design units.

/// Rows with a label, and a column for each branch, at the cursor of the present window.
class Table {
public:
    explicit Table(const Snapshot& snapshot) : snapshot_(snapshot) {}

    /// Names the branches.
    void header(std::string_view label = {}) const;

    struct Cell {
        std::string text;
        ImU32 color = kText;
    };

    /// Returns whether it was clicked.
    bool colored(std::string_view label, const std::function<Cell(WorldRef)>& cell, bool link = false) const;

    /// The same in plain text.
    bool row(std::string_view label, const std::function<std::string(WorldRef)>& cell, bool link = false) const;

    void number(std::string_view label, std::string_view unit, const std::function<double(WorldRef)>& read) const;

    /// A row for each of x, y and z.
    void vector(std::string_view label, std::string_view unit, const std::function<Vec3(WorldRef)>& read) const;

    /// The same, with four decimals and no prefix, as suits a place in the world.
    void position(std::string_view label, const std::function<Vec3(WorldRef)>& read) const;

    /// A percentage over a bar that is full at 1.
    void share(std::string_view label, const std::function<double(WorldRef)>& read) const;

private:
    [[nodiscard]] float cellWidth() const;
    [[nodiscard]] Rect cutLabel(Rect& row) const;

    const Snapshot& snapshot_;
};

}  // namespace jostle::app
