#include "engine/io/robot/urdf/shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/names.h"
#include "engine/io/robot/geometry.h"

namespace jostle::robot {
namespace {

std::string nameOfMesh(const Element& shape) {
    return inQuotes(std::filesystem::path(shape.requiredAttribute("filename")).filename().string());
}

}  // namespace

UrdfShapes::UrdfShapes(const Element& robot, const RobotOptions& options, Notes& notes)
    : notes_(notes), values_(notes), meshes_(robot.place().file, options, notes) {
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
    UrdfMeshes::Mesh* mesh = meshes_.load(*shape);
    if (mesh == nullptr) {
        refuse(shape->place(), fmt::format("the collision mesh {:?} of link {} was not found. {}", reference,
                                           inQuotes(link.name), meshes_.advice(*shape)));
    }
    try {
        Collision& collision = link.collisions.emplace_back(meshes_.solidOf(*mesh, shape->place()), pose);
        if (const auto concave = element.attribute("concave"); concave && *concave != "no" && *concave != "false") {
            collision.ifStatic = mesh->surface();
        }
    } catch (const std::invalid_argument& refusal) {
        refuse(shape->place(), fmt::format("{}: {}.", mesh->path.string(), refusal.what()));
    }
    std::vector<Visual> visuals = wantsVisuals ? mesh->drawn() : std::vector<Visual>{};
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
    UrdfMeshes::Mesh* mesh = nullptr;
    try {
        mesh = meshes_.load(*shape);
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
    const std::vector<Visual>& visuals = mesh->drawn();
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
