#include "engine/io/scene_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "engine/io/color.h"
#include "engine/io/json_field.h"
#include "engine/io/names.h"
#include "engine/io/param_settings.h"

namespace jostle {
namespace {

using namespace std::string_view_literals;
using Type = JsonValue::Type;

// Wide enough for any real scene, and narrow enough that no product of them overflows in the solver.
constexpr Range kPosition{-1e9, 1e9, "m"}, kVelocity{-1e9, 1e9, "m/s"}, kSpin{-1e9, 1e9, "rad/s"};
constexpr Range kGravity{-1e9, 1e9, "m/s^2"}, kTimeStep{1e-9, 1e3, "s"}, kDuration{1e-9, 1e9, "s"};
constexpr Range kMass{1e-12, 1e18, "kg"}, kSize{1e-6, 1e9, "m"}, kLength{0, 1e9, "m"};
constexpr Range kFriction{0, 1e6, ""}, kShare{0, 1, ""}, kQuaternionPart{-1e9, 1e9, ""};

constexpr std::array kShapes{"plane"sv, "sphere"sv, "box"sv, "capsule"sv};
constexpr std::array kLaterShapes{"cylinder"sv, "hull"sv};
constexpr std::array kJoints{"ball"sv};
constexpr std::array kLaterJoints{"hinge"sv, "slider"sv, "fixed"sv, "distance"sv, "sphere_on_sphere"sv};

/// The names that a scene gives to its materials or its bodies.
class NameTable {
public:
    explicit NameTable(std::string_view what) : what_(what) {}

    bool add(const std::string& name, int index) { return indices_.emplace(name, index).second; }

