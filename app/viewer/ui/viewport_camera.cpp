#include "app/viewer/ui/viewport.h"
#include "engine/crowd/crowd.h"

namespace jostle::app {
namespace {

/// A crowd that grows or shrinks by less than this leaves the user's camera where it is.
constexpr double kLargeChange = 1.5;

/// Whether a restart has made the crowd so different that the old view of it is of no use.
bool outgrows(const SceneInfo& was, const SceneInfo& is) {
    if (!was.model->crowd || !is.model->crowd || !was.camera || !is.camera) return false;
    const double growth = norm(is.camera->eye - is.camera->target) / norm(was.camera->eye - was.camera->target);
    return was.model->crowd->settings.layout != is.model->crowd->settings.layout || growth > kLargeChange ||
           growth < 1 / kLargeChange;
}

bool baseDiffers(const SceneInfo& was, const SceneInfo& is) { return was.initial.floating != is.initial.floating; }

}  // namespace

void Viewport::aimAtRun(const SceneInfo* was, const SceneInfo& is, std::vector<render::Ball> subject) {
    const bool untouched = !framed_.empty() || (camera_.eye() == sceneView_.eye && camera_.target == sceneView_.target);
    const bool newScene = was == nullptr || was->source != is.source;
    const bool remade = !newScene && (is.model->crowd || baseDiffers(*was, is));
    if (!newScene && !(remade && (untouched || outgrows(*was, is)))) return;
    const render::Camera standard;
    camera_.yaw = standard.yaw;
    camera_.pitch = standard.pitch;
    framed_ = std::move(subject);
    framing_.reset();
    followed_.reset();
    if (is.camera) {
        camera_.lookAt(is.camera->eye, is.camera->target);
        sceneView_ = {camera_.eye(), camera_.target};
        framed_.clear();
    }
}

void Viewport::followRobot(const Frame& frame) {
    const auto& robots = scene_->model->robots;
    // Under a grab the pointer would run after the body for ever.
    if (!frame.ui.followRobot || robots.empty() || gesture_ == Gesture::Grab) {
        followed_.reset();
        return;
    }
    const BodyIndex root = robots[frame.ui.robot]->firstBody;
    const Vec3& now = (ghosting_ ? panes_[solid_] : panes_.back()).poses[root].position;
    if (!followed_)
        followed_ = frame.snapshot.scene->run == followedRun_ ? now : scene_->model->info[root].initialPose.position;
    followedRun_ = scene_->run;
    const Vec3 moved = scaled(now - *std::exchange(followed_, now), Vec3{1, 1, 0});
    camera_.target += moved;
    for (render::Ball& ball : framed_) ball.centre += moved;
}

}  // namespace jostle::app
