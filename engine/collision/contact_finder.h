#pragma once

#include <span>
#include <vector>

#include "engine/base/stage_clock.h"
#include "engine/collision/ground_seams.h"
#include "engine/collision/travellers.h"

namespace jostle {

/// Makes persistent, speculative contacts: every point that could close within the next step, with the force that the
/// pair carried there in the last one.
class ContactFinder {
public:
    /// `margin` [m] is added to the distance that the bodies can travel. `previous` and `out` are sorted by pair.
    /// `asleep` is by body, or empty. A pair whose bodies are each static or asleep keeps its `previous` contacts.
    /// Unless `continuous`, it does not look ahead, and makes only the points that are within `margin` now.
    /// With `restingPlaces`, which only it may change or clear, boxes that have barely moved keep their points too.
    void find(const Model& model, std::span<const Pose> poses, std::span<const Twist> velocities, double margin,
              std::span<const Contact> previous, std::vector<Contact>& out, StageClock& clock,
              std::span<const char> asleep = {}, bool continuous = true, std::vector<Pose>* restingPlaces = nullptr);

private:
    /// A contact that would end the step in overlap, by `depth` [m].
    struct Closing {
        int contact;
        bool misses;
        double depth;
    };

    void collidePairs(const Outset& outset, std::span<const BodyPair> pairs, std::vector<Contact>& out);
    double dropNearMisses(const Outset& outset, std::vector<Contact>& contacts);
    bool kickStruckBodies(const Outset& outset, std::span<const Contact> contacts);
    void followBlows(const Outset& outset, std::vector<Contact>& contacts, StageClock& clock);
    void unsettle(BodyIndex body);

    std::span<Pose> restingPlaces_;
    BroadPhase broadPhase_;
    std::span<const BodyPair> pairs_;
    Collector<Contact> collector_;
    std::vector<Collider> colliders_;
    std::vector<Travel> travel_;
    std::vector<double> reach_;
    std::vector<char> rests_;  ///< By body.
    GroundSeams seams_;

    std::vector<Outlook> outlooks_;  ///< By body; empty unless there are travellers.
    Collector<Closing> closingCollector_;
    std::vector<Closing> closings_;
    std::vector<int> nearMisses_;
    std::vector<char> striking_;  ///< By body.

    std::vector<Vec3> kicks_;  ///< By body: how far a blow may move it beyond its travel; mostly zero.
    std::vector<BodyPair> kickedPairs_;
    std::vector<Contact> kickedContacts_;
};

}  // namespace jostle