    /// A reference in other letter case counts where it can mean only one thing.
    [[nodiscard]] int resolve(const JsonField& reference) const {
        const std::string& name = reference.string();
        if (const auto exact = indices_.find(name); exact != indices_.end()) return exact->second;
        std::vector<std::string_view> names;
        std::vector<int> alike;
        for (const auto& [known, index] : indices_) {
            names.emplace_back(known);
            if (sameWord(known, name)) alike.push_back(index);
        }
        if (alike.size() == 1) return alike[0];
        reference.fail(fmt::format("unknown {} {}.{}", what_, inQuotes(name), didYouMean(name, names)));
    }

private:
    std::string_view what_;
    std::map<std::string, int> indices_;
};

/// Which of the `built` types an object's "type" names. The format also has the `later` ones.
std::string_view readType(const JsonField& object, std::string_view what, std::span<const std::string_view> built,
                          std::span<const std::string_view> later) {
    const JsonField field = object.require("type");
    const std::string& type = field.string();
    const auto matches = [&](std::string_view known) { return sameWord(type, known); };
    if (const auto found = std::ranges::find_if(built, matches); found != built.end()) return *found;
    if (std::ranges::any_of(later, matches)) {
        field.fail(fmt::format("the {} {} is not supported by this version, which has: {}.", what, inQuotes(type),
                               fmt::join(built, ", ")));
    }
    field.fail(fmt::format("unknown {} {}.{} The {}s are: {}.", what, inQuotes(type), didYouMean(type, built), what,
                           fmt::join(built, ", ")));
}

Shape readShape(const JsonField& field) {
    const std::string_view type = readType(field, "shape", kShapes, kLaterShapes);
    if (type == "plane") {
        field.expectKeys({"type"});
        return Shape::plane();
    }
    if (type == "box") {
        field.expectKeys({"type", "size"});
        return Shape::box(field.require("size").vector(kSize));
    }
    const double radius = field.require("radius").number(kSize);
    if (type == "sphere") {
        field.expectKeys({"type", "radius"});
        return Shape::sphere(radius);
    }
    field.expectKeys({"type", "radius", "length"});
    const double length = field.require("length").number(kLength);
    return length > 0 ? Shape::capsule(radius, length) : Shape::sphere(radius);
}

Quat readOrientation(const JsonField& field) {
    const auto parts = field.elements(4, "[w, x, y, z]");
    const auto part = [&](int i) { return parts[i].number(kQuaternionPart); };
    const Quat q{part(0), {part(1), part(2), part(3)}};
    const double length = std::sqrt(q.w * q.w + squaredNorm(q.v));
    if (length < 1e-12) field.fail("a zero quaternion is no rotation. The identity is [1, 0, 0, 0].");
    if (std::abs(length - 1) > 0.01) field.warn(fmt::format("the quaternion's length is {:.4g}; scaled to 1.", length));
    return q;
}

Vec3f readColor(const JsonField& field) {
    if (field.type() != Type::String) return cast<float>(field.vector(kShare));
    const std::string& text = field.string();
    if (text.size() != 7 || text[0] != '#' ||
        text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos) {
        field.fail(fmt::format(R"(must be "#rrggbb" or [r, g, b] from 0 to 1, not {}.)", inQuotes(text)));
    }
    return colorFromHex(std::stoul(text.substr(1), nullptr, 16));
}

/// 0 for a static body.
double readMass(const JsonField& body) {
    const auto isStatic = body.find("static"), mass = body.find("mass");
    if (isStatic && isStatic->boolean()) {
        if (mass && mass->number({0, kMass.max, kMass.unit}) > 0) mass->warn("ignored, because the body is static.");
        return 0;
    }
    if (mass && mass->number() == 0) mass->fail(R"(must be positive, not 0. A body that stays put is "static": true.)");
    return mass ? mass->number(kMass) : BodySpec{}.mass;
}

Vec3 readVelocity(const JsonField& body, std::string_view key, const Range& range, bool moves) {
    const auto field = body.find(key);
    if (!field) return {};
    const Vec3 velocity = field->vector(range);
    if (!moves && velocity != Vec3{}) field->warn("ignored, because the body is static.");
    return velocity;
}

SceneCamera readCamera(const JsonField& field) {
    field.expectKeys({"eye", "target"});
    const SceneCamera camera{field.require("eye").vector(kPosition), field.require("target").vector(kPosition)};
    if (norm(camera.eye - camera.target) < kSize.min) field.fail("the eye and the target are the same point.");
    return camera;
}

Params readParams(const JsonField& field) {
    const auto keys = paramKeys();
    field.expectKeys(keys);
    Params params;
    for (const std::string_view key : keys) {
        const auto value = field.find(key);
        if (!value) continue;
        const std::string text = value->type() == Type::String    ? value->string()
                                 : value->type() == Type::Boolean ? fmt::to_string(value->boolean())
                                                                  : fmt::to_string(value->number());
        try {
            setParam(params, key, text);
        } catch (const InputError& error) {
            value->fail(error.what());
        }
    }
    return params;
}

void checkVersion(const JsonField& field) {
    const double version = field.number();
    if (version > kSceneVersion) {
        field.fail(fmt::format("{} is newer than this program reads. It knows version {}.", version, kSceneVersion));
    }
    if (version != kSceneVersion) field.fail(fmt::format("must be {}, not {}.", kSceneVersion, version));
}

class ModelReader {
public:
    Model read(const JsonField& root) && {
        if (const auto gravity = root.find("gravity")) model_.gravity = gravity->vector(kGravity);
        if (const auto dt = root.find("dt")) model_.dt = dt->number(kTimeStep);
        if (const auto materials = root.find("materials")) {
            for (const JsonField& material : materials->members()) readMaterial(material);
        }
        bodies_.add("world", kWorld);
        for (const JsonField& body : root.require("bodies").elements()) readBody(body);
        nameUnnamedBodies();
        if (const auto joints = root.find("joints")) {
            for (const JsonField& joint : joints->elements()) readJoint(joint);
        }
        return std::move(model_);
    }

private:
    void readMaterial(const JsonField& field) {
        field.expectKeys({"friction", "restitution"});
        Material material{field.key()};
        if (const auto friction = field.find("friction")) material.friction = friction->number(kFriction);
        if (const auto restitution = field.find("restitution")) material.restitution = restitution->number(kShare);
        materials_.add(material.name, static_cast<int>(model_.materials.size()));
        model_.materials.push_back(std::move(material));
    }

    std::string readBodyName(const JsonField& field) {
        const std::string& name = field.string();
        if (name.empty()) field.fail("must not be empty.");
        if (name == "world") field.fail(R"("world" names the fixed frame. Give the body another name.)");
        if (!bodies_.add(name, static_cast<int>(model_.bodies.size()))) {
            field.fail(
                fmt::format("duplicate name {}: bodies[{}] has it too.", inQuotes(name), bodies_.resolve(field)));
        }
        return name;
    }

    void readBody(const JsonField& field) {
        field.expectKeys({"name", "static", "mass", "material", "position", "orientation", "velocity",
                          "angular_velocity", "shape", "color"});
        BodySpec body;
        if (const auto name = field.find("name")) body.name = readBodyName(*name);
        body.shape = readShape(field.require("shape"));
        body.mass = readMass(field);
        if (body.shape.type == ShapeType::Plane && body.mass > 0) {
            field.fail(R"(a plane cannot move. Give the body "static": true.)");
        }
        if (const auto material = field.find("material")) body.material = materials_.resolve(*material);
        if (const auto position = field.find("position")) body.pose.position = position->vector(kPosition);
        if (const auto orientation = field.find("orientation")) body.pose.orientation = readOrientation(*orientation);
        body.velocity = {readVelocity(field, "velocity", kVelocity, body.mass > 0),
                         readVelocity(field, "angular_velocity", kSpin, body.mass > 0)};
        if (const auto color = field.find("color")) body.color = readColor(*color);
        model_.addBody(body);
    }

    /// Comes after all bodies, so that it never takes a name that the scene gives.
    void nameUnnamedBodies() {
        for (int i = 0; i < std::ssize(model_.info); ++i) {
            std::string& name = model_.info[i].name;
            if (!name.empty()) continue;
            name = fmt::format("body{}", i);
            while (!bodies_.add(name, i)) name += '_';
        }
    }

    void readJoint(const JsonField& field) {
        readType(field, "joint", kJoints, kLaterJoints);
        field.expectKeys({"type", "name", "bodies", "anchor"});
        const auto ends = field.require("bodies").elements(2, R"(["name", "name"])");
        const BodyIndex a = bodies_.resolve(ends[0]), b = bodies_.resolve(ends[1]);
        if (a == b) ends[1].fail(fmt::format("the joint joins {} to itself.", inQuotes(ends[1].string())));
        const Vec3 anchor = field.require("anchor").vector(kPosition);
        const auto moves = [&](BodyIndex i) { return i != kWorld && model_.bodies[i].moves(); };
        if (moves(a) || moves(b)) {
            model_.addBallJoint(a, b, anchor);
        } else {
            field.warn("ignored, because neither of its bodies can move.");
        }
    }

    Model model_;
    NameTable materials_{"material"}, bodies_{"body"};
};

}  // namespace

Scene readSceneJson(const std::string& fileName, std::string text) {
    const JsonDocument document(fileName, std::move(text));
    Scene scene;
    const JsonField root(document, scene.warnings);
    if (root.type() != Type::Object) root.fail(R"(a scene must be a JSON object, as in {"version": 1, "bodies": []}.)");
    if (const auto version = root.find("version")) checkVersion(*version);
    root.expectKeys({"version", "description", "gravity", "dt", "duration", "materials", "bodies", "joints", "rods",
                     "expect", "camera", "params"});
    if (const auto rods = root.find("rods"); rods && !rods->elements().empty()) {
        rods->fail("rods are not supported by this version.");
    }
    scene.name = std::filesystem::path(fileName).filename().string();
    scene.model = ModelReader().read(root);
    if (const auto duration = root.find("duration")) scene.duration = duration->number(kDuration);
    if (const auto description = root.find("description")) scene.description = description->string();
    if (const auto camera = root.find("camera")) scene.camera = readCamera(*camera);
    if (const auto params = root.find("params")) scene.params = readParams(*params);
    return scene;
}

}  // namespace jostle
