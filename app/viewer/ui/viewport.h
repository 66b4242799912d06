#pragma once

#include "app/viewer/ui/gizmo.h"
#include "app/viewer/ui/overlay_legend.h"
#include "render/joint_overlay.h"
#include "render/offscreen.h"
#include "render/picking.h"
#include "render/renderer.h"
#include "render/target_overlay.h"

namespace jostle::app {

/// One branch's part of the 3D view, as drawn in this frame. A ghost has the same area as the other branch.
/// Its lists of bodies and contacts last from frame to frame, until what they are made from changes.
struct Pane {
    Rect header, area;
    std::uint64_t serial = 0;  ///< Of the WorldSnapshot.
    render::PoseList poses;
    render::PoseList sparePoses;  ///< Memory for the next, as the picture that is drawn holds on to these.
    double phase = 1;             ///< How far through the last step all that is.
    bool hasContacts = false;     ///< They are wanted, and made.
    std::vector<ContactRecord> contacts{};
    std::vector<JointReading> joints{};  ///< Empty unless they are shown.

    std::vector<BodyIndex> selected{};  ///< Those that this frame has.
    render::Sight sight{};
    std::vector<ContactRecord> marked{};   ///< The contacts in sight, or in a dense view their patches.
    std::vector<ContactRecord> patches{};  ///< Of the contacts in sight, for the force chains.
    std::vector<Vec3> curvatures{};        ///< Of the rods.
};

/// The 3D view: a pane for each branch under one camera, and what the mouse does there.
class Viewport {
public:
    /// Lays out the panes, takes the mouse and makes the pictures. Call inside an ImGui frame.
    void build(const Frame& frame, const Rect& area, Clock::time_point now);

    /// Draws the pictures that changed, and copies all of them into `framebuffer`.
    void draw(GLuint framebuffer);

    /// While it has a quality, the view shows the end of the last step at that quality, and nothing that is clicked.
    /// It acts from the next build().
    void setCapture(std::optional<render::Quality> quality) { capture_ = quality; }

    /// The view as draw() last left it, with its headers and legend, but no panel, dialog or tooltip.
    [[nodiscard]] render::Image image() const;

    /// Moves the camera to show what is selected, or else the whole scene.
    void frameSubject(const Frame& frame);

    [[nodiscard]] const render::Camera& camera() const { return camera_; }
    [[nodiscard]] std::span<const Pane> panes() const { return panes_; }

    /// A place in a pane, in the window's coordinates.
    [[nodiscard]] static ImVec2 toWindow(const Pane& pane, const render::Pixel& pixel);

private:
    enum class Gesture : std::uint8_t { None, Click, Orbit, Pan, Grab, Target, Gizmo, Draw };

    /// A handle of an arm's target.
    struct Handle {
        int arm = 0;
        render::TargetHandle part;
    };

    /// The colours of a model's bodies.
    struct Colors {
        std::shared_ptr<const Model> model;
        std::shared_ptr<const std::vector<Vec3f>> byBody;
    };

    /// All that the panes' marked contacts and patches are made from, but for the contacts themselves.
    struct ContactChoice {
        bool mayMerge = false, chains = false;
        std::optional<render::Section> section;
        std::array<std::vector<BodyIndex>, 2> subjects;
        std::optional<std::size_t> ghost;

        bool operator==(const ContactChoice&) const = default;
    };

    /// Overlays show clearly this far behind a surface, in typical bodies: about one layer of a pile.
    static constexpr double kOverlayReach = 1.1;

    void placePanes(const Frame& frame, const Rect& area, Clock::time_point now);
    void followScene(const Frame& frame);
    void fillPane(const Frame& frame, std::size_t index, double phase);
    void drawHeaders(const Frame& frame);
    render::Quality chooseQuality(const Frame& frame, Clock::time_point now);

    /// Whether that branch shows only as a ghost over the other.
    [[nodiscard]] bool isGhost(std::size_t pane) const { return ghosting_ && pane != solid_; }

