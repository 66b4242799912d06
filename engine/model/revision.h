// Changes to a model's bodies. Each throws std::invalid_argument, and changes nothing, if it makes no sense.
#pragma once

#include "engine/model/model.h"

namespace jostle {

/// That it exists, is no carrier, and has not been deleted.
void checkEditable(const Model& model, BodyIndex body);

/// The robot that it is a part of, or null.
const Robot* robotWith(const Model& model, BodyIndex body);

/// Whether it is one of a crowd's people, or a part of their arena.
bool isInCrowd(const Model& model, BodyIndex body);

/// Why it cannot be deleted, or moved. Null if it can.
const char* objectionToRemoving(const Model& model, BodyIndex body);
const char* objectionToMoving(const Model& model, BodyIndex body);

/// `velocity` is kept for its return.
void removeBody(Model& model, BodyIndex body, const Twist& velocity = {});

/// With those of its joints whose other body is there. Returns their places.
std::vector<int> restoreBody(Model& model, BodyIndex body);

/// The inertia scales with it.
void setMass(Model& model, BodyIndex body, double mass);

/// The place of the material of that name, which is added if there is none.
int findOrAddMaterial(Model& model, const Material& material);

/// What addBody() would make such a body from, as it starts, but for its path.
BodySpec specOf(const Model& model, BodyIndex body);

}  // namespace jostle
