#include "render/chain_overlay.h"

#include <algorithm>
#include <array>

#include "render/contact_overlay.h"

namespace jostle::render {
namespace {

constexpr std::size_t kFewLinks = 600;  ///< So many can all be drawn.

double loadOf(const ContactRecord* patch) { return dot(patch->force, patch->normal); }

/// The force that the `count` strongest links exceed.
double loadAbove(std::vector<const ContactRecord*> links, std::size_t count) {
    if (links.size() <= count) return 0;
    const auto place = links.begin() + static_cast<std::ptrdiff_t>(count);
    std::ranges::nth_element(links, place, std::greater{}, loadOf);
    return loadOf(*place);
}

}  // namespace

Vec3f linkColor(double share) { return loadColor(share / 2); }

double addChains(Picture& picture, std::span<const ContactRecord> patches, double reference, const OverlayScale& scale,
                 std::size_t limit) {
    std::vector<const ContactRecord*> links = contactsInView(picture.camera, patches);
    std::erase_if(links, [](const ContactRecord* link) { return !(loadOf(link) > 0); });
    const double weakest =
        std::max(std::min(kWeakestLink * reference, loadAbove(links, kFewLinks)), loadAbove(links, limit));
    // Equal loads, as in a lattice, stay or go together.
    const bool thinned = std::erase_if(links, [&](const ContactRecord* link) { return loadOf(link) < weakest; }) > 0;
    keepNearest(picture.camera, links, links.size());
    const DepthCue cue(picture.camera, links);

    const double widest =
        std::clamp(0.75 * scale.axisLength / picture.camera.metresPerPixel(), 4.0 * scale.pixel, 14.0 * scale.pixel);
    for (const ContactRecord* link : links) {
        const double share = std::min(loadOf(link) / reference, 2.0);
        const auto width = static_cast<float>(std::max(widest * share / 2, 0.9 * scale.pixel));
        const Vec3f color = cue(linkColor(share), link->position);
        for (const BodyIndex body : {link->a, link->b}) {
            if (!picture.model->bodies[body].moves()) continue;
            picture.marks.push_back({link->position, picture.poses[body].position, color, width, 0, true});
        }
    }
    return thinned ? weakest : 0;
}

}  // namespace jostle::render
