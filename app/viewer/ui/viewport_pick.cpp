#include "app/viewer/ui/viewport.h"

namespace jostle::app {
namespace {

constexpr double kPickRadius = 9, kJointPickRadius = 6;  ///< In design units.

}  // namespace

std::optional<render::BodyHit> Viewport::bodyAt(const Frame& frame, const render::Pixel& pixel) const {
    return render::pickBody(camera_.rayThrough(pixel), *frame.snapshot.worlds[activePane_].model,
                            panes_[activePane_].poses, frame.ui.look);
}

void Viewport::selectAt(const Frame& frame, const render::Pixel& pixel) const {
    const Pane& pane = panes_[activePane_];
    const Model& model = *frame.snapshot.worlds[activePane_].model;
    const auto hit = bodyAt(frame, pixel);
    const double clearDepth =
        hit ? camera_.depthOf(camera_.rayThrough(pixel).at(hit->distance)) + kOverlayReach * typicalSize_ : HUGE_VAL;
    if (frame.ui.overlays.marksContacts()) {
        if (const ContactRecord* contact =
                render::pickContact(camera_, pixel, pane.contacts, kPickRadius * overlayScale_.pixel, clearDepth)) {
            frame.ui.select(keyOf(*contact));
            return;
        }
    }
    if (const auto joint = render::pickJoint(camera_, pixel, model.joints, pane.joints,
                                             kJointPickRadius * overlayScale_.pixel, clearDepth)) {
        frame.ui.showJoint(*joint);
        return;
    }
    // The ground is everywhere, so a click on it counts as one on nothing.
    const bool onBody = hit && model.bodies[hit->body].shape.type != ShapeType::Plane;
    frame.ui.select(onBody ? Selection{hit->body} : Selection{});
}

}  // namespace jostle::app
