// What a sweep does to links, one at a time.
#pragma once

#include "engine/solver/sweep/contact_law.h"
#include "engine/solver/sweep/scalar_lanes.h"

namespace jostle::sweep {

template <class T>
JOSTLE_INLINE T dot(const Six<T>& a, const Six<T>& b) {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

/// What an anchor's arc adds to its mean velocity over the substep, beyond its tangent. A joint that allows for this
/// is closed at the substep's end, and loses no energy to being pulled back (the SHAKE method).
template <class T>
JOSTLE_INLINE Vector3<T> arcSpeed(const Arc& arc, const Vector3<T>& scaledSpin) {
    const Vector3<T> turn = cast<T>(arc.freeTurn) + cast<T>(arc.turnPerSpin) * scaledSpin;
    const T angle2 = squaredNorm(turn), s = smaller(angle2, T(1));
    const Vector3<T> tangent = cross(turn, cast<T>(arc.lever));
    // Rodrigues' formula as a series. It fades beyond a radian, so that a wild iterate cannot feed on itself.
    const T inward = T(1) / 2 - s * (T(1) / 24 - s * (T(1) / 720)), back = s * (T(1) / 6 - s * (T(1) / 120));
    return (inward * cross(turn, tangent) - back * tangent) / larger(angle2, T(1));
}

/// A link's speeds along its tangents, corrected for its terms' `arcs`, and for a rod that lengthens as its ends move
/// sideways.
template <class T>
JOSTLE_INLINE Vector3<T> alongArcs(const Link& link, Vector3<T> speed, const Vector3<T>& arcs) {
    speed += cast<T>(link.arcFrame).transposedTimes(arcs);
    if (link.bend == 0) return speed;
    const Vector3<T> side = speed - cast<T>(link.sideOffset);
    const T bend(link.bend), s = smaller(square(bend) * (square(side.y) + square(side.z)), T(1) / 2);
    speed.x += s * (T(1) / 2 + s * (T(1) / 8 + s * (T(1) / 16))) / bend;  // 1 - sqrt(1 - s)
    return speed;
}

/// The change of a bounded link's impulses, row after row. `speed` has the compliance in it.
template <class T>
JOSTLE_INLINE Vector3<T> boundedStep(const Link& link, const Vector3<T>& impulse, Vector3<T> speed) {
    Vector3<T> step;
    JOSTLE_UNROLL
    for (int k = 0; k < 3; ++k) {
        const Vector3<T> column = cast<T>(link.coupling.column[k]);
        step[k] = clamped(-speed[k] / (column[k] + T(link.compliance[k])), T(link.low[k]) - impulse[k],
                          T(link.high[k]) - impulse[k]);
        speed += step[k] * column;
    }
    return step;
}

/// The change of the impulses that meets the conditions of a link that is not a cone.
template <class T>
JOSTLE_INLINE Vector3<T> rowsStep(const Link& link, const Vector3<T>& impulse, const Vector3<T>& speed) {
    return link.kind == LinkKind::Equality ? -(cast<T>(link.mass) * speed) : boundedStep(link, impulse, speed);
}

/// The speeds that such a step corrects. Bounded rows can work against each other, so each counts by itself.
template <class T>
JOSTLE_INLINE Vector3<T> wrongSpeeds(const Link& link, const Vector3<T>& step) {
    const Matrix3<T> k = cast<T>(link.coupling);
    return link.kind == LinkKind::Equality ? k * step : scaled(step, {k.column[0].x, k.column[1].y, k.column[2].z});
}

JOSTLE_INLINE void applyLinkImpulse(const Arrays& arrays, const Link& link, const Vec3f& impulse) {
    for (int t = link.firstTerm; t < link.firstTerm + link.termCount; ++t) {
        const Six<float>* rows = arrays.terms[t].rows;
        Six<float>& velocity = arrays.velocities[arrays.terms[t].segment].value;
        velocity.linear += impulse.x * rows[0].linear + impulse.y * rows[1].linear + impulse.z * rows[2].linear;
        velocity.angular += impulse.x * rows[0].angular + impulse.y * rows[1].angular + impulse.z * rows[2].angular;
    }
}

JOSTLE_INLINE void warmStartLink(const Arrays& arrays, int index) {
    applyLinkImpulse(arrays, arrays.links[index], loadRows<3>(ScalarLanes{index % kLanes}, arrays.linkImpulses(index)));
}

JOSTLE_INLINE Vec3f linkSpeeds(const Arrays& arrays, const Link& link) {
    Vec3f speed = link.bias, arcs;
    for (int t = link.firstTerm; t < link.firstTerm + link.termCount; ++t) {
        const Six<float>* rows = arrays.terms[t].rows;
        const Six<float>& velocity = arrays.velocities[arrays.terms[t].segment].value;
        speed += {dot(rows[0], velocity), dot(rows[1], velocity), dot(rows[2], velocity)};
        if (link.followsArcs) arcs += arcSpeed(arrays.terms[t].arc, velocity.angular);
    }
    return link.followsArcs ? alongArcs(link, speed, arcs) : speed;
}

template <Friction Law>
JOSTLE_INLINE void solveLink(const Arrays& arrays, int index) {
    const Link& link = arrays.links[index];
    const ScalarLanes access{index % kLanes};
    const Vec3f speed = linkSpeeds(arrays, link);
    const Vec3f impulse = loadRows<3>(access, arrays.linkImpulses(index));
    const bool cone = link.kind == LinkKind::Cone;
    const Vec3f step = cone ? contactStep<Law>(impulse, speed, link.response, link.friction, arrays.polygon)
                            : rowsStep(link, impulse, speed + scaled(link.compliance, impulse));
    storeRows<3>(access, arrays.linkImpulses(index), impulse + step);
    applyLinkImpulse(arrays, link, step);

    const Vec3f wrong = cone ? wrongSpeeds(step, link.response) : wrongSpeeds(link, step);
    Change& change = arrays.changes[arrays.batchCount + index / kLanes];
    access.store(change.energy, dot(wrong, step));
    access.store(change.error, dot(wrong, wrong));
}

}  // namespace jostle::sweep
