#pragma once

#include <span>
#include <vector>

#include "engine/base/stage_clock.h"
#include "engine/collision/broad_phase.h"
#include "engine/collision/travel.h"
#include "engine/model/contact.h"

namespace jostle {

/// Makes persistent, speculative contacts: every point that could close within the next step, with the force that the
/// pair carried there in the last one.
class ContactFinder {
public:
    /// `margin` [m] is added to the distance that the bodies can travel. `previous` and `out` are sorted by pair.
    /// `asleep` is by body, or empty. A pair whose bodies are each static or asleep keeps its `previous` contacts.
    void find(const Model& model, std::span<const Pose> poses, std::span<const Twist> velocities, double margin,
              std::span<const Contact> previous, std::vector<Contact>& out, StageClock& clock,
              std::span<const char> asleep = {});

private:
    [[nodiscard]] bool sleeps(const Model& model, BodyPair pair) const;
    void collidePairs(const Model& model, std::span<const BodyPair> pairs, std::span<const Contact> previous,
                      std::vector<Contact>& out);
    double dropNearMisses(const Model& model, std::vector<Contact>& contacts);
    bool kickStruckBodies(const Model& model, std::span<const Contact> contacts);
    void followBlows(const Model& model, std::span<const Contact> previous, std::vector<Contact>& contacts,
                     StageClock& clock);

    BroadPhase broadPhase_;
    Collector<Contact> collector_;
    double restMargin_ = 0;  ///< For bodies that stand still [m].
    std::span<const char> asleep_;
    std::vector<Collider> colliders_;
    std::vector<Travel> travel_;
    std::vector<double> reach_;

    std::vector<int> nearMisses_;
    std::vector<char> striking_;  ///< By body.

    std::vector<Vec3> kicks_;  ///< By body: how far a blow may move it beyond its travel; mostly zero.
    std::vector<BodyPair> kickedPairs_;
    std::vector<Contact> kickedContacts_, merged_;
};

}  // namespace jostle
