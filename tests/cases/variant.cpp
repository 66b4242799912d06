#include "tests/cases/variant.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/io/scene.h"

namespace jostle::test {
namespace {

using Json = nlohmann::json;

Vec3 mirror(const Variant& variant, const Vec3& a) { return variant.mirrored ? Vec3{a.y, a.x, a.z} : a; }

/// For a spin or an axis of rotation, whose sense a mirror turns round.
Vec3 mirrorAxial(const Variant& variant, const Vec3& a) { return variant.mirrored ? -mirror(variant, a) : a; }

Vec3 toVector(const Json& a) { return {a[0], a[1], a[2]}; }
Json toJson(const Vec3& a) { return Json::array({a.x, a.y, a.z}); }

/// Multiplies every number in it.
void scaleAll(Json& value, double factor) {
    if (value.is_number()) value = factor * value.get<double>();
    if (!value.is_array()) return;
    for (Json& element : value) scaleAll(element, factor);
}

void scale(Json& object, std::initializer_list<const char*> keys, double factor) {
    for (const char* key : keys) {
        if (object.contains(key)) scaleAll(object[key], factor);
    }
}

void change(Json& object, const char* key, const auto& map) {
    if (object.contains(key)) object[key] = toJson(map(toVector(object[key])));
}

void forEach(Json& object, const char* key, const auto& visit) {
    if (!object.contains(key)) return;
    for (Json& element : object[key]) visit(element);
}

void reverse(Json& object, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
        if (object.contains(key)) std::reverse(object[key].begin(), object[key].end());
    }
}

void setDefault(Json& object, const char* key, const Json& value) {
    if (!object.contains(key)) object[key] = value;
}

class SceneChanger {
public:
    explicit SceneChanger(const Variant& variant) : v_(variant) {}

    void changeScene(Json& scene) const {
        setDefault(scene, "gravity", toJson(Model{}.gravity));
        setDefault(scene, "dt", Model{}.dt);
        setDefault(scene, "duration", Scene{}.duration);
        change(scene, "gravity", [&](const Vec3& g) { return v_.length / (v_.time * v_.time) * direction(g); });
        scale(scene, {"dt", "duration"}, v_.time);
        for (const char* key : {"materials", "material_pairs"}) {
            forEach(scene, key, [&](Json& m) { scale(m, {"rolling_resistance", "spinning_resistance"}, v_.length); });
        }
        forEach(scene, "bodies", [&](Json& body) { changeBody(body); });
        forEach(scene, "joints", [&](Json& joint) { changeJoint(joint); });
        if (v_.reversed) reverse(scene, {"bodies", "joints"});
        scene.erase("expect");
        scene.erase("camera");
    }

private:
    [[nodiscard]] Vec3 direction(const Vec3& a) const { return rotate(v_.turn, mirror(v_, a)); }
    [[nodiscard]] Vec3 axial(const Vec3& a) const { return rotate(v_.turn, mirrorAxial(v_, a)); }
    [[nodiscard]] Vec3 worldPoint(const Vec3& a) const { return v_.length * direction(a) + v_.shift; }
    [[nodiscard]] Vec3 bodyPoint(const Vec3& a) const { return v_.length * mirror(v_, a); }

    void changePose(Json& object, const Pose& frame) const {
        change(object, "position", [&](const Vec3& a) { return toWorld(frame, bodyPoint(a)); });
        if (!object.contains("orientation")) return;
        const Json& old = object["orientation"];
        const Quat q = frame.orientation * Quat{old[0], mirrorAxial(v_, {old[1], old[2], old[3]})};
        object["orientation"] = Json::array({q.w, q.v.x, q.v.y, q.v.z});
    }

    /// Of a table's rows and columns, which is how a mirror changes heights. It keeps each cell's diagonal.
    static Json transposed(const Json& rows) {
        Json columns;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            for (std::size_t j = 0; j < rows[i].size(); ++j) columns[j][i] = rows[i][j];
        }
        return columns;
    }

