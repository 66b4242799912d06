#include <array>
#include <catch2/generators/catch_generators.hpp>

#include "engine/model/composite.h"
#include "engine/model/mass_properties.h"
#include "tests/robots/robots.h"

using namespace jostle;
using namespace jostle::test;

namespace {

/// A tetrahedron with a right-angled corner at the origin.
constexpr std::array<Vec3, 4> kCorners{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}};
constexpr std::array<std::array<int, 3>, 4> kFaces{{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};

std::string objObject(double x = 0, const std::string& heading = "") {
    std::string text = heading;
    for (const Vec3& p : kCorners) text += fmt::format("v {} {} {}\n", p.x + x, p.y, p.z);
    for (const auto& [a, b, c] : kFaces) text += fmt::format("f {} {} {}\n", a - 4, b - 4, c - 4);
    return text;
}

std::string stl(bool binary) {
    std::string text = "solid t\n", bytes = text + std::string(80 - text.size(), ' ') + std::string("\4\0\0\0", 4);
    for (const auto& face : kFaces) {
        text += "facet normal 0 0 0\nouter loop\n";
        bytes.append(12, '\0');
        for (const int corner : face) {
            const Vec3f p = cast<float>(kCorners[corner]);
            text += fmt::format("vertex {} {} {}\n", p.x, p.y, p.z);
            bytes.append(reinterpret_cast<const char*>(&p), sizeof p);
        }
        text += "endloop\nendfacet\n";
        bytes.append(2, '\0');
    }
    return binary ? bytes : text + "endsolid t\n";
}

/// In centimetres, under a node that scales it by 100. It says that y is up.
const std::string kDae =
    "\xEF\xBB\xBF"
    R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="12">0 0 0 1 0 0 0 2 0 0 0 3</float_array>
<technique_common><accessor source="#a" count="4" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/><p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><matrix>100 0 0 0 0 100 0 0 0 0 100 0 0 0 0 1</matrix>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";

std::string mesh(const std::string& tag, const std::string& file, const std::string& scale = "1 1 1") {
    return shaped(tag, fmt::format(R"(<mesh filename="{}" scale="{}"/>)", file, scale));
}

/// The file is kit/urdf/r.urdf, and its meshes go in kit/meshes.
struct Kit {
    Kit() {
        for (const char* name : {"kit/urdf", "kit/meshes", "far/away/pkg/shapes"})
            std::filesystem::create_directories(folder / name);
    }
    void add(const std::string& name, const std::string& bytes) const {
        std::ignore = folder.write("kit/meshes/" + name, bytes);
    }
    [[nodiscard]] std::string write(const std::string& inLink) const {
        return folder.write("kit/urdf/r.urdf", urdf(urdfLink("a", inertial(1, 0.1) + inLink)));
    }
    [[nodiscard]] Scene open(const std::string& inLink, std::optional<bool> floating = {}) const {
        return loadScene(write(inLink), floating);
    }

    Folder folder;
};

/// Positive if its triangles face outwards.
double volumeOf(const VisualMesh& mesh) {
    double volume = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        volume += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c])) / 6;
    return volume;
}

}  // namespace

TEST_CASE("a mesh is found with no ROS installed") {
    const Kit kit;
    kit.add("t.obj", objObject());
    const std::string reference =
        GENERATE("../meshes/t.obj", "package://kit/meshes/t.obj", "package://other/robots/kit/meshes/t.obj",
                 "package://meshes/t.obj", "package:///kit/meshes/t.obj", "file:///home/someone/kit/meshes/t.obj",
                 "$(find kit)/meshes/t.obj", "model://kit/meshes/t.obj", "C:\\work\\kit\\Meshes\\T.OBJ", "t.obj");
    CHECK(bodyOf(kit.open(mesh("collision", reference)), "a").shape.type == ShapeType::Hull);
}

TEST_CASE("a user can say where a package is") {
    const Kit kit;
    std::ignore = kit.folder.write("far/away/pkg/shapes/t.obj", objObject());
    const std::string path = kit.write(mesh("collision", "package://pkg/shapes/t.obj"));
    CHECK_THROWS_WITH(loadScene(path),
                      ContainsSubstring("r.urdf:2: the collision mesh \"package://pkg/shapes/t.obj\"") &&
                          ContainsSubstring(kit.folder / "kit/urdf") && ContainsSubstring("ROS_PACKAGE_PATH"));
    const std::string scene = R"({"robots": [{"file": "kit/urdf/r.urdf", "packages": {"pkg": "far/away/pkg"}}]})";
    CHECK(loadScene(kit.folder.write("s.json", scene)).warnings.empty());
    for (const char* folder : {"far/away", "far/away/pkg/"}) {
        setenv("ROS_PACKAGE_PATH", (kit.folder / "none:" + kit.folder / folder).c_str(), 1);
        CHECK_NOTHROW(loadScene(path));
    }
    unsetenv("ROS_PACKAGE_PATH");
}

