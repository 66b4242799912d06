#pragma once

#include <map>
#include <vector>

#include "engine/base/shared_log.h"
#include "engine/diagnosis/frame_record.h"
#include "engine/io/expectation.h"
#include "engine/model/sphere_on_sphere.h"
#include "engine/rod/study/study_point.h"
#include "render/gait.h"
#include "render/sphere_overlay.h"
#include "render/trail.h"
#include "render/wakes.h"

namespace jostle::app {

/// One sphere-on-sphere joint, up to the last step.
struct SphereRecord {
    int joint = 0;
    SphereContactReport report;
    render::SphereTrace trace;
    double usualForce = 0;  ///< Its mean over the last few seconds, to which the arrow is scaled [N].
};

/// What is followed through every step of a run, and handed on when another solver takes over.
struct Record {
    Checker checks;
    std::map<BodyIndex, render::Trail> trails;  ///< Of the origins of the first bodies checked, until that is settled.
    std::vector<SphereRecord> spheres;
    render::Gaits gaits;
    render::Wakes wakes;
    std::vector<StudyPoint> study;     ///< Of a scene that validates rods: its present results.
    SharedLog<StudyPoint> studyTrace;  ///< All so far, if the study is one that draws curves.

    /// Starts from the simulation's present state, which the frame shows.
    Record(const FrameRecord& frame, const Simulation& simulation, Checker checker);

    /// For a recording's frames. It has no checks, and its spheres no accelerations.
    explicit Record(const FrameRecord& frame);
    Record() = default;

    /// Call it after each step that did not blow up. In a recording there is no `simulation`.
    void observe(const FrameRecord& frame, const Simulation* simulation);

    /// Call it after each edit, so that a change shows while paused.
    void refresh(const FrameRecord& frame, const Simulation* simulation);

    /// The memory that a copy takes.
    [[nodiscard]] std::size_t bytes() const;
};

}  // namespace jostle::app
