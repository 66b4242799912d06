#include "app/viewer/physics/record.h"

#include <algorithm>

#include "engine/base/bytes.h"
#include "engine/rod/study/study.h"
#include "engine/simulation.h"

namespace jostle::app {
namespace {

constexpr std::size_t kLongestTrace = 420, kAllTraces = 4000;  ///< [points]
constexpr std::size_t kMostTrails = 6;
constexpr std::size_t kMostStudyPoints = 20'000;
constexpr double kForceMemory = 3;  ///< [s]

Vec3 originOf(const FrameRecord& frame, BodyIndex body) {
    return frame.model->bodies[body].originPose(frame.poses[body]).position;
}

SphereContactReport recordedReport(const FrameRecord& frame, int joint) {
    const Vec3& force = frame.joints[joint].force;
    return {sphereContact(frame.model->joints[joint], frame.poses, frame.velocities), -force, force};
}

}  // namespace

Record::Record(const FrameRecord& frame) {
    const std::vector<Joint>& joints = frame.model->joints;
    for (int i = 0; i < std::ssize(joints); ++i) {
        if (joints[i].type == JointType::SphereOnSphere) spheres.push_back({i, {}, {}});
    }
    refresh(frame, nullptr);
    wakes.follow(*frame.model, frame.time, frame.poses);
}

Record::Record(const FrameRecord& frame, const Simulation& simulation, Checker checker) : Record(frame) {
    checks = std::move(checker);
    for (const Expectation& expectation : checks.expectations()) {
        if (trails.size() == kMostTrails) break;
        const double size = render::middleWidth(frame.model->bodies[expectation.body].shape);
        trails.try_emplace(expectation.body, originOf(frame, expectation.body), 0.1 * size);
    }
    refresh(frame, &simulation);
}

void Record::observe(const FrameRecord& frame, const Simulation* simulation) {
    for (auto& [body, trail] : trails) {
        if (!checks.finished()) trail.follow(originOf(frame, body));
    }
    if (simulation != nullptr) checks.observe(*simulation);
    refresh(frame, simulation);
    wakes.follow(*frame.model, frame.time, frame.poses);
    for (const StudyPoint& point : study) {
        if (drawsCurves(frame.model->rods->study) && studyTrace.size() < kMostStudyPoints) studyTrace.add(point);
    }
    const double weight = std::min(frame.model->dt / std::min(frame.time, kForceMemory), 1.0);
    for (SphereRecord& pair : spheres) {
        const double force = norm(pair.report.forceOnB);
        pair.usualForce = pair.usualForce == 0 ? force : std::lerp(pair.usualForce, force, weight);
    }
}

void Record::refresh(const FrameRecord& frame, const Simulation* simulation) {
    gaits.follow(*frame.model, frame.step, frame.poses, frame.crowd.walkers);
    study = measureStudy(*frame.model, frame.poses, frame.curvatures, frame.contacts);
    for (SphereRecord& pair : spheres) {
        pair.report = simulation != nullptr ? simulation->sphereContact(pair.joint) : recordedReport(frame, pair.joint);
        pair.trace.follow(frame.model->joints[pair.joint], frame.poses,
                          std::min(kLongestTrace, kAllTraces / spheres.size()));
    }
}

std::size_t Record::bytes() const {
    std::size_t sum = gaits.bytes() + wakes.bytes() + bytesOf(spheres, study, checks.expectations(), checks.results());
    for (const auto& [body, trail] : trails) sum += bytesOf(trail.points());
    for (const SphereRecord& pair : spheres) sum += bytesOf(pair.trace.points());
    return sum;
}

}  // namespace jostle::app
