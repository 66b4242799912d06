// The generated scenes whose converged solves teach the prior what single impacts cannot.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/learn/prior_fit.h"
#include "engine/model/model.h"

namespace jostle {

/// Scene i is of kind i % 3: bodies poured on a deep pile, thrown together in three layers, or scattered on a floor.
inline constexpr std::array<std::string_view, 3> kClusterSceneKinds{"poured", "thrown", "scattered"};

/// By then the last bodies have landed.
inline constexpr int kClusterSceneSteps = 64;

/// One in five is for checking, never for fitting.
inline bool isHeldOutScene(int index) { return index % 5 == 4; }

/// From the seed and the index alone. Shapes, sizes, masses and friction vary.
Model clusterScene(std::uint32_t seed, int index);

/// Runs that scene with ten times the usual sweeps.
LessonSums clusterLessons(std::uint32_t seed, int index);

}  // namespace jostle
