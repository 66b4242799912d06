#include "engine/io/writer/values.h"

#include <algorithm>

namespace jostle::writer {
namespace {

constexpr double kPlaces = 1e11, kNoise = 1e-14;
constexpr double kSame = 1e-9;  ///< [m], [rad], and the same in a second.

double tidied(double value) {
    const double round = std::round(value * kPlaces) / kPlaces;
    return std::abs(round - value) <= kNoise * std::max(1.0, std::abs(value)) ? round : value;
}

}  // namespace

Vec3 tidied(const Vec3& vector) { return {tidied(vector.x), tidied(vector.y), tidied(vector.z)}; }

Pose tidied(const Pose& pose) {
    return {tidied(pose.position), {tidied(pose.orientation.w), tidied(pose.orientation.v)}};
}

Json toJson(const Vec3& vector) {
    return Json::array({Json::number(vector.x), Json::number(vector.y), Json::number(vector.z)});
}

Json toJson(const Quat& turn) {
    Json json = toJson(turn.v);
    json.children().insert(json.children().begin(), Json::number(turn.w));
    return json;
}

void putNumber(Json& object, std::string_view key, double value, double usual) {
    if (value != usual) object.put(key, Json::number(value));
}

void putVector(Json& object, std::string_view key, const Vec3& vector) {
    if (vector != Vec3{}) object.put(key, toJson(vector));
}

void putPose(Json& object, const Pose& pose) {
    putVector(object, "position", pose.position);
    if (pose.orientation.v != Vec3{}) object.put("orientation", toJson(pose.orientation));
}

Pose poseIn(const Json& object) {
    const auto lastThree = [](const Json& list) {
        const auto parts = std::span(list.children()).last(3);
        return Vec3{parts[0].asNumber(), parts[1].asNumber(), parts[2].asNumber()};
    };
    Pose pose;
    if (const Json* position = object.find("position")) pose.position = lastThree(*position);
    if (const Json* turn = object.find("orientation")) {
        pose.orientation = normalized(Quat{turn->children()[0].asNumber(), lastThree(*turn)});
    }
    return pose;
}

bool differ(const Pose& a, const Pose& b) {
    return norm(a.position - b.position) > kSame + kNoise * norm(a.position) ||
           2 * norm((conjugate(a.orientation) * b.orientation).v) > kSame;
}

bool differ(const Twist& a, const Twist& b) { return norm(a.linear - b.linear) + norm(a.angular - b.angular) > kSame; }

void merge(const Json& before, const Json& now, Json& written, std::initializer_list<KeyGroup> groups) {
    const auto take = [&](std::string_view key) {
        if (const Json* value = now.find(key)) {
            written.put(key, *value);
        } else {
            written.erase(key);
        }
    };
    for (const Json* description : {&before, &now}) {
        for (const Json& member : description->children()) {
            const Json* other = (description == &now ? before : now).find(member.key());
            if (other != nullptr && other->matches(member)) continue;
            take(member.key());
            for (const KeyGroup& group : groups) {
                if (std::ranges::count(group, member.key()) > 0) std::ranges::for_each(group, take);
            }
        }
    }
}

}  // namespace jostle::writer
