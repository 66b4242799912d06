#include "render/heat.h"

#include <algorithm>

#include "render/pen.h"

namespace jostle::render {

double HeatScale::shareOf(double value) const {
    return value > low ? std::min(std::log(value / low) / std::log(high / low), 1.0) : 0;
}

std::vector<double> heatOf(const Model& model, std::span<const ContactRecord> contacts, Paint paint) {
    std::vector<double> heat(model.bodies.size());
    for (const ContactRecord& contact : contacts) {
        const double value = paint == Paint::Residual ? contact.residual : -contact.gap;
        for (const BodyIndex body : {contact.a, contact.b}) {
            if (model.movesByForces(body)) heat[body] = std::max(heat[body], value);
        }
    }
    return heat;
}

void paintHeat(Picture& picture, std::span<const double> heat, const HeatScale& scale) {
    constexpr double kShades = 64;  // So that a picture which has not visibly changed is not drawn again.
    picture.tints.assign(heat.size(), std::nullopt);
    for (std::size_t i = 0; i < heat.size(); ++i) {
        if (picture.model->movesByForces(static_cast<BodyIndex>(i)))
            picture.tints[i] = heatColor(std::round(kShades * scale.shareOf(heat[i])) / kShades);
    }
}

std::vector<BodyIndex> hottestOf(std::span<const double> heat, const HeatScale& scale) {
    constexpr int kOneIn = 25;
    std::vector<BodyIndex> bodies;
    for (BodyIndex i = 0; i < std::ssize(heat); ++i) {
        if (heat[i] > scale.low) bodies.push_back(i);
    }
    const auto last = bodies.begin() + std::min(std::ssize(bodies), 1 + std::ssize(heat) / kOneIn);
    std::ranges::partial_sort(bodies, last, {}, [&](BodyIndex body) { return std::pair(-heat[body], body); });
    bodies.erase(last, bodies.end());
    return bodies;
}

void paintIslands(Picture& picture, std::span<const int> islandOf, const OverlayScale& scale) {
    struct Island {
        BodyIndex first = 0;  ///< It names the island from step to step, as the solver's numbers change.
        int size = 0;
    };
    const auto count = static_cast<BodyIndex>(std::min(islandOf.size(), picture.poses.size()));
    const auto inOne = [&](BodyIndex body) { return islandOf[body] >= 0 && picture.model->info[body].shown(); };
    std::vector<Island> islands(islandOf.empty() ? 0 : std::ranges::max(islandOf) + 1);
    for (BodyIndex i = 0; i < count; ++i) {
        if (inOne(i) && islands[islandOf[i]].size++ == 0) islands[islandOf[i]].first = i;
    }
    const auto largest = std::ranges::max_element(
        islands, {}, [](const Island& island) { return std::pair(island.size, -island.first); });

    const double pixels = scale.axisLength / picture.camera.metresPerPixel();
    const float size = std::min(static_cast<float>(0.6 * pixels), 10 * scale.pixel);
    picture.tints.assign(picture.poses.size(), std::nullopt);
    for (BodyIndex i = 0; i < count; ++i) {
        if (!inOne(i)) continue;
        constexpr int kOthers = kGroupColors - 1;
        const BodyIndex first = islands[islandOf[i]].first;
        const bool inLargest = islandOf[i] == largest - islands.begin();
        const Badge badge = groupBadge(inLargest ? 0 : first / kOthers * kGroupColors + 1 + first % kOthers);
        picture.tints[i] = badge.color;
        if (inLargest || size < 4 * scale.pixel || picture.presenceOf(i) == Presence::Hidden) continue;
        picture.strokes.push_back(dotAt(picture.poses[i].position, 0.2F * badge.color, size, badge.glyph));
    }
}

}  // namespace jostle::render
