#include "engine/io/robot/urdf/shapes.h"

#include <fmt/format.h>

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

std::string nameOfMesh(const Element& shape) {
    return inQuotes(std::filesystem::path(shape.requiredAttribute("filename")).filename().string());
}

}  // namespace

UrdfShapes::UrdfShapes(const Element& robot, const RobotOptions& options, Notes& notes)
    : notes_(notes), options_(options), values_(notes), finder_(robot.place().file, options, notes) {
    for (const Element& material : robot.children("material")) learnMaterial(material);
}

void UrdfShapes::learnMaterial(const Element& material) {
    std::optional<Paint>& paint = paints_[material.attribute("name").value_or("")];
    const auto color = material.child("color");
    const std::vector<double> rgba = color ? values_.numbers(*color, "rgba", 4, 3) : std::vector<double>{};
    if (rgba.empty()) return;
    const bool inBytes = std::max({rgba[0], rgba[1], rgba[2]}) > 2;
    if (inBytes) notes_.repaired(color->place(), "a colour is taken to run from 0 to 255", shown(*color, "rgba"));
    const auto channel = [&](int i) { return static_cast<float>(std::clamp(rgba[i] / (inBytes ? 255 : 1), 0.0, 1.0)); };
    paint = {{channel(0), channel(1), channel(2)}, rgba.size() == 4 && rgba[3] == 0};
}

std::optional<UrdfShapes::Paint> UrdfShapes::readPaint(const Element& element) {
    const auto material = element.child("material");
    if (!material) return std::nullopt;
    const std::string name = material->attribute("name").value_or("");
    if (!material->allChildren().empty()) learnMaterial(*material);
    if (const auto known = paints_.find(name); known != paints_.end()) return known->second;
    notes_.ignored(material->place(), "materials that are not defined", inQuotes(name));
    return std::nullopt;
}

std::optional<Finish> UrdfShapes::readFinish(const Element& link) {
    const auto contact = link.child("contact");
    if (!contact) return std::nullopt;
    Material material;
    for (const auto& [tag, value] :
         {std::pair("lateral_friction", &material.friction), std::pair("restitution", &material.restitution),
          std::pair("rolling_friction", &material.rollingResistance),
          std::pair("spinning_friction", &material.spinningResistance)}) {
        if (const auto element = contact->child(tag)) *value = values_.requiredAmount(*element, "value");
    }
    if (material.restitution > 1) notes_.repaired(contact->place(), "a restitution above 1 is cut to 1");
    material.restitution = std::min(material.restitution, 1.0);
    return Finish{material};
}

std::optional<Element> UrdfShapes::shapeOf(const Element& element, const Link& link) {
    const auto geometry = element.child("geometry");
    const std::vector<Element> shapes = geometry ? geometry->allChildren() : std::vector<Element>{};
    for (const char* tag : {"mesh", "box", "cylinder", "sphere", "capsule", "plane"}) {
        if (auto shape = geometry ? geometry->child(tag) : std::nullopt) return shape;
    }
    if (!shapes.empty() && element.tag() == "collision") {
        refuse(shapes[0].place(),
               fmt::format("<{}> is no shape. Use box, cylinder, sphere, capsule, plane or mesh.", shapes[0].tag()));
    }
    notes_.ignored(element.place(), fmt::format("a <{}> with no shape, in link", element.tag()), inQuotes(link.name));
    return std::nullopt;
}

std::optional<Collision> UrdfShapes::readPrimitive(const Element& shape, const Pose& pose, const Link& link) {
    const std::string tag = shape.tag();
    if (tag == "plane") {
        const Vec3 normal = values_.vector(shape, "normal").value_or(Vec3{0, 0, 1});
        if (norm(normal) < 1e-12) refuse(shape.place(), "the plane's normal has no length, and so no direction.");
        return Collision{Shape::plane(), pose * Pose{{}, turnZOnto(normalized(normal))}};
    }
    Vec3 size;
    if (tag == "box") {
        const auto given = values_.vector(shape, "size");
        if (!given || std::min({given->x, given->y, given->z}) < 0) {
            refuse(shape.place(), R"(<box> needs size="x y z", with no negative number.)");
        }
        size = *given;
    } else {
        size.x = size.y = size.z = values_.requiredAmount(shape, "radius");
        if (tag != "sphere") size.z = values_.requiredAmount(shape, "length");
    }
    if ((size.x > 0 ? 1 : 0) + (size.y > 0 ? 1 : 0) + (size.z > 0 ? 1 : 0) < 2) {
        notes_.ignored(shape.place(), "a shape with no size, in link", inQuotes(link.name));
        return std::nullopt;
    }
    if (tag == "capsule") return Collision{Shape::capsule(size.x, size.z), pose};
    for (int i = 0; i < 3; ++i) {
        if (size[i] > 0) continue;
        size[i] = kLeastThickness;
        notes_.repaired(shape.place(), "a flat shape is made 0.1 mm thick, in link", inQuotes(link.name));
    }
    if (tag == "box") return Collision{Shape::box(size), pose};
    return Collision{tag == "sphere" ? Shape::sphere(size.x) : Shape::cylinder(size.x, size.z), pose};
}

