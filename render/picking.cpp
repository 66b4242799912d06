#include "render/picking.h"

#include "render/scenery.h"

namespace jostle::render {

std::optional<BodyHit> pickBody(const Ray& ray, const Model& model, std::span<const Pose> poses, const Look& look) {
    std::optional<BodyHit> first;
    for (BodyIndex i = 0; i < std::ssize(poses); ++i) {
        forEachPiece(model.bodies[i], poses[i], [&](const Shape& piece, const Pose& origin) {
            if (look.glassWalls && isWall(model.bodies[i], piece, origin)) return;
            if (const auto hit = castRay(ray, piece, origin, first ? first->distance : HUGE_VAL)) {
                first = BodyHit{i, hit->distance};
            }
        });
    }
    return first;
}

const ContactRecord* pickContact(const Camera& camera, const Pixel& pixel, std::span<const ContactRecord> contacts,
                                 double radius, double clearDepth) {
    const ContactRecord* best = nullptr;
    double bestScore = HUGE_VAL;
    for (const ContactRecord& contact : contacts) {
        const auto place = camera.project(contact.position);
        if (!place) continue;
        const double away = std::hypot(place->x - pixel.x, place->y - pixel.y);
        const double score = away + (camera.depthOf(contact.position) > clearDepth ? radius : 0);
        if (away <= radius && score < bestScore) {
            best = &contact;
            bestScore = score;
        }
    }
    return best;
}

}  // namespace jostle::render
