#include "engine/io/keywords.h"
#include "engine/io/writer/parts.h"
#include "engine/model/composite.h"
#include "engine/model/convex_hull.h"

namespace jostle::writer {
namespace {

template <class Item>
Json listOf(const Item* items, int count, const auto& describe) {
    Json list = Json::array();
    for (const Item& item : std::span(items, count)) list.children().push_back(describe(item));
    return list;
}

Json pointsOf(const Vec3* points, int count) {
    return listOf(points, count, [](const Vec3& point) { return toJson(point); });
}

Json describePart(const CompoundPart& part) {
    Json json = Json::object();
    json.put("shape", describeShape(part.shape));
    putPose(json, part.pose);
    putNumber(json, "relative_density", part.density, 1);
    return json;
}

void describeField(const HeightField& field, Json& json) {
    const Vec3* vertices = field.surface.vertices;
    json.put("size", Json::array({Json::number(-2 * vertices->x), Json::number(-2 * vertices->y)}));
    Json& rows = json.put("heights", Json::array());
    for (int row = 0; row < field.rows; ++row) {
        rows.children().push_back(listOf(vertices + row * field.columns, field.columns,
                                         [](const Vec3& vertex) { return Json::number(vertex.z); }));
    }
}

}  // namespace

Json describeShape(const Shape& shape) {
    Json json = Json::object();
    json.put("type", Json::string(kShapeNames[static_cast<std::size_t>(shape.type)]));
    switch (shape.type) {
        case ShapeType::Plane: break;
        case ShapeType::Sphere: json.put("radius", Json::number(shape.radius)); break;
        case ShapeType::Box: json.put("size", toJson(2.0 * shape.halfExtents)); break;
        case ShapeType::Capsule:
        case ShapeType::Cylinder:
            json.put("radius", Json::number(shape.type == ShapeType::Capsule ? shape.radius : shape.halfExtents.x));
            json.put("length", Json::number(2 * shape.halfExtents.z));
            break;
        case ShapeType::Hull: json.put("points", pointsOf(shape.hull().vertices, shape.hull().vertexCount)); break;
        case ShapeType::Compound:
            json.put("parts", listOf(shape.compound().parts, shape.compound().partCount, describePart));
            break;
        case ShapeType::HeightField: describeField(shape.heightField(), json); break;
        case ShapeType::Mesh:
            json.put("vertices", pointsOf(shape.mesh().vertices, shape.mesh().vertexCount));
            json.put("triangles", listOf(shape.mesh().triangles, shape.mesh().triangleCount,
                                         [](const TriangleIndices& corners) { return toJson(cast<double>(corners)); }));
            break;
    }
    return json;
}

}  // namespace jostle::writer