TEST_CASE("every mesh format gives the same solid and the same visual, also when it is mirrored") {
    const Kit kit;
    const auto [name, bytes] = GENERATE(table<std::string, std::string>(
        {{"t.obj", objObject()}, {"t.STL", stl(true)}, {"t.stl", stl(false)}, {"t.dae", kDae}}));
    const double x = GENERATE(0.1, -0.1);
    kit.add(name, bytes);
    const std::string scale = fmt::format("{} 0.1 0.1", x);
    const Scene scene =
        kit.open(mesh("collision", "../meshes/" + name, scale) + mesh("visual", "../meshes/" + name, scale));
    CHECK(norm(massPropertiesOf(bodyOf(scene, "a").shape).centerOfMass - Vec3{x / 4, 0.05, 0.075}) < 1e-7);

    const VisualMesh& drawn = *scene.model.robots[0]->visuals.at(0).mesh;
    CHECK_THAT(volumeOf(drawn), WithinRel(1e-3, 1e-5));
    for (const auto& [a, b, c] : drawn.triangles) {
        const Vec3f face =
            normalized(cross(drawn.vertices[b] - drawn.vertices[a], drawn.vertices[c] - drawn.vertices[a]));
        for (const int corner : {a, b, c}) CHECK(norm(drawn.normals[corner] - face) < 1e-5);
    }
}

TEST_CASE("a round mesh is smooth, and its rim is sharp") {
    constexpr int kSides = 24;
    std::string text = "v 0 0 1\n";
    for (int i = 0; i <= kSides; ++i) {
        const double angle = 2 * kPi * (i % kSides) / kSides;
        text += fmt::format("v {0} {1} 0\nv {0} {1} 1\n", std::cos(angle), std::sin(angle));
        if (i > 0) text += "f -4 -2 -1 -3\nf -3 -1 1\n";
    }
    const Kit kit;
    kit.add("cup.obj", text);
    const Scene scene = kit.open(mesh("visual", "cup.obj"));
    const VisualMesh& drawn = *scene.model.robots[0]->visuals.at(0).mesh;
    CHECK(drawn.vertices.size() == 3 * kSides + 1);
    for (std::size_t i = 0; i < drawn.vertices.size(); ++i) {
        const Vec3f outward{drawn.vertices[i].x, drawn.vertices[i].y, 0};
        CHECK((drawn.normals[i].z > 0.9999 || dot(drawn.normals[i], outward) > 0.998));
    }
}

TEST_CASE("each object of an OBJ file is a hull, and each of its colours a visual that links share") {
    const Kit kit;
    kit.add("two.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    kit.add("two.obj", "mtllib two.mtl\n" + objObject(0, "o a\nusemtl red\n") + objObject(5, "o b\nusemtl blue\n") +
                           objObject(9, "o c\nusemtl red\n"));
    kit.add("one.obj", "mtllib two.mtl\n" + objObject(0, "usemtl red\n"));
    const auto green = [](const char* file) {
        return fmt::format(
            R"(<visual><geometry><mesh filename="{}"/></geometry><material name="g"><color rgba="0 1 0 1"/></material></visual>)",
            file);
    };
    const Scene scene =
        kit.open(mesh("collision", "two.obj") + green("two.obj") + green("one.obj") + mesh("visual", "one.obj"));
    CHECK(bodyOf(scene, "a").shape.compound().partCount == 3);
    const std::vector<Visual>& visuals = scene.model.robots[0]->visuals;
    REQUIRE(visuals.size() == 4);
    CHECK((visuals[0].color == Vec3f{1, 0, 0} && visuals[0].mesh->triangles.size() == 8 &&
           visuals[1].color == Vec3f{0, 0, 1}));
    CHECK((visuals[2].color == Vec3f{0, 1, 0} && visuals[3].color == Vec3f{1, 0, 0} &&
           visuals[2].mesh == visuals[3].mesh));
}

TEST_CASE("the collision mesh is drawn where the visual one is missing or damaged") {
    const Kit kit;
    kit.add("t.obj", objObject());
    kit.add("bad.dae", "<COLLADA");
    const std::string name = GENERATE("gone.dae", "bad.dae");
    const Scene scene = kit.open(mesh("visual", name) + mesh("collision", "t.obj"));
    CHECK_THAT(volumeOf(*scene.model.robots[0]->visuals.at(0).mesh), WithinRel(1, 1e-6));
    CHECK_THAT(warningsOf(scene), ContainsSubstring("r.urdf:2: repaired: a visual mesh") && ContainsSubstring(name));
    CHECK_THROWS_WITH(kit.open(mesh("collision", name)), ContainsSubstring("r.urdf:2: ") && ContainsSubstring(name));
}

TEST_CASE("a flat mesh is thickened, and a concave one stays so while it is static") {
    const Kit kit;
    kit.add("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    CHECK_THAT(bodyOf(kit.open(mesh("collision", "flat.obj")), "a").shape.halfExtents.z, WithinRel(5e-5, 1e-6));

    const std::string concave =
        R"(<collision concave="yes"><geometry><mesh filename="flat.obj"/></geometry></collision>)";
    CHECK(kit.open(concave, false).model.bodies.at(1).shape.type == ShapeType::Mesh);
    CHECK(kit.open(concave, true).model.bodies.at(0).shape.type == ShapeType::Hull);
}

TEST_CASE("a robot and its meshes load from memory") {
    const std::map<std::string, std::string> files{
        {"kit/r.urdf", urdf(urdfLink("a", inertial(1, 0.1) + mesh("collision", "./meshes/t.obj")))},
        {"kit/meshes/t.obj", objObject()}};
    RobotOptions options;
    options.files = [&](const std::string& path) {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    };
    Scene scene;
    addRobotFile(scene, "kit/r.urdf", options);
    CHECK((bodyOf(scene, "a").shape.type == ShapeType::Hull && scene.warnings.empty()));
}
