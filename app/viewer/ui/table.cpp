#include "app/viewer/ui/table.h"

#include <fmt/format.h>

#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/format.h"

namespace jostle::app {

void Table::header(std::string_view label) const {
    Rect box = reserve(0, px(24));
    drawText(cutLabel(box), label, kHeading, kDimText);
    for (std::size_t branch = 0; branch < snapshot_.worlds.size(); ++branch) {
        drawText(box.cutLeft(cellWidth()), capitalized(branchName(snapshot_, branch)), {14, true},
                 branchColor(snapshot_, branch), 1);
    }
}

bool Table::colored(std::string_view label, const std::function<Cell(WorldRef)>& cell, bool link) const {
    Rect box = reserve(0, px(kRowHeight));
    const bool clicked = link && clickable("row", box);
    if (link && ImGui::IsItemHovered()) drawBox(box, kHovered, px(3));
    link ? drawName(cutLabel(box), label, kCell, kText) : drawText(cutLabel(box), label, kCell, kDimText);
    for (WorldRef world : snapshot_.worlds) {
        const auto [text, color] = cell(world);
        drawText(box.cutLeft(cellWidth()), text, kCell, color, 1);
    }
    return clicked;
}

bool Table::row(std::string_view label, const std::function<std::string(WorldRef)>& cell, bool link) const {
    return colored(label, [&](WorldRef world) { return Cell{cell(world)}; }, link);
}

void Table::number(std::string_view label, std::string_view unit, const std::function<double(WorldRef)>& read) const {
    row(label, [&](WorldRef world) { return quantity(read(world), unit, unit.empty()); });
}

void Table::vector(std::string_view label, std::string_view unit, const std::function<Vec3(WorldRef)>& read) const {
    for (int axis = 0; axis < 3; ++axis) {
        number(fmt::format("{} {}", label, "xyz"[axis]), unit, [&](WorldRef world) { return read(world)[axis]; });
    }
}

void Table::position(std::string_view label, const std::function<Vec3(WorldRef)>& read) const {
    for (int axis = 0; axis < 3; ++axis) {
        row(fmt::format("{} {}", label, "xyz"[axis]), [&](WorldRef world) { return metres(read(world)[axis]); });
    }
}

void Table::share(std::string_view label, const std::function<double(WorldRef)>& read) const {
    Rect box = reserve(0, px(kRowHeight));
    drawText(cutLabel(box), label, kCell, kDimText);
    for (std::size_t branch = 0; branch < snapshot_.worlds.size(); ++branch) {
        Rect cell = box.cutLeft(cellWidth());
        cell.cutLeft(px(8));
        const double used = read(snapshot_.worlds[branch]);
        drawBar(cell, used, branchColor(snapshot_, branch));
        cell.cutRight(px(4));
        drawText(cell, std::isfinite(used) ? fmt::format("{:.0f} %", 100 * used) : "–", kCell, kText, 1);
    }
}

float Table::cellWidth() const { return px(snapshot_.worlds.size() == 1 ? 110 : 82); }

Rect Table::cutLabel(Rect& row) const {
    return row.cutLeft(row.width - cellWidth() * static_cast<float>(snapshot_.worlds.size()));
}

}  // namespace jostle::app
