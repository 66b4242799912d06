#pragma once

#include <span>
#include <vector>

#include "engine/base/stage_clock.h"
#include "engine/collision/broad_phase.h"
#include "engine/model/contact.h"

namespace jostle {

/// Makes persistent, speculative contacts: every point that could close within the next step, with the force that the
/// pair carried there in the last one.
class ContactFinder {
public:
    /// `margin` [m] is added to the distance that the bodies can travel. `previous` and `out` are sorted by pair.
    void find(const Model& model, std::span<const Pose> poses, std::span<const Twist> velocities, double margin,
              std::span<const Contact> previous, std::vector<Contact>& out, StageClock& clock);

private:
    /// How far a body's surface can move in one step [m].
    struct Travel {
        Vec3 shift;
        double distance = 0, byTurning = 0;
    };

    BroadPhase broadPhase_;
    Collector<Contact> collector_;
    std::vector<Collider> colliders_;
    std::vector<Travel> travel_;
    std::vector<double> reach_;
};

}  // namespace jostle
