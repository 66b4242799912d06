// Fits a pair's contacts to the paths that its bodies are foreseen to take.
#pragma once

#include <span>
#include <vector>

#include "engine/collision/track.h"
#include "engine/collision/travellers.h"

namespace jostle {

/// A point found later in the step, from the ground to the body.
struct Foreseen {
    Touch touch;
    double time = 0;
    bool strikes = false;
    Pose ofGround, ofBody;  ///< At that time.
};

struct TrackedPair {
    const Outset& outset;
    GroundedPair sides;
    const Track &ground, &body;
    const Outlook &groundOutlook, &bodyOutlook;

    /// Whether a contact made at the start of the step would stop the bodies where they do not meet.
    [[nodiscard]] bool isGhost(const Contact& contact) const;

    /// Appends the contacts that are `present` and no ghosts, and those of the `foreseen` that add to them.
    void merge(std::span<const Contact> present, std::span<const Foreseen> foreseen, std::vector<Contact>& out) const;

    [[nodiscard]] double graze() const { return grazeOf(ground.body->shape, body.body->shape); }
    [[nodiscard]] double horizon() const { return smaller(ground.horizon, body.horizon); }
    [[nodiscard]] double sunk() const { return larger(ground.sunk, body.sunk); }
    [[nodiscard]] bool struck() const { return ground.struck() || body.struck(); }
    [[nodiscard]] bool flies() const { return !bodyOutlook.held && !(groundOutlook.held && ground.body->moves()); }

private:
    [[nodiscard]] double openingBy(const Contact& contact, double time) const;
    [[nodiscard]] bool isCrossed(const Contact& contact, double until, double tolerance) const;
    [[nodiscard]] bool standsFor(const Contact& one, const Contact& other) const;
    [[nodiscard]] bool misleads(const Contact& contact, std::span<const Foreseen> foreseen) const;
    [[nodiscard]] bool turnsAsOne(std::span<const Contact> present) const;
    [[nodiscard]] bool slidesFar(const Contact& contact) const;
    [[nodiscard]] Contact withArmsOfImpact(const Foreseen& point) const;
    [[nodiscard]] Contact withPointsOfImpact(const Foreseen& point) const;
    [[nodiscard]] bool fit(const Foreseen& point, Contact& contact) const;
};

}  // namespace jostle
