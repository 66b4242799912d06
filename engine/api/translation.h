// Between the public types and the engine's own. In jostle::v1 a plain name is the public one.
#pragma once

#include <jostle/body.h>

#include <string_view>

#include "engine/io/input_error.h"
#include "engine/model/model.h"
#include "engine/model/params.h"

namespace jostle::v1 {

inline jostle::Vec3 inward(const Vec3& a) { return {a.x, a.y, a.z}; }
inline jostle::Quat inward(const Quat& q) { return {q.w, {q.x, q.y, q.z}}; }
inline jostle::Pose inward(const Pose& pose) { return {inward(pose.position), inward(pose.orientation)}; }
inline Twist inward(const Velocity& velocity) { return {inward(velocity.linear), inward(velocity.angular)}; }

inline Vec3 outward(const jostle::Vec3& a) { return {a.x, a.y, a.z}; }
inline Quat outward(const jostle::Quat& q) { return {q.w, q.v.x, q.v.y, q.v.z}; }
inline Pose outward(const jostle::Pose& pose) { return {outward(pose.position), outward(pose.orientation)}; }
inline Velocity outward(const Twist& velocity) { return {outward(velocity.linear), outward(velocity.angular)}; }

/// Runs `action`, and turns the engine's refusals into the public Error.
template <class Action>
decltype(auto) guarded(const Action& action) {
    try {
        return action();
    } catch (const std::invalid_argument& refusal) {
        throw Error(refusal.what());
    } catch (const InputError& refusal) {
        throw Error(refusal.what());
    }
}

// The rest throw Error.

/// Of a body that is there.
BodyIndex indexOf(const Model& model, BodyId body);

/// All but its material.
BodySpec specOf(const BodyDesc& body);

/// Named after its figures, so that bodies which have the same share it.
Material materialOf(const BodyDesc& body);

/// With its material. It changes nothing if it throws.
BodyIndex addTo(Model& model, const BodyDesc& body);

void setParameter(Params& params, std::string_view key, double value);

}  // namespace jostle::v1
