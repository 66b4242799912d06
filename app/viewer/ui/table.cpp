#include "app/viewer/ui/table.h"

#include <fmt/format.h>

#include "app/viewer/ui/format.h"

namespace jostle::app {
namespace {

constexpr float kRowHeight = 17;
constexpr Font kCell{14, false};

}  // namespace

void Table::header(std::string_view label) const {
    Rect box = reserve(0, px(24));
    drawText(cutLabel(box), label, kHeading, kDimText);
    for (WorldRef world : worlds_) {
        drawText(box.cutLeft(cellWidth()), capitalized(name(world.solver)), {14, true}, solverColor(world.solver), 1);
    }
}

bool Table::row(std::string_view label, const std::function<std::string(WorldRef)>& cell, bool link) const {
    Rect box = reserve(0, px(kRowHeight));
    const bool clicked = link && clickable("row", box);
    if (link && ImGui::IsItemHovered()) drawBox(box, kHovered, px(3));
    link ? drawName(cutLabel(box), label, kCell, kText) : drawText(cutLabel(box), label, kCell, kDimText);
    for (WorldRef world : worlds_) drawText(box.cutLeft(cellWidth()), cell(world), kCell, kText, 1);
    return clicked;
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
    for (WorldRef world : worlds_) {
        Rect cell = box.cutLeft(cellWidth());
        cell.cutLeft(px(8));
        const double used = read(world);
        drawBar(cell, used, solverColor(world.solver));
        cell.cutRight(px(4));
        drawText(cell, std::isfinite(used) ? fmt::format("{:.0f} %", 100 * used) : "–", kCell, kText, 1);
    }
}

float Table::cellWidth() const { return px(worlds_.size() == 1 ? 110 : 82); }

Rect Table::cutLabel(Rect& row) const {
    return row.cutLeft(row.width - cellWidth() * static_cast<float>(worlds_.size()));
}

}  // namespace jostle::app
