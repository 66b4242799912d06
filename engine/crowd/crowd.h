#pragma once

#include <memory>
#include <vector>

#include "engine/crowd/crowd_settings.h"
#include "engine/model/model.h"

namespace jostle {

namespace crowd {
struct FloorPlan;
class Ways;
}  // namespace crowd

/// A person is one upright capsule along its body's z axis, from the soles to the crown.
struct Person {
    BodyIndex body = 0;
    int group = 0;
    float pace = 1;  ///< The preferred speed, as a share of CrowdSettings::speed.
};

/// What a step leaves alone.
struct Crowd {
    CrowdSettings settings;
    std::vector<Person> people;  ///< Their bodies follow each other, and are the crowd's last.

    BodyIndex ground = 0;               ///< The height field, which is the crowd's first body.
    std::vector<BodyIndex> fixtures{};  ///< Walls, obstacles and the door. They rise with the highest ground.
    std::vector<BodyIndex> leaves{};    ///< Of the door, if there is one.
    int groundMaterial = 0, wallMaterial = 0, personMaterial = 0;

    std::shared_ptr<const crowd::FloorPlan> plan{};
    std::shared_ptr<const crowd::Ways> ways{};

    /// The place in `people` of any body, or -1.
    [[nodiscard]] int personOf(BodyIndex body) const {
        return people.empty() || body < people.front().body || body > people.back().body ? -1
                                                                                         : body - people.front().body;
    }
};

}  // namespace jostle
