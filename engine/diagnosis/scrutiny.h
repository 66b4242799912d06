// What the detectors and the explanations share.
#pragma once

#include <span>

#include "engine/diagnosis/frame_record.h"
#include "engine/diagnosis/quantity.h"
#include "engine/math/scalar.h"

namespace jostle::diagnosis {

/// The lengths that thresholds scale with, and a body's role. They change only with the model.
struct BodyFacts {
    float halfWidth = 0;  ///< Of its thinnest part [m].
    float arm = 0;        ///< How far a turn of a radian can move its surface [m].

    /// Half its width, or more if it is slender. Infinite unless forces move it, so a pair's is the lesser [m].
    float size = HUGE_VALF;
    float deep = HUGE_VALF;  ///< The overlap that counts as deep, likewise [m].

    bool linked = false;  ///< It has a joint, or is kinematic.
    bool inTree = false;  ///< Its joint is a coordinate, so its own mass says little.
    bool person = false;
};

std::vector<BodyFacts> factsOf(const Model& model);

/// The points of one pair of bodies.
using Points = std::span<const ContactRecord>;

template <class Visit>
void forPairs(Points contacts, const Visit& visit) {
    for (std::size_t first = 0, last = 0; first < contacts.size(); first = last) {
        while (last < contacts.size() && contacts[last].a == contacts[first].a &&
               contacts[last].b == contacts[first].b) {
            ++last;
        }
        if (!contacts[first].onRod()) visit(contacts.subspan(first, last - first));
    }
}

inline BodyIndex otherThan(BodyIndex body, const auto& pair) { return pair.a == body ? pair.b : pair.a; }

/// [N]
inline double loadOf(const ContactRecord& point) { return larger(0.0, dot(point.force, point.normal)); }
inline bool touches(const ContactRecord& point) { return loadOf(point) > 0 || point.gap < 0; }
inline Vec3 forceOn(BodyIndex body, const ContactRecord& point) { return point.b == body ? point.force : -point.force; }

/// The way in which the contact pushes the body.
inline Vec3 normalInto(BodyIndex body, const ContactRecord& point) {
    return point.b == body ? point.normal : -point.normal;
}

inline Vec3 across(const Vec3& vector, const Vec3& normal) { return vector - dot(vector, normal) * normal; }

/// Three digits with the unit, and no trailing zeros.
inline std::string figure(double value, std::string_view unit = "") { return quantity(value, unit, true); }

/// What a detector has noticed. It is cheap to make, as few are explained.
struct Finding {
    EventKind kind = EventKind::EnergyGain;
    BodyIndex body = 0, other = kWorld;
    int joint = -1;
    double amount = 0;       ///< How far it has gone, in the kind's own unit.
    double severity = 1;     ///< The same, as a multiple of its threshold.
    std::int64_t began = 0;  ///< The last frame before it.
    Points points{};
};

/// One frame, as it is searched.
struct Scrutiny {
    const FrameRecord& frame;
    const Model& model;
    std::span<const BodyFacts> facts;
    std::int64_t changedAt;  ///< The last frame at which the model or the parameters changed, or else the first.

    [[nodiscard]] std::string name(BodyIndex body) const;
    [[nodiscard]] bool moves(BodyIndex body) const { return body != kWorld && model.bodies[body].moves(); }
    [[nodiscard]] double mass(BodyIndex body) const { return model.bodies[body].mass; }
    [[nodiscard]] bool followsChange() const { return frame.step - 1 == changedAt; }
    [[nodiscard]] bool isBaseline() const { return frame.params.solver == SolverKind::Baseline; }

    /// Null if the body is in none.
    [[nodiscard]] const IslandReport* islandOf(BodyIndex body) const;

    /// Of a body's material point, as the step began and as it ended.
    [[nodiscard]] Vec3 velocityBefore(BodyIndex body, const Vec3& point) const;
    [[nodiscard]] Vec3 velocityAfter(BodyIndex body, const Vec3& point) const;

    /// Those of its pairs that bear load.
    [[nodiscard]] std::vector<Points> loadedPairsOf(BodyIndex body) const;

    /// The sum of its joints' forces on it [N].
    [[nodiscard]] Vec3 jointForceOn(BodyIndex body) const;

    /// The force of the user's grab, if that is on this body: what its weight, contacts and joints do not explain [N].
    [[nodiscard]] std::optional<Vec3> grabOn(BodyIndex body) const;

    /// An event with all but its words. Its fork starts a little before the finding began, but never before a change,
    /// which would overrule the remedy.
    [[nodiscard]] Event eventOf(const Finding& finding) const;
};

}  // namespace jostle::diagnosis
