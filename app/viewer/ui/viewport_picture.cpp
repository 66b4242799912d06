// The Viewport's part in turning a snapshot and the chosen overlays into pictures.
#include "app/viewer/ui/branches.h"
#include "app/viewer/ui/robot_panel.h"
#include "app/viewer/ui/viewport.h"
#include "engine/crowd/crowd.h"
#include "engine/metrics/followed_figures.h"
#include "render/body_overlay.h"
#include "render/chain_overlay.h"
#include "render/contact_overlay.h"
#include "render/heat.h"

namespace jostle::app {
namespace {

using render::Paint;
using render::Picture;

/// How many contacts or links of a chain a pane draws.
std::size_t mostContacts(const Picture& picture) {
    return picture.look.quality == render::Quality::Best ? 20000 : 4000;
}

constexpr std::size_t kMostTrails = 300;
constexpr std::size_t kFewContacts = 150;  ///< So many keep their own arrows and cones, however small.

void addCheckTrails(Picture& picture, const Record& record, float pixel) {
    for (const auto& [body, trail] : record.trails) {
        if (picture.model->info[body].removed || picture.presenceOf(body) == render::Presence::Hidden) continue;
        const Vec3 origin = picture.model->bodies[body].originPose(picture.poses[body]).position;
        render::addTrail(picture, trail, record.checks.finished() ? nullptr : &origin, (*picture.colors)[body], pixel);
    }
}

/// It need not touch, as that of an event may not.
std::optional<ContactRecord> selectedContact(const Frame& frame, const WorldSnapshot& world, const Pane& pane) {
    const auto* key = std::get_if<ContactKey>(&frame.ui.selection);
    const ContactRecord* contact =
        key == nullptr || pane.selected.size() < 2 ? nullptr : contactAt(world.contacts, *key);
    if (contact == nullptr) return std::nullopt;
    return render::carried(*contact, *world.model, world.before, pane.poses);
}

/// By body, if a heat map is on and has something to show.
std::optional<std::vector<double>> heatOf(const Frame& frame, std::size_t branch) {
    const Paint paint = frame.ui.overlays.paint;
    const WorldSnapshot& world = frame.snapshot.worlds[branch];
    if (paint == Paint::Residual || paint == Paint::Penetration)
        return render::heatOf(*world.model, world.contacts, paint);
    const FrameCheck* check = frame.snapshot.check.get();
    if (paint != Paint::Error || check == nullptr || branch >= check->branches.size()) return std::nullopt;
    std::vector<double> errors = check->branches[branch].errors;
    errors.resize(world.model->bodies.size());  // Bodies may have been added at this frame.
    return errors;
}

}  // namespace

void Viewport::chooseSights(const Frame& frame) {
    render::SectionChoice& section = frame.ui.overlays.section;
    if (section.on && !section.point) section.point = camera_.target;
    for (std::size_t i = 0; i < panes_.size(); ++i) {
        Pane& pane = panes_[i];
        pane.sight =
            render::sightFor(frame.ui.overlays, camera_, *frame.snapshot.worlds[i].model, pane.contacts, pane.selected);
    }
}

void Viewport::scaleOverlays(const Frame& frame) {
    double size = typicalSize_;
    for (const SphereRecord& pair : frame.snapshot.worlds.front().record.spheres) {
        size = std::max(size, scene_->model->joints[pair.joint].length);
    }
    overlayScale_.axisLength = std::min(0.42 * size, 36 * overlayScale_.pixel * camera_.metresPerPixel());

    // Frames and clusters are about the points themselves.
    const render::Overlays& overlays = frame.ui.overlays;
    const bool mayMerge = (overlays.forces || overlays.cones) && !overlays.contacts && !overlays.clusters &&
                          render::tooSmallForPoints(camera_, overlayScale_);
    const render::Sight &first = panes_.front().sight, &last = panes_.back().sight;
    const ContactChoice choice{mayMerge,
                               overlays.chains,
                               first.section,
                               {first.subjects, last.subjects},
                               ghosting_ ? std::optional(1 - solid_) : std::nullopt};
    if (std::exchange(contactChoice_, choice) != choice) {
        chooseContacts(choice);
        scaleForces(frame);
    }
    legend_.patches = merged_;
    legend_.force = overlayScale_.referenceForce;
    legend_.chainForce = chainForce_;
}

void Viewport::scaleForces(const Frame& frame) {
    std::vector<double> forces, loads;
    for (std::size_t i = 0; i < panes_.size(); ++i) {
        if (isGhost(i)) continue;
        for (const SphereRecord& pair : frame.snapshot.worlds[i].record.spheres) forces.push_back(pair.usualForce);
        for (const ContactRecord& contact : panes_[i].marked) forces.push_back(norm(contact.force));
        for (const ContactRecord& patch : panes_[i].patches) loads.push_back(dot(patch.force, patch.normal));
    }
    overlayScale_.referenceForce = render::referenceForce(std::move(forces), overlayScale_.referenceForce);
    chainForce_ = render::referenceForce(std::move(loads), chainForce_);
}

void Viewport::chooseContacts(const ContactChoice& choice) {
    std::size_t most = 0;
    for (Pane& pane : panes_) {
        pane.marked.clear();
        pane.patches.clear();
        std::ranges::copy_if(pane.contacts, std::back_inserter(pane.marked), [&](const ContactRecord& contact) {
            return pane.sight.shows(contact.a, contact.b, contact.position);
        });
        most = std::max(most, pane.marked.size());
    }
    const bool merge = choice.mayMerge && most > kFewContacts;
    merged_ = false;
    for (Pane& pane : panes_) {
        if (merge || choice.chains) pane.patches = render::patchesOf(pane.marked);
        if (merge) {
            merged_ = merged_ || pane.patches.size() < pane.marked.size();
            pane.marked = pane.patches;
        }
        // Each person's weight would hide how they push each other.
        std::erase_if(pane.patches, [crowd = scene_->model->crowd.get()](const ContactRecord& patch) {
            return crowd != nullptr && (patch.a == crowd->ground || patch.b == crowd->ground);
        });
    }
}

void Viewport::makePictures(const Frame& frame, render::Quality quality) {
    pictures_ = {};
    for (std::size_t i = 0; i < panes_.size(); ++i) {
        if (isGhost(i)) continue;
        Picture& picture = pictures_[i].emplace(plainPicture(frame, i));
        picture.look.quality = quality;
        overlayBodies(frame, i, picture);
        overlayJoints(frame, i, picture);
        overlayContacts(frame, i, picture);
        render::outlineSection(picture, overlayScale_.pixel);
        markHandles(frame, frame.snapshot.worlds[i], picture);
    }
    if (!ghosting_) return;
    const std::size_t ghost = 1 - solid_;
    Picture& picture = *pictures_[solid_];
    const ImVec4 tint = ImGui::ColorConvertU32ToFloat4(branchColor(frame.snapshot, ghost));
    legend_.ghost = ghost;
    legend_.stray =
        render::addGhost(picture, plainPicture(frame, ghost), {tint.x, tint.y, tint.z}, overlayScale_.pixel);
    panes_[ghost].sight.presence = picture.ghost->presence;
}

Picture Viewport::plainPicture(const Frame& frame, std::size_t index) {
    const WorldSnapshot& world = frame.snapshot.worlds[index];
    const Pane& pane = panes_[index];
    Colors& colors = colors_[index];
    if (colors.model != world.model) {
        const std::size_t sceneBodies = std::min(scene_->bodies, world.model->bodies.size());
        colors = {world.model,
                  std::make_shared<const std::vector<Vec3f>>(render::bodyColors(*world.model, sceneBodies))};
    }
    Picture picture;
    picture.camera = camera_;
    picture.look = frame.ui.look;
    picture.look.muted =
        frame.ui.overlays.any() || (ghosting_ && frame.ui.look.crowdColoring == render::CrowdColoring::Group);
    picture.model = world.model;
    picture.colors = colors.byBody;
    picture.poses = pane.poses;
    picture.curvatures = pane.curvatures;
    picture.fibres = frame.ui.rods.fibres && !frame.ui.overlays.marksContacts();
    picture.asleep = world.asleep;
    picture.highlighted = pane.selected;
    picture.gridPoint = gridPoint_;
    picture.strokeReach = kOverlayReach * typicalSize_;
    picture.gaits = world.record.gaits.at(pane.phase);
    picture.presence = pane.sight.presence;
    picture.section = pane.sight.section;
    return picture;
}

void Viewport::overlayBodies(const Frame& frame, std::size_t index, Picture& picture) {
    const UiState& ui = frame.ui;
    const WorldSnapshot& world = frame.snapshot.worlds[index];
    const Pane& pane = panes_[index];
    if (ui.overlays.paint == Paint::Islands) {
        render::paintIslands(picture, world.solve.islandOf, overlayScale_);
    } else if (const auto heat = heatOf(frame, index)) {
        const render::HeatScale& scale = render::heatScale(ui.overlays.paint);
        render::paintHeat(picture, *heat, scale);
        picture.sought = render::hottestOf(*heat, scale);
        legend_.hottest.push_back(heat->empty() ? 0 : std::ranges::max(*heat));
    }
    std::ranges::copy_if(pane.selected, std::back_inserter(picture.sought),
                         [&](BodyIndex body) { return !world.model->bodies[body].isStatic(); });

    if (ui.trails && ui.tab == Tab::Checks) addCheckTrails(picture, world.record, overlayScale_.pixel);
    if (ui.overlays.trails) {
        const double time = world.time - (1 - pane.phase) * world.model->dt;
        legend_.trailsLeftOut += render::addWakes(picture, world.record.wakes, time, overlayScale_, kMostTrails);
    }
    if (ui.overlays.centres) render::addCentres(picture, overlayScale_);
    if (std::holds_alternative<BodyIndex>(ui.selection) && !pane.selected.empty()) {
        render::markBody(picture, pane.selected.front(), overlayScale_);
    }
}

void Viewport::overlayJoints(const Frame& frame, std::size_t index, Picture& picture) const {
    const UiState& ui = frame.ui;
    const Pane& pane = panes_[index];
    if (ui.joints) {
        const bool inPanel = ui.panels && ui.tab == Tab::Joints;
        render::addJointStrokes(picture, pane.joints, overlayScale_, inPanel ? std::optional(ui.joint) : std::nullopt,
                                pane.sight);
        for (const SphereRecord& pair : frame.snapshot.worlds[index].record.spheres) {
            const Joint& joint = picture.model->joints[pair.joint];
            if (!pane.sight.shows(joint, render::jointHandle(joint, pane.joints[pair.joint]))) continue;
            render::addSpheres(picture, joint, pair.trace, pair.report.forceOnB, overlayScale_);
        }
    }
    if (ui.overlays.jointFrames) render::addJointFrames(picture, pane.joints, overlayScale_, pane.sight);
}

void Viewport::overlayContacts(const Frame& frame, std::size_t index, Picture& picture) {
    const render::Overlays& overlays = frame.ui.overlays;
    const Pane& pane = panes_[index];
    legend_.spheres = !picture.globes.empty() || legend_.spheres;
    picture.friction = FrictionLimit::of(frame.snapshot.worlds[index].params);
    if (overlays.chains) {
        const double weakest =
            render::addChains(picture, pane.patches, chainForce_, overlayScale_, mostContacts(picture));
        legend_.weakestLink = std::max(legend_.weakestLink, weakest);
    }
    if (overlays.marksContacts()) {
        legend_.contactsLeftOut +=
            render::addContactStrokes(picture, pane.marked, overlays, overlayScale_, mostContacts(picture));
    }
    if (const auto contact = selectedContact(frame, frame.snapshot.worlds[index], pane)) {
        render::markContact(picture, *contact, overlayScale_);
    }
}

void Viewport::markHandles(const Frame& frame, const WorldSnapshot& world, Picture& picture) const {
    const float pixel = overlayScale_.pixel;
    if (gesture_ == Gesture::Grab && grab_.body < std::ssize(picture.poses)) {
        const Vec3 hold = toWorld(picture.poses[grab_.body], grab_.anchor_B);
        picture.highlighted.push_back(grab_.body);
        picture.marks.push_back({hold, grab_.target_W, render::kNormalColor, 2 * pixel, 0});
        picture.marks.push_back({hold, hold, render::kNormalColor, 9 * pixel, 0});
    }
    const std::vector<Vec3>& stroke = frame.ui.rods.stroke;
    for (std::size_t i = 1; gesture_ == Gesture::Draw && i < stroke.size(); ++i) {
        picture.marks.push_back({stroke[i - 1], stroke[i], render::kNormalColor, 2 * pixel, 0, true});
    }
    for (int arm = 0; arm < std::ssize(world.arms); ++arm) {
        const ArmCommand& command = frame.settings.arms[arm];
        if (command.mode != ArmMode::Target) continue;
        render::markTarget(picture, command.target, toolPose(*world.model, arm, picture.poses).position,
                           world.arms[arm].targetInReach,
                           handle_ && handle_->arm == arm ? std::optional(handle_->part) : std::nullopt, pixel);
    }
    if (!capture_) gizmo_.mark(frame, picture, pixel);
}

}  // namespace jostle::app
