#pragma once

#include <vector>

#include "engine/crowd/crowd_settings.h"
#include "engine/model/model.h"

namespace jostle {

/// A person is one upright capsule along its body's z axis, from the soles to the crown.
struct Person {
    BodyIndex body = 0;
    int group = 0;
};

/// What a step leaves alone.
struct Crowd {
    CrowdSettings settings;
    std::vector<Person> people;
};

}  // namespace jostle
