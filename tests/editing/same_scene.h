// Comparing a scene with what its saved file reads as. Bodies go by name, as a file may list them in another order.
#pragma once

#include <filesystem>

#include "engine/io/scene.h"
#include "engine/simulation.h"

namespace jostle::test {

inline const std::filesystem::path kSource = JOSTLE_SOURCE;

BodyIndex bodyNamed(const Model& model, const std::string& name);

/// Of the body frame, now.
Pose placeOf(const Simulation& simulation, BodyIndex body);

/// Checks the two worlds' bodies as they are now, their joints, and how each two materials mix.
void checkSameWorld(const Simulation& wanted, const Simulation& read);

/// The farthest that a body's frame is from its namesake's, with a turn counted at the body's radius [m].
double separation(const Simulation& a, const Simulation& b);

/// The scene with the edits that its simulation has had.
Scene edited(Scene scene, const Simulation& simulation);

/// A file from the folder `robots` in JOSTLE_TEST_DATA. The test is skipped without it.
std::string realRobot(const std::string& name);

}  // namespace jostle::test
