#pragma once

#include "engine/diagnosis/scrutiny.h"

namespace jostle::diagnosis {

/// To two significant digits, as one would type it.
double roundedUp(double value);

/// `key` is one of paramTable()'s.
SetParam setting(std::string_view key, double value);

Remedy useOptimizer();

Remedy stop(const Scrutiny& scene, BodyIndex kinematic);

/// Nothing if there are as many as there can be.
void offerSubsteps(const Scrutiny& scene, int factor, Event& event);

/// Gives the body at least this friction on each of the others.
Remedy raiseFriction(const Scrutiny& scene, BodyIndex body, std::span<const BodyIndex> others, double friction);

}  // namespace jostle::diagnosis
