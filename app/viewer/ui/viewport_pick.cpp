#include "app/viewer/ui/viewport.h"
#include "engine/rod/world/rod_set.h"
#include "render/tubes.h"

namespace jostle::app {
namespace {

constexpr double kPickRadius = 9, kJointPickRadius = 6, kRodPickRadius = 3;  ///< In design units.

}  // namespace

std::optional<render::BodyHit> Viewport::bodyAt(const Frame& frame, std::size_t pane,
                                                const render::Pixel& pixel) const {
    return render::pickBody(camera_.rayThrough(pixel), *frame.snapshot.worlds[pane].model, panes_[pane].poses,
                            frame.ui.look, panes_[pane].sight);
}

void Viewport::selectAt(const Frame& frame, const render::Pixel& pixel) const {
    const Pane& pane = panes_[activePane_];
    const Model& model = *frame.snapshot.worlds[activePane_].model;
    auto hit = bodyAt(frame, activePane_, pixel);
    const bool opaque = hit && pane.sight.presenceOf(hit->body) == render::Presence::Solid;
    const double clearDepth =
        opaque ? camera_.depthOf(camera_.rayThrough(pixel).at(hit->distance)) + kOverlayReach * typicalSize_ : HUGE_VAL;
    if (frame.ui.overlays.marksContacts()) {
        if (const ContactRecord* contact =
                render::pickContact(camera_, pixel, pane.marked, kPickRadius * overlayScale_.pixel, clearDepth)) {
            frame.ui.select(keyOf(*contact));
            return;
        }
    }
    if (const auto joint = render::pickJoint(camera_, pixel, model.joints, pane.joints,
                                             kJointPickRadius * overlayScale_.pixel, clearDepth, pane.sight)) {
        frame.ui.showJoint(*joint);
        return;
    }
    // The ground is everywhere, so a click on it counts as one on nothing.
    if (hit && model.bodies[hit->body].shape.type == ShapeType::Plane) hit.reset();
    if (const auto ghost = ghosting_ ? bodyAt(frame, 1 - solid_, pixel) : std::nullopt) {
        if (!hit || ghost->distance < hit->distance) hit = ghost;
    }
    const auto rod = render::pickRod(camera_.rayThrough(pixel), model, pane.poses, pane.curvatures,
                                     kRodPickRadius * overlayScale_.pixel / camera_.focalLength());
    if (rod && (!hit || rod->distance < hit->distance)) hit = {model.rods->all[rod->rod].tip, rod->distance};
    frame.ui.select(hit ? Selection{hit->body} : Selection{});
}

}  // namespace jostle::app