    void changeShape(Json& shape) const {
        scale(shape, {"radius", "length", "size", "heights"}, v_.length);
        for (const char* key : {"points", "vertices"}) {
            forEach(shape, key, [&](Json& point) { point = toJson(bodyPoint(toVector(point))); });
        }
        forEach(shape, "parts", [&](Json& part) {
            changePose(part, {});
            changeShape(part["shape"]);
        });
        if (!v_.mirrored) return;
        if (shape.contains("size")) shape["size"][0].swap(shape["size"][1]);
        if (shape.contains("heights")) shape["heights"] = transposed(shape["heights"]);
        forEach(shape, "triangles", [](Json& triangle) { triangle[0].swap(triangle[1]); });
    }

    void changeMass(Json& body) const {
        if (body.value("static", false) || body.value("kinematic", false)) return;
        if (!body.contains("density")) setDefault(body, "mass", BodySpec{}.mass);
        scale(body, {"mass"}, v_.mass);
        scale(body, {"density"}, v_.mass / (v_.length * v_.length * v_.length));
        change(body, "center_of_mass", [&](const Vec3& a) { return bodyPoint(a); });
        change(body, "inertia", [&](const Vec3& moments) { return v_.mass * v_.length * bodyPoint(moments); });
    }

    void changeBody(Json& body) const {
        setDefault(body, "position", toJson({}));
        setDefault(body, "orientation", Json::array({1, 0, 0, 0}));
        changePose(body, {v_.shift, v_.turn});
        change(body, "velocity", [&](const Vec3& a) { return v_.length / v_.time * direction(a); });
        change(body, "angular_velocity", [&](const Vec3& a) { return axial(a) / v_.time; });
        changeShape(body["shape"]);
        changeMass(body);
        if (!body.contains("path")) return;
        forEach(body["path"], "keyframes", [&](Json& keyframe) {
            changePose(keyframe, {v_.shift, v_.turn});
            scale(keyframe, {"time"}, v_.time);
        });
    }

    /// `unit` is the factor on the joint's position.
    void changeDrive(Json& joint, double unit) const {
        const double effort = v_.mass * v_.length * v_.length / (v_.time * v_.time) / unit;
        scale(joint, {"limits"}, unit);
        scale(joint, {"friction"}, effort);
        for (const char* key : {"spring", "motor"}) {
            if (!joint.contains(key)) continue;
            Json& part = joint[key];
            const std::string mode = part.value("type", "");
            scale(part, {"target"}, mode == "position" ? unit : mode == "velocity" ? unit / v_.time : effort);
            scale(part, {"rest"}, unit);
            scale(part, {"max_speed"}, unit / v_.time);
            scale(part, {"max_effort"}, effort);
            scale(part, {"stiffness"}, effort / unit);
            scale(part, {"damping"}, effort * v_.time / unit);
        }
    }

    void changeJoint(Json& joint) const {
        const bool slides = joint["type"] == "slider" || joint["type"] == "distance";
        const double sense = v_.reversed ? -1 : 1;
        change(joint, "anchor", [&](const Vec3& a) { return worldPoint(a); });
        change(joint, "axis", [&](const Vec3& a) { return sense * (slides ? direction(a) : axial(a)); });
        forEach(joint, "anchors", [&](Json& point) { point = toJson(worldPoint(toVector(point))); });
        std::size_t end = 0;
        forEach(joint, "centers", [&](Json& center) {
            const Vec3 old = toVector(center);
            center = toJson(joint["bodies"][end++] == "world" ? worldPoint(old) : bodyPoint(old));
        });
        scale(joint, {"radii"}, v_.length);
        changeDrive(joint, slides ? v_.length : 1);
        if (joint["type"] == "ball" && joint.contains("motor")) {
            change(joint["motor"], "target", [&](const Vec3& a) { return sense * axial(a); });
        }
        if (v_.reversed) reverse(joint, {"bodies", "anchors", "centers", "radii"});
    }

    const Variant& v_;
};

}  // namespace

std::string Variant::apply(const std::string& sceneText) const {
    Json scene = Json::parse(sceneText);
    SceneChanger(*this).changeScene(scene);
    return scene.dump();
}

Vec3 Variant::originalPoint(const Vec3& point) const { return mirror(*this, toBody({shift, turn}, point)) / length; }

Twist Variant::originalVelocity(const Twist& velocity) const {
    return {time / length * mirror(*this, rotate(conjugate(turn), velocity.linear)),
            time * mirrorAxial(*this, rotate(conjugate(turn), velocity.angular))};
}

}  // namespace jostle::test
