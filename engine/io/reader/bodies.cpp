#include <fmt/format.h>

#include <limits>

#include "engine/control/paths.h"
#include "engine/io/color.h"
#include "engine/io/names.h"
#include "engine/io/reader/parts.h"
#include "engine/io/reader/shapes.h"
#include "engine/learn/presets.h"
#include "engine/model/composite.h"
#include "engine/model/mass_properties.h"

namespace jostle::reader {
namespace {

using Type = JsonValue::Type;

constexpr Range kTime{-1e9, 1e9, "s"}, kDensity{1e-9, 1e18, "kg/m^3"};
constexpr Range kMoment{1e-27, 1e36, "kg m^2"}, kProductOfInertia{-1e36, 1e36, "kg m^2"};
constexpr int kMostGroups = std::numeric_limits<decltype(CollisionFilter::groups)>::digits;

/// The mass at a density of 1 kg/m^3.
double weightedVolume(const Shape& shape) {
    if (shape.type != ShapeType::Compound) return massPropertiesOf(shape).volume;
    double volume = 0;
    for (const CompoundPart& part : std::span(shape.compound().parts, shape.compound().partCount)) {
        volume += part.density * massPropertiesOf(part.shape).volume;
    }
    return volume;
}

/// `presetDensity` counts for a body that gives neither its mass nor its density.
double readMass(const JsonField& body, const Shape& shape, std::optional<double> presetDensity) {
    refuseBoth(body, "mass", "density");
    const auto weigh = [&](const JsonField& source, double density) {
        const double mass = density * weightedVolume(shape);
        if (const auto objection = kMass.objection(mass)) source.fail("the mass that it gives " + *objection);
        return mass;
    };
    if (const auto density = body.find("density")) return weigh(*density, density->number(kDensity));
    const auto mass = body.find("mass");
    if (!mass && presetDensity) return weigh(body.require("material"), *presetDensity);
    if (mass && mass->number() == 0) mass->fail(R"(must be positive, not 0. A body that stays put is "static": true.)");
    return mass ? mass->number(kMass) : BodySpec{}.mass;
}

/// Three moments, or three rows.
Mat3 readInertia(const JsonField& field) {
    const auto rows = field.elements(3, "the moments [xx, yy, zz] or the tensor's rows");
    Mat3 tensor{};
    for (int i = 0; i < 3; ++i) {
        if (rows[0].type() == Type::Array) {
            tensor.column[i] = rows[i].vector(kProductOfInertia);
            tensor.column[i][i] = rows[i].elements()[i].number(kMoment);
        } else {
            tensor.column[i][i] = rows[i].number(kMoment);
        }
    }
    return tensor;
}

void readMassProperties(const JsonField& field, const Model& model, BodySpec& body) {
    if (body.shape.type == ShapeType::Plane) field.fail(R"(a plane cannot move. Give the body "static": true.)");
    if (!body.shape.isSolid()) {
        field.fail(R"(a mesh or a height field has no volume, and so no mass. Give the body "static": true, )"
                   R"(or a "hull" or "compound" shape.)");
    }
    body.mass = readMass(field, body.shape, densityOf(model, body.material));
    if (const auto center = field.find("center_of_mass")) body.centerOfMass = center->vector(kPosition);
    if (const auto inertia = field.find("inertia")) body.inertia = readInertia(*inertia);
}

void ignoreMassProperties(const JsonField& field, BodySpec& body) {
    body.mass = 0;
    for (const std::string_view key : {"mass", "density", "center_of_mass", "inertia"}) {
        const auto value = field.find(key);
        if (!value || (key == "mass" && value->number({0, kMass.max, kMass.unit}) == 0)) continue;
        value->warn(fmt::format("ignored, because the body is {}.", body.kinematic ? "kinematic" : "static"));
    }
}

bool samePose(const Pose& a, const Pose& b) {
    const Quat turn = conjugate(normalized(a.orientation)) * normalized(b.orientation);
    return norm(a.position - b.position) < 1e-6 && norm(turn.v) < 1e-6;
}

Path readPath(const JsonField& field, const Pose& start) {
    field.expectKeys({"keyframes", "loop", "smooth"});
    Path path;
    readSwitch(field, "loop", path.loop);
    readSwitch(field, "smooth", path.smooth);
    const JsonField list = field.require("keyframes");
    Keyframe last{0, start};
    for (const JsonField& entry : list.elements()) {
        entry.expectKeys({"time", "position", "orientation"});
        const JsonField time = entry.require("time");
        Keyframe next{time.number(kTime), readPose(entry, last.pose)};
        next.pose.orientation = normalized(next.pose.orientation);
        if (next.time == 0 && path.keyframes.empty()) {
            if (samePose(next.pose, start)) continue;
            entry.fail(R"(at time 0 the body is at its own "position" and "orientation", and this differs.)");
        }
        if (next.time <= last.time && !path.keyframes.empty()) {
            time.fail(fmt::format("must be later than the one before, at {} s.", last.time));
        }
        path.keyframes.push_back(last = next);
    }
    if (last.time <= 0) list.fail("a path needs a keyframe after time 0.");
    if (path.keyframes.front().time < 0 && !samePose(poseOnPath(path, start, 0), start)) {
        list.fail(R"(the path begins before time 0, and then does not pass the body's "position" and "orientation".)");
    }
    return path;
}

Vec3 readVelocity(const JsonField& field, std::string_view key, const Range& range, const BodySpec& body) {
    const auto value = field.find(key);
    const Vec3 velocity = value ? value->vector(range) : Vec3{};
    const bool isStatic = body.mass == 0 && !body.kinematic;
    if (velocity == Vec3{} || (!isStatic && body.path.keyframes.empty())) return velocity;
    value->warn(isStatic ? "ignored, because the body is static." : "ignored, because the body follows a path.");
    return {};
}

/// Whether the body is static, kinematic or dynamic, with all that follows from that.
void readMotion(const JsonField& field, const Model& model, BodySpec& body) {
    bool isStatic = false;
    readSwitch(field, "static", isStatic);
    readSwitch(field, "kinematic", body.kinematic);
    if (isStatic && body.kinematic) field.require("kinematic").fail("a body cannot be both static and kinematic.");
    if (isStatic || body.kinematic) {
        ignoreMassProperties(field, body);
    } else {
        readMassProperties(field, model, body);
    }
    body.pose = readPose(field);
    if (const auto path = field.find("path")) {
        if (!body.kinematic) path->fail(R"(only a kinematic body follows a path. Give it "kinematic": true.)");
        body.path = readPath(*path, body.pose);
    }
    body.velocity = {readVelocity(field, "velocity", kVelocity, body),
                     readVelocity(field, "angular_velocity", kSpin, body)};
}

/// A group exists by having a member. Each gets a bit.
NameTable collectGroups(std::span<const JsonField> bodies, std::vector<std::string>& names) {
    NameTable groups("group");
    groups.add(names.emplace_back("default"), 0);
    for (const JsonField& body : bodies) {
        const auto name = body.find("group");
        if (!name || groups.find(name->string())) continue;
        if (groups.size() == kMostGroups) {
            name->fail(fmt::format(R"(a scene may have {} groups, "default" among them.)", kMostGroups));
        }
        groups.add(names.emplace_back(name->string()), groups.size());
    }
    return groups;
}

CollisionFilter readFilter(const JsonField& body, const NameTable& groups) {
    const auto bitsOf = [&](std::span<const JsonField> names) {
        std::uint32_t bits = 0;
        for (const JsonField& name : names) bits |= 1U << groups.resolve(name);
        return bits;
    };
    CollisionFilter filter;
    if (const auto name = body.find("group")) filter.groups = bitsOf({&*name, 1});
    refuseBoth(body, "collides_with", "passes_through");
    if (const auto list = body.find("collides_with")) filter.mask = bitsOf(list->elements());
    if (const auto list = body.find("passes_through")) filter.mask = ~bitsOf(list->elements());
    return filter;
}

std::string readName(const JsonField& field, BodyIndex index, NameTable& names) {
    const std::string& name = field.string();
    if (name.empty()) field.fail("must not be empty.");
    if (name == "world") field.fail(R"("world" names the fixed frame. Give the body another name.)");
    if (!names.add(name, index)) {
        field.fail(fmt::format("duplicate name {}: bodies[{}] has it too.", inQuotes(name), names.resolve(field)));
    }
    return name;
}

/// Comes after all bodies, so that it never takes a name that the scene gives.
void nameUnnamedBodies(Model& model, NameTable& names) {
    for (int i = 0; i < std::ssize(model.info); ++i) {
        std::string& name = model.info[i].name;
        if (!name.empty()) continue;
        name = fmt::format("body{}", i);
        while (!names.add(name, i)) name += '_';
    }
}

}  // namespace

Vec3f readColor(const JsonField& field) {
    if (field.type() != Type::String) return cast<float>(field.vector(kShare));
    const std::string& text = field.string();
    if (text.size() != 7 || text[0] != '#' ||
        text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos) {
        field.fail(fmt::format(R"(must be "#rrggbb" or [r, g, b] from 0 to 1, not {}.)", inQuotes(text)));
    }
    return colorFromHex(std::stoul(text.substr(1), nullptr, 16));
}

void readExcludedPairs(const JsonField& root, const NameTable& names, Model& model) {
    for (const JsonField& pair : root.list("excluded_pairs")) {
        const auto ends = pair.elements(2, R"(["name", "name"])");
        const BodyIndex a = resolveBody(names, ends[0]), b = resolveBody(names, ends[1]);
        if (a == b) ends[1].fail(fmt::format("the pair names {} twice.", inQuotes(ends[1].string())));
        model.excludedPairs.emplace_back(a, b);
    }
}

NameTable readBodies(const JsonField& root, const NameTable& materials, const std::filesystem::path& folder,
                     std::vector<std::string>& groupNames, Model& model) {
    const std::vector<JsonField> fields =
        root.find("robots") || root.find("crowd") ? root.list("bodies") : root.require("bodies").elements();
    const NameTable groups = collectGroups(fields, groupNames);
    ShapeReader shapes(folder);
    NameTable names("body");
    names.add("world", kWorld);
    for (const JsonField& field : fields) {
        field.expectKeys({"name", "shape", "static", "kinematic", "path", "mass", "density", "center_of_mass",
                          "inertia", "material", "position", "orientation", "velocity", "angular_velocity", "group",
                          "collides_with", "passes_through", "color"});
        BodySpec body;
        if (const auto name = field.find("name")) body.name = readName(*name, std::ssize(model.bodies), names);
        body.shape = shapes.read(field.require("shape"));
        if (const auto material = field.find("material")) body.material = materials.resolve(*material);
        readMotion(field, model, body);
        body.filter = readFilter(field, groups);
        if (const auto color = field.find("color")) body.color = readColor(*color);
        blaming(field, [&] { return model.addBody(body); });
    }
    nameUnnamedBodies(model, names);
    return names;
}

}  // namespace jostle::reader