UrdfShapes::Mesh* UrdfShapes::load(const Element& shape) {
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

Shape UrdfShapes::solidOf(Mesh& mesh, const Place& place) {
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

const std::vector<Visual>& UrdfShapes::visualsOf(Mesh& mesh) {
    if (!mesh.visuals.empty()) return mesh.visuals;
    std::vector<std::pair<std::optional<Vec3f>, VisualMesh>> byColor;
    for (const MeshPart& part : mesh.parts) {
        auto same = std::ranges::find_if(byColor, [&](const auto& each) { return each.first == part.color; });
        if (same == byColor.end()) same = byColor.insert(same, {part.color, {}});
        appendVisualMesh(part, part.normals, same->second);
    }
    for (auto& [color, triangles] : byColor) {
        if (triangles.triangles.empty()) continue;
        mesh.visuals.push_back({0, {}, std::make_shared<const VisualMesh>(std::move(triangles)), {}, color});
    }
    return mesh.visuals;
}

std::vector<Visual> UrdfShapes::readCollision(const Element& element, Link& link, bool wantsVisuals) {
    const Pose pose = values_.origin(element);
    const auto shape = shapeOf(element, link);
    if (!shape) return {};
    if (shape->tag() != "mesh") {
        const auto primitive = readPrimitive(*shape, pose, link);
        if (!primitive) return {};
        link.collisions.push_back(*primitive);
        return {{0, pose, nullptr, primitive->shape, {}}};
    }
    const std::string reference = shape->requiredAttribute("filename");
    Mesh* mesh = load(*shape);
    if (mesh == nullptr) {
        refuse(shape->place(), fmt::format("the collision mesh {:?} of link {} was not found. {}", reference,
                                           inQuotes(link.name), finder_.advice(*values_.text(*shape, "filename"))));
    }
    try {
        Collision& collision = link.collisions.emplace_back(solidOf(*mesh, shape->place()), pose);
        if (const auto concave = element.attribute("concave"); concave && *concave != "no" && *concave != "false") {
            const MeshData whole = wholeOf(mesh->parts);
            collision.ifStatic = Shape::meshOf(whole.vertices, whole.triangles);
        }
    } catch (const std::invalid_argument& refusal) {
        refuse(shape->place(), fmt::format("{}: {}.", mesh->path.string(), refusal.what()));
    }
    std::vector<Visual> visuals = wantsVisuals ? visualsOf(*mesh) : std::vector<Visual>{};
    for (Visual& visual : visuals) visual.pose = pose;
    return visuals;
}

bool UrdfShapes::readVisual(const Element& element, const std::optional<Paint>& paint, Link& link) {
    const Pose pose = values_.origin(element);
    const auto shape = shapeOf(element, link);
    const auto color = paint ? std::optional(paint->color) : std::nullopt;
    if (!shape) return true;
    if (shape->tag() != "mesh") {
        const auto primitive = readPrimitive(*shape, pose, link);
        if (primitive && primitive->shape.isSolid())
            link.visuals.push_back({0, pose, nullptr, primitive->shape, color});
        return true;
    }
    const std::string name = nameOfMesh(*shape);
    Mesh* mesh = nullptr;
    try {
        mesh = load(*shape);
    } catch (const InputError& error) {
        std::string cause = error.what();
        if (cause.ends_with('.')) cause.pop_back();
        notes_.repaired(shape->place(), "a visual mesh cannot be read, so the collision shape is drawn",
                        cause.substr(cause.find(": ") + 2));
        return false;
    }
    if (mesh == nullptr) {
        notes_.repaired(shape->place(), "a visual mesh was not found, so the collision shape is drawn", name);
        return false;
    }
    if (std::ranges::any_of(mesh->parts, &MeshPart::textured)) notes_.ignored(shape->place(), "the textures of", name);
    const std::vector<Visual>& visuals = visualsOf(*mesh);
    for (const Visual& visual : visuals) {
        // A mesh of several colours has its own on purpose. One colour alone is mostly the exporter's default.
        const bool keepsOwn = visual.color && (visuals.size() > 1 || !color);
        link.visuals.push_back({0, pose, visual.mesh, {}, keepsOwn ? visual.color : color});
    }
    return true;
}

void UrdfShapes::read(const Element& element, Link& link) {
    bool lacksVisual = false;
    std::optional<Vec3f> lackingColor;
    for (const Element& visual : element.children("visual")) {
        const std::optional<Paint> paint = readPaint(visual);
        const std::size_t before = link.visuals.size();
        if (!readVisual(visual, paint, link)) {
            lacksVisual = true;
            if (paint) lackingColor = paint->color;
        }
        if (paint && paint->invisible) link.visuals.resize(before);
    }
    lacksVisual = lacksVisual && link.visuals.empty();
    for (const Element& collision : element.children("collision")) {
        for (Visual& visual : readCollision(collision, link, lacksVisual)) {
            if (lackingColor) visual.color = lackingColor;
            if (lacksVisual && visual.shape.isSolid()) link.visuals.push_back(visual);
        }
    }
    const std::optional<Finish> finish = readFinish(element);
    for (Collision& collision : link.collisions) collision.finish = finish;
}

}  // namespace jostle::robot
