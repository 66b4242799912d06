#include "engine/api/translation.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/model/checks.h"
#include "engine/model/revision.h"

namespace jostle::v1 {

struct ShapeAccess {
    static Shape wrap(const jostle::Shape& geometry) {
        Shape shape;
        shape.geometry_ = std::make_shared<const jostle::Shape>(geometry);
        return shape;
    }

    static const jostle::Shape& open(const Shape& shape) {
        if (!shape.geometry_) throw Error("the shape is missing");
        return *static_cast<const jostle::Shape*>(shape.geometry_.get());
    }
};

namespace {

void requireSizes(std::initializer_list<double> sizes) {
    if (!std::ranges::all_of(sizes, [](double size) { return size > 0 && std::isfinite(size); })) {
        throw Error("a shape's sizes must be positive and finite");
    }
}

std::vector<jostle::Vec3> pointsOf(const std::vector<Vec3>& points) {
    std::vector<jostle::Vec3> own(points.size());
    std::ranges::transform(points, own.begin(), [](const Vec3& point) { return inward(point); });
    return own;
}

std::string shortest(double number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace

Shape Shape::plane() { return ShapeAccess::wrap(jostle::Shape::plane()); }

Shape Shape::sphere(double radius) {
    requireSizes({radius});
    return ShapeAccess::wrap(jostle::Shape::sphere(radius));
}

Shape Shape::box(const Vec3& size) {
    requireSizes({size.x, size.y, size.z});
    return ShapeAccess::wrap(jostle::Shape::box(inward(size)));
}

Shape Shape::capsule(double radius, double length) {
    if (length == 0) return sphere(radius);
    requireSizes({radius, length});
    return ShapeAccess::wrap(jostle::Shape::capsule(radius, length));
}

Shape Shape::cylinder(double radius, double length) {
    requireSizes({radius, length});
    return ShapeAccess::wrap(jostle::Shape::cylinder(radius, length));
}

Shape Shape::hull(const std::vector<Vec3>& points) {
    return guarded([&] { return ShapeAccess::wrap(jostle::Shape::hullOf(pointsOf(points))); });
}

Shape Shape::compound(const std::vector<std::pair<Shape, Pose>>& parts) {
    std::vector<CompoundPart> own;
    own.reserve(parts.size());
    for (const auto& [shape, pose] : parts) own.push_back({ShapeAccess::open(shape), inward(pose)});
    return guarded([&] { return ShapeAccess::wrap(jostle::Shape::compoundOf(own)); });
}

Shape Shape::mesh(const std::vector<Vec3>& vertices, const std::vector<std::array<int, 3>>& triangles) {
    std::vector<TriangleIndices> own;
    own.reserve(triangles.size());
    for (const auto& [a, b, c] : triangles) own.push_back({a, b, c});
    return guarded([&] { return ShapeAccess::wrap(jostle::Shape::meshOf(pointsOf(vertices), own)); });
}

Shape Shape::heightField(const std::vector<double>& heights, int columns, double sizeX, double sizeY) {
    return guarded([&] { return ShapeAccess::wrap(jostle::Shape::heightFieldOf(heights, columns, sizeX, sizeY)); });
}

BodyIndex indexOf(const Model& model, BodyId body) {
    const auto index = static_cast<BodyIndex>(body);
    if (index < 0 || index >= std::ssize(model.info)) throw Error("there is no body " + std::to_string(index));
    if (model.info[index].removed) throw Error("body " + std::to_string(index) + " has been removed");
    return index;
}

BodySpec specOf(const BodyDesc& body) {
    if (body.kind > BodyKind::Kinematic) throw Error("there is no such kind of body");
    const bool dynamic = body.kind == BodyKind::Dynamic;
    if (dynamic && !(body.mass > 0)) throw Error("a dynamic body's mass must be positive");
    BodySpec spec{
        body.name, ShapeAccess::open(body.shape), dynamic ? body.mass : 0, 0, inward(body.pose), inward(body.velocity),
        {}};
    if (body.centerOfMass) spec.centerOfMass = inward(*body.centerOfMass);
    if (const auto& tensor = body.inertia) {
        spec.inertia = Mat3{{inward((*tensor)[0]), inward((*tensor)[1]), inward((*tensor)[2])}};
    }
    spec.filter = {body.groups, body.mask};
    spec.kinematic = body.kind == BodyKind::Kinematic;
    return spec;
}

Material materialOf(const BodyDesc& body) {
    if (!isAmount(body.friction) || !isAmount(body.rollingResistance)) {
        throw Error("friction and rolling resistance must be finite, and cannot be negative");
    }
    if (!(body.restitution >= 0 && body.restitution <= 1)) throw Error("the restitution must be from 0 to 1");
    Material material{"friction " + shortest(body.friction), body.friction, body.restitution, body.rollingResistance};
    if (body.restitution > 0) material.name += ", restitution " + shortest(body.restitution);
    if (body.rollingResistance > 0) material.name += ", rolling " + shortest(body.rollingResistance);
    return material;
}

BodyIndex addTo(Model& model, const BodyDesc& body) {
    const Material material = materialOf(body);
    const BodyIndex index = guarded([&] { return model.addBody(specOf(body)); });
    model.bodies[index].material = findOrAddMaterial(model, material);
    return index;
}

void setParameter(Params& params, std::string_view key, double value) {
    const auto info = std::ranges::find(paramTable(), key, &ParamInfo::key);
    if (info == paramTable().end()) {
        std::string known;
        for (const ParamInfo& row : paramTable()) known += (known.empty() ? "" : ", ") + std::string(row.key);
        throw Error("there is no parameter \"" + std::string(key) + "\". There are: " + known);
    }
    const bool whole = !std::holds_alternative<double Params::*>(info->field);
    if (!(value >= info->min && value <= info->max) || (whole && value != std::floor(value))) {
        throw Error(std::string(key) + " must be a " + (whole ? "whole " : "") + "number from " + shortest(info->min) +
                    " to " + shortest(info->max) + ", not " + shortest(value));
    }
    info->set(params, value);
}

}  // namespace jostle::v1
