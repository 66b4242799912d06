#include "engine/io/robot/urdf/meshes.h"

#include <algorithm>

#include "engine/io/mesh_bytes.h"
#include "engine/io/names.h"
#include "engine/io/robot/geometry.h"
#include "engine/io/robot/visual_mesh.h"

namespace jostle::robot {
namespace {

/// A larger mesh is probably in millimetres [m].
constexpr double kLargestLikelyLink = 20;

MeshData wholeOf(std::span<const MeshPart> parts) {
    MeshData whole;
    for (const MeshPart& part : parts) whole.append(part);
    return whole;
}

/// One for each object. None if the objects are patches of one surface, and not pieces of a solid.
std::vector<CompoundPart> convexPiecesOf(std::span<const MeshPart> parts) {
    std::map<int, MeshData> objects;
    for (const MeshPart& part : parts) objects[part.object].append(part);
    if (objects.size() < 2) return {};
    std::vector<CompoundPart> pieces;
    for (const auto& [number, object] : objects) {
        if (const auto hull = solidHullOf(object.vertices)) pieces.push_back({*hull, {}});
    }
    if (4 * pieces.size() < 3 * objects.size()) pieces.clear();
    return pieces;
}

}  // namespace

UrdfMeshes::Mesh* UrdfMeshes::load(const Element& shape) {
    std::vector<double> factors = values_.numbers(shape, "scale", 3, 1);
    UrdfValues::checkSize(shape, "scale", factors);
    factors.resize(3, factors.empty() ? 1 : factors[0]);
    const Vec3 scale{factors[0], factors[1], factors[2]};
    if (scale.x * scale.y * scale.z == 0) refuse(shape.place(), shown(shape, "scale") + " cannot be 0.");
    const auto path = finder_.find(values_.text(shape, "filename").value_or(""), shape.place());
    if (!path) return nullptr;
    const std::pair key(path->string(), std::array{scale.x, scale.y, scale.z});
    if (const auto known = meshes_.find(key); known != meshes_.end()) return &known->second;

    // Files often declare another up axis than they have. RViz ignores it, so their authors never see that.
    Mesh mesh{*path, {}};
    try {
        mesh.parts = readMeshParts(*path, UpAxis::Z, options_.files);
    } catch (const InputError& error) {
        refuse(shape.place(), error.what());
    }
    for (MeshPart& part : mesh.parts) {
        part.scale(scale);
        for (Vec3& normal : part.normals) normal = {normal.x / scale.x, normal.y / scale.y, normal.z / scale.z};
    }
    return &meshes_.emplace(key, std::move(mesh)).first->second;
}

Shape UrdfMeshes::solidOf(Mesh& mesh, const Place& place) {
    if (mesh.solid) return *mesh.solid;
    const std::string name = inQuotes(mesh.path.filename().string());
    if (meshFormatOf(mesh.path) == MeshFormat::Obj) {
        if (const auto pieces = convexPiecesOf(mesh.parts); !pieces.empty()) mesh.solid = Shape::compoundOf(pieces);
    }
    if (!mesh.solid) mesh.solid = solidHullOf(wholeOf(mesh.parts).vertices);
    if (!mesh.solid) {
        mesh.solid = thickHullOf(wholeOf(mesh.parts).vertices);
        notes_.repaired(place, "a flat mesh is made 0.1 mm thick", name);
    }
    if (norm(mesh.solid->halfExtents) > kLargestLikelyLink) {
        notes_.doubtful(place, R"(a mesh is huge; if it is in millimetres, it needs scale="0.001 0.001 0.001")", name);
    }
    return *mesh.solid;
}

const std::vector<Visual>& UrdfMeshes::Mesh::drawn() {
    if (!visuals.empty()) return visuals;
    std::vector<std::pair<std::optional<Vec3f>, VisualMesh>> byColor;
    for (const MeshPart& part : parts) {
        auto same = std::ranges::find_if(byColor, [&](const auto& each) { return each.first == part.color; });
        if (same == byColor.end()) same = byColor.insert(same, {part.color, {}});
        appendVisualMesh(part, part.normals, same->second);
    }
    for (auto& [color, triangles] : byColor) {
        if (triangles.triangles.empty()) continue;
        visuals.push_back({0, {}, std::make_shared<const VisualMesh>(std::move(triangles)), {}, color});
    }
    return visuals;
}

Shape UrdfMeshes::Mesh::surface() const {
    const MeshData whole = wholeOf(parts);
    return Shape::meshOf(whole.vertices, whole.triangles);
}

}  // namespace jostle::robot