    // In viewport_picture.cpp.
    void chooseSights(const Frame& frame);
    void scaleOverlays(const Frame& frame);
    void chooseContacts(const ContactChoice& choice);
    void scaleForces(const Frame& frame);
    void makePictures(const Frame& frame, render::Quality quality);
    render::Picture plainPicture(const Frame& frame, std::size_t index);
    void overlayContacts(const Frame& frame, std::size_t index, render::Picture& picture);
    void overlayBodies(const Frame& frame, std::size_t index, render::Picture& picture);
    void overlayJoints(const Frame& frame, std::size_t index, render::Picture& picture) const;
    void markHandles(const Frame& frame, const WorldSnapshot& world, render::Picture& picture) const;

    // In viewport_pick.cpp.
    void selectAt(const Frame& frame, const render::Pixel& pixel) const;
    [[nodiscard]] std::optional<render::BodyHit> bodyAt(const Frame& frame, std::size_t pane,
                                                        const render::Pixel& pixel) const;

    // In viewport_camera.cpp.
    void aimAtRun(const SceneInfo* was, const SceneInfo& is, std::vector<render::Ball> subject);
    void followRobot(const Frame& frame);

    // In viewport_mouse.cpp.
    void takeMouse(const Frame& frame, const Rect& area);
    void press(const Frame& frame);
    void drag(const Frame& frame);
    void release(const Frame& frame);
    void turnWheel(const Frame& frame);
    void throwBody(const Frame& frame);
    [[nodiscard]] std::optional<Handle> handleAtPointer(const Frame& frame) const;
    [[nodiscard]] render::Pixel pointer() const;

    /// The surface under the pointer or, if there is none nearby, the point there at the target's depth.
    [[nodiscard]] Vec3 pointAtPointer(const Frame& frame) const;

    render::Camera camera_, lastCamera_;
    Clock::time_point lastMotion_;
    std::vector<render::Ball> framed_;       ///< Kept in view as the window changes, until the user moves the camera.
    std::optional<render::Camera> framing_;  ///< As it was left by framing those.
    SceneCamera sceneView_;                  ///< Where a scene last put the camera.
    std::optional<Vec3> followed_;           ///< Where the robot that the camera follows was in the last frame.
    int followedRun_ = 0;

    std::shared_ptr<const SceneInfo> scene_;
    std::array<Colors, 2> colors_;
    double typicalSize_ = 1;
    Vec3 gridPoint_;
    render::OverlayScale overlayScale_;
    double chainForce_ = 1;                       ///< [N]
    std::optional<ContactChoice> contactChoice_;  ///< Empty once a pane has other contacts.
    bool merged_ = false;                         ///< Some patch is marked in place of its points.
    Legend legend_;
    bool ghosting_ = false;
    std::size_t solid_ = 0;  ///< The branch over which the other is a ghost.

    Gesture gesture_ = Gesture::None;
    std::size_t activePane_ = 0;  ///< Under the pointer, or where its drag began.
    Grab grab_;
    double grabDepth_ = 0;
    int thrown_ = 0;
    std::optional<Handle> handle_;  ///< Under the pointer, or in the hand.
    Pose targetAtPress_;
    render::Pixel pressed_;
    std::optional<render::Pixel> clicked_;  ///< Until the pictures say what is there.
    Gizmo gizmo_;
    bool onGizmo_ = false;  ///< One of its handles is under the pointer, or in the hand.

    Rect area_;
    ImDrawList* labels_ = nullptr;  ///< All that is written over the view in this frame.
    std::optional<render::Quality> capture_;
    std::vector<Pane> panes_;
    std::array<std::optional<render::Picture>, 2> pictures_;
    bool software_ = render::isSoftwareRenderer();
    render::Renderer renderer_;
    std::array<render::View, 2> views_;
};

}  // namespace jostle::app
