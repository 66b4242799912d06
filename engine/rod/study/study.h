#pragma once

#include "engine/report.h"
#include "engine/rod/study/study_point.h"
#include "engine/rod/world/rod_set.h"

namespace jostle {

/// What the model's RodStudy measures in one frame, on the axes of master_curves.h. A rod that has nothing to show yet
/// is left out.
std::vector<StudyPoint> measureStudy(const Model& model, std::span<const Pose> poses, std::span<const Vec3> curvatures,
                                     std::span<const ContactRecord> contacts);

/// Whether each rod draws a curve as time goes on, and does not just come to rest at a point.
inline bool drawsCurves(RodStudy study) { return study == RodStudy::StickSlip || study == RodStudy::ThreePointBend; }

}  // namespace jostle
