#pragma once

#include <variant>

#include "engine/model/model.h"

namespace jostle {

struct AddBody {
    BodySpec body;
};

/// Takes hold of a point on a body and pulls it towards a target. Sending it again moves the target.
struct Grab {
    BodyIndex body = 0;
    Vec3 anchor_B;
    Vec3 target_W;
};

struct Release {};

struct SetGravity {
    Vec3 gravity;
};

struct SetTimeStep {
    double dt = 0;
};

struct SetMaterial {
    int material = 0;
    double friction = 0, restitution = 0;
};

/// A change to a running world, applied between two steps.
using Edit = std::variant<AddBody, Grab, Release, SetGravity, SetTimeStep, SetMaterial>;

}  // namespace jostle
