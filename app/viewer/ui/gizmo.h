#pragma once

#include <optional>

#include "app/viewer/ui/frame.h"
#include "render/target_overlay.h"

namespace jostle::app {

/// By which a handle moves a body while UiState::snapping is on [m].
double snapStep(double viewDistance);

/// The handles that move and turn the selected body while the Edit tab is open.
/// `poses` are those of one pane, and `pixel` is the screen pixels to one of the interface's.
class Gizmo {
public:
    /// Lights the handle under the pointer, and returns whether there is one.
    bool hover(const Frame& frame, const Model& model, std::span<const Pose> poses, const render::Camera& camera,
               std::optional<render::Pixel> pointer, float pixel);

    /// Takes the lit handle. Time stands still until it is released.
    void press(const Frame& frame);
    void drag(const Frame& frame, const render::Camera& camera, const render::Pixel& pointer, float pixel);
    void release(const Frame& frame);

    void mark(const Frame& frame, render::Picture& picture, float pixel) const;

private:
    std::optional<render::TargetHandle> lit_;
    BodyIndex body_ = 0;
    Pose start_, last_;  ///< Of the body frame, when the handle was taken and as last sent.
    render::Pixel from_;
    bool held_ = false, moved_ = false, wasRunning_ = false;
};

}  // namespace jostle::app
