// From a finding to its likely cause, the evidence and the remedies. docs/events.md lists the causes.
#pragma once

#include "engine/diagnosis/scrutiny.h"

namespace jostle::diagnosis {

Event explainEnergyGain(const Scrutiny& scene, const Finding& finding);
Event explainSlip(const Scrutiny& scene, const Finding& finding);
Event explainOverlap(const Scrutiny& scene, const Finding& finding);
Event explainTunnelling(const Scrutiny& scene, const Finding& finding);
Event explainSaturation(const Scrutiny& scene, const Finding& finding);
Event explainCap(const Scrutiny& scene, const Finding& finding);
Event explainBlowUp(const Scrutiny& scene, const Finding& finding);

// Each of these gives an event its cause and its remedies, and adds to its evidence. Those that return false do not
// apply, and leave it alone.

/// Why the island of the event's body was not solved. Returns the two bodies of a mass ratio, the heavier first.
std::optional<std::pair<BodyIndex, BodyIndex>> blameSolver(const Scrutiny& scene, Event& event);

/// Something that no force can stop presses the body against something else.
bool blameCrush(const Scrutiny& scene, Event& event);

/// The user pulls on one of the event's two bodies.
bool blameGrab(const Scrutiny& scene, Event& event);

/// Whether a mechanism squeezes the body, and the points are those of one of its jaws.
bool isGripped(const Scrutiny& scene, BodyIndex body, Points points);

/// The body slides between others that squeeze it.
bool blameGrip(const Scrutiny& scene, const Finding& finding, Event& event);

/// Such as "stopped at the iteration cap, after 10 sweeps, with residual 3.0e-02 m/s".
std::string describeSolve(const IslandReport& island);

}  // namespace jostle::diagnosis
