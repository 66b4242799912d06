#pragma once

#include "app/viewer/ui/frame.h"

namespace jostle::app {

using WorldRef = const WorldSnapshot&;

/// Rows with a label, and a column for each running solver, at the cursor of the present window.
class Table {
public:
    explicit Table(const Snapshot& snapshot) : worlds_(snapshot.worlds) {}

    /// Names the solvers.
    void header(std::string_view label = {}) const;

    /// Returns whether it was clicked.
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

    std::span<const WorldSnapshot> worlds_;
};

}  // namespace jostle::app
