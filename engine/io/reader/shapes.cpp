#include "engine/io/reader/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/input_error.h"
#include "engine/io/keywords.h"
#include "engine/io/mesh_file.h"
#include "engine/io/reader/values.h"
#include "engine/io/text_file.h"

namespace jostle::reader {
namespace {

using namespace std::string_view_literals;

constexpr std::array kUpAxes{"y"sv, "z"sv};
constexpr Range kRelativeDensity{1e-9, 1e9, ""};

std::vector<Vec3> readPoints(const JsonField& field) {
    std::vector<Vec3> points;
    for (const JsonField& point : field.elements()) points.push_back(point.vector(kPosition));
    return points;
}

int readVertexIndex(const JsonField& field, std::size_t vertexCount) {
    const double index = field.number();
    if (index < 0 || index >= static_cast<double>(vertexCount) || index != std::floor(index)) {
        field.fail(fmt::format("there is no vertex {}. The mesh has {}, counted from 0.", index, vertexCount));
    }
    return static_cast<int>(index);
}

/// One factor, or one for each axis.
Vec3 readScale(const JsonField& shape) {
    const auto field = shape.find("scale");
    if (!field) return {1, 1, 1};
    const Vec3 scale =
        field->type() == JsonValue::Type::Array ? field->vector(kSigned) : field->number(kSigned) * Vec3{1, 1, 1};
    if (scale.x * scale.y * scale.z == 0) field->fail("a scale of 0 leaves nothing of the shape.");
    return scale;
}

/// A hull or a mesh, from geometry that is yet to be scaled.
Shape shapeOf(ShapeType type, MeshData mesh, const Vec3& scale) {
    mesh.scale(scale);
    for (const Vec3& vertex : mesh.vertices) {
        if (std::max({std::abs(vertex.x), std::abs(vertex.y), std::abs(vertex.z)}) > kPosition.max) {
            throw std::invalid_argument(fmt::format("a vertex is beyond {:g} m", kPosition.max));
        }
    }
    return type == ShapeType::Hull ? Shape::hullOf(mesh.vertices) : Shape::meshOf(mesh.vertices, mesh.triangles);
}

Shape readHull(const JsonField& field) {
    field.expectKeys({"type", "points", "scale"});
    const JsonField points = field.require("points");
    return blaming(points, [&] { return shapeOf(ShapeType::Hull, {readPoints(points), {}}, readScale(field)); });
}

Shape readMesh(const JsonField& field) {
    field.expectKeys({"type", "vertices", "triangles", "scale"});
    MeshData mesh{readPoints(field.require("vertices")), {}};
    for (const JsonField& triangle : field.require("triangles").elements()) {
        const auto corners = triangle.elements(3, "the numbers of its vertices");
        const auto corner = [&](int i) { return readVertexIndex(corners[i], mesh.vertices.size()); };
        mesh.triangles.push_back({corner(0), corner(1), corner(2)});
    }
    return blaming(field, [&] { return shapeOf(ShapeType::Mesh, std::move(mesh), readScale(field)); });
}

Shape readHeightField(const JsonField& field) {
    field.expectKeys({"type", "size", "heights"});
    const auto size = field.require("size").elements(2, "[x, y]");
    const JsonField grid = field.require("heights");
    const auto rows = grid.elements();
    const std::size_t columns = rows.empty() ? 0 : rows[0].elements().size();
    std::vector<double> heights;
    for (const JsonField& row : rows) {
        const auto cells = row.elements();
        if (cells.size() != columns) {
            row.fail(fmt::format("this row has {} heights, but the first has {}.", cells.size(), columns));
        }
        for (const JsonField& cell : cells) heights.push_back(cell.number(kPosition));
    }
    if (rows.size() < 2 || columns < 2) grid.fail("a height field needs at least 2 rows of 2 heights.");
    const double sizeX = size[0].number(kSize), sizeY = size[1].number(kSize);
    return blaming(field,
                   [&] { return Shape::heightFieldOf(std::move(heights), static_cast<int>(columns), sizeX, sizeY); });
}

Shape readPrimitive(const JsonField& field, ShapeType type) {
    if (type == ShapeType::Plane) {
        field.expectKeys({"type"});
        return Shape::plane();
    }
    if (type == ShapeType::Box) {
        field.expectKeys({"type", "size"});
        return Shape::box(field.require("size").vector(kSize));
    }
    const double radius = field.require("radius").number(kSize);
    if (type == ShapeType::Sphere) {
        field.expectKeys({"type", "radius"});
        return Shape::sphere(radius);
    }
    field.expectKeys({"type", "radius", "length"});
    if (type == ShapeType::Cylinder) return Shape::cylinder(radius, field.require("length").number(kSize));
    const double length = field.require("length").number(kLength);
    return length > 0 ? Shape::capsule(radius, length) : Shape::sphere(radius);
}

}  // namespace

Shape ShapeReader::read(const JsonField& field) {
    const auto type = static_cast<ShapeType>(readChoice(field.require("type"), "shape", kShapeNames));
    switch (type) {
        case ShapeType::Hull: return field.find("file") ? readFile(field, type) : readHull(field);
        case ShapeType::Mesh: return field.find("file") ? readFile(field, type) : readMesh(field);
        case ShapeType::HeightField: return readHeightField(field);
        case ShapeType::Compound: return readCompound(field);
        default: return readPrimitive(field, type);
    }
}

Shape ShapeReader::readCompound(const JsonField& field) {
    field.expectKeys({"type", "parts"});
    const JsonField list = field.require("parts");
    std::vector<CompoundPart> parts;
    for (const JsonField& entry : list.elements()) {
        entry.expectKeys({"name", "shape", "position", "orientation", "relative_density"});
        const JsonField shape = entry.require("shape");
        CompoundPart& part = parts.emplace_back(read(shape), readPose(entry));
        if (!part.shape.isSolid()) shape.fail("a part must be a solid, not a plane, a mesh or a height field.");
        part.pose.orientation = normalized(part.pose.orientation);
        readNumber(entry, "relative_density", kRelativeDensity, part.density);
    }
    return blaming(list, [&] { return Shape::compoundOf(parts); });
}

Shape ShapeReader::readFile(const JsonField& field, ShapeType type) {
    for (const std::string_view key : {"points"sv, "vertices"sv, "triangles"sv}) refuseBoth(field, "file", key);
    field.expectKeys({"type", "file", "scale", "up"});
    const JsonField file = field.require("file");
    const Vec3 scale = readScale(field);
    UpAxis up = UpAxis::FromFile;
    if (const auto axis = field.find("up")) up = readChoice(*axis, "up axis", kUpAxes) == 0 ? UpAxis::Y : UpAxis::Z;

    const std::string use = fmt::format("{} {} {} {} {} {}", static_cast<int>(type), static_cast<int>(up), scale.x,
                                        scale.y, scale.z, file.string());
    if (const auto known = loaded_.find(use); known != loaded_.end()) return known->second;
    MeshData mesh;
    try {
        mesh = readMeshFile(findFile(folder_, file.string()), up);
    } catch (const InputError& error) {
        file.fail(error.what());
    }
    return loaded_[use] = blaming(file, [&] { return shapeOf(type, std::move(mesh), scale); });
}

}  // namespace jostle::reader
