// The scene format's small values, and how a change gets into what the user wrote.
#pragma once

#include <initializer_list>

#include "engine/io/writer/json_tree.h"
#include "engine/math/pose.h"

namespace jostle::writer {

/// Without the noise that a change of frame leaves in the last digits. It suits values of everyday size.
Vec3 tidied(const Vec3& vector);
Pose tidied(const Pose& pose);

Json toJson(const Vec3& vector);
Json toJson(const Quat& turn);

/// These leave out what is 0, or not turned.
void putNumber(Json& object, std::string_view key, double value, double usual = 0);
void putVector(Json& object, std::string_view key, const Vec3& vector);
void putPose(Json& object, const Pose& pose);

/// Of an object with a "position" and an "orientation", either of which may be missing.
Pose poseIn(const Json& object);

/// Whether they differ by more than rounding does.
bool differ(const Pose& a, const Pose& b);
bool differ(const Twist& a, const Twist& b);

/// Keys that say one thing in several ways, so that one of them cannot change alone.
using KeyGroup = std::initializer_list<std::string_view>;

/// Changes the keys of `written` in which the description `now` differs from the description `before`.
void merge(const Json& before, const Json& now, Json& written, std::initializer_list<KeyGroup> groups = {});

}  // namespace jostle::writer
