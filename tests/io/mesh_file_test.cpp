#include "engine/io/mesh_file.h"

#include "engine/io/text_file.h"
#include "engine/model/composite.h"
#include "tests/io/folder.h"
#include "tests/io/slips.h"

using namespace jostle;
using Catch::Matchers::ContainsSubstring;
using test::Folder;
using test::replaced;

namespace {

// Each file holds the tetrahedron that has edges of 1.5, 2 and 3 m along x, y and z.
const std::string kMeshes = JOSTLE_MESHES "/";
const std::vector<std::string> kTextFiles{"corner.obj", "corner.stl", "corner.dae", "corner.gltf"};
const std::vector<std::string> kBinaryFiles{"corner_binary.stl", "corner.glb"};
constexpr double kVolume = 1.5;
constexpr Vec3 kCentroid{0.375, 0.5, 0.75};

/// The volume is negative if the triangles face inwards. The tolerance is single precision's.
void checkSolid(const MeshData& mesh, double volume = kVolume, const Vec3& centroid = kCentroid) {
    double total = 0;
    Vec3 moment;
    for (const TriangleIndices& triangle : mesh.triangles) {
        const Vec3 a = mesh.vertices.at(triangle.x), b = mesh.vertices.at(triangle.y), c = mesh.vertices.at(triangle.z);
        const double part = dot(a, cross(b, c)) / 6;
        total += part;
        moment += part / 4 * (a + b + c);
    }
    CHECK(std::abs(total - volume) < 1e-6 * volume);
    CHECK(norm(moment / total - centroid) < 1e-6);
}

std::string everyReplaced(std::string text, char from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) text.replace(at, 1, to);
    return text;
}

std::string contents(const std::string& name) { return readFile(kMeshes + name); }

}  // namespace

TEST_CASE("every mesh format gives the same solid, through its nodes, unit and up axis") {
    for (const auto& names : {kTextFiles, kBinaryFiles}) {
        for (const std::string& name : names) {
            INFO(name);
            checkSolid(readMeshFile(kMeshes + name));
        }
    }
}

TEST_CASE("a mesh's up axis can be given") {
    const Vec3 yWasUp{0.375, -0.75, 0.5};
    checkSolid(readMeshFile(kMeshes + "corner.obj", UpAxis::Y), kVolume, yWasUp);
    checkSolid(readMeshFile(kMeshes + "corner.gltf", UpAxis::Z), kVolume, {0.375, 0.75, -0.5});
    const Folder folder;
    const std::string yUp = folder.write("y.dae", replaced(contents("corner.dae"), "Z_UP", "Y_UP"));
    checkSolid(readMeshFile(yUp), kVolume, yWasUp);
    checkSolid(readMeshFile(yUp, UpAxis::Z));
}

TEST_CASE("a mirrored mesh still faces outwards, and polygons become triangles") {
    MeshData mesh = readMeshFile(kMeshes + "corner.stl");
    mesh.scale({-2, 1, 1});
    checkSolid(mesh, 2 * kVolume, {-0.75, 0.5, 0.75});
    const Folder folder;
    const std::string square = "v 0 0 3\nv 1 0 3\nv 1 1 3\nv 0 1 3\nf 1 2 3 4\nl 1 3\n";
    checkSolid(readMeshFile(folder.write("square.obj", square)), 1, {0.375, 0.375, 2.25});
    CHECK(readMeshFile(folder.write("cloud.obj", square.substr(0, square.find('f')))).vertices.size() == 4);
}

TEST_CASE("a mesh loads alike however an editor saved it") {
    const Folder folder;
    std::ignore = folder.write("corner.bin", contents("corner.bin"));
    for (const std::string& name : kTextFiles) {
        const std::string text = contents(name);
        for (const std::string& bytes :
             {"\xEF\xBB\xBF" + text, everyReplaced(text, '\n', "\r\n"), everyReplaced(text, '\n', "\r"),
              everyReplaced(text, ' ', "\t"), everyReplaced(text, '\n', " \n\n  "), text.substr(0, text.size() - 1),
              "\xFF\xFE" + test::encode(text, 2, false)}) {
            INFO(bytes);
            checkSolid(readMeshFile(folder.write(name, bytes)));
        }
    }
    checkSolid(readMeshFile(folder.write("LOUD.STL", replaced(contents("corner.stl"), "vertex", "VERTEX"))));
}

TEST_CASE("a mesh file that cannot be used is refused by name, with the cause") {
    const Folder folder;
    const std::string obj = contents("corner.obj"), stl = contents("corner.stl"), dae = contents("corner.dae");
    struct BadFile {
        std::string name, bytes, cause;
    };
    const std::vector<BadFile> files{
        {"a.fbx", obj, "must end in .obj"},
        {"a.obj", " \n", "the file is empty"},
        {"a.obj", "# Nothing but a comment.\n", "empty"},
        {"a.obj", contents("corner.glb"), "not text"},
        {"a.obj", replaced(obj, "f 2 3 4", "f 2 3 5"), "index"},
        {"a.obj", replaced(obj, "1.5", "nan"), "not finite"},
        {"a.obj", replaced(obj, "v 1.5 0 0", "v 1.5 0"), "line 5"},
        {"a.obj", replaced(obj, "v 1.5 0 0", "v 1.5 x 0"), "line 5"},
        {"a.stl", stl.substr(0, stl.size() / 2), "cut short"},
        {"a.stl", replaced(stl, "vertex 0 2 0", ""), "vertices"},
        {"a.stl", contents("corner_binary.stl").substr(0, 200), "should be 284 bytes long, not 200"},
        {"a.dae", dae.substr(0, dae.size() / 2), "cannot read"},
        {"a.dae", replaced(dae, "<scale>", R"(<instance_node url="#outer"/><scale>)"), "damaged"},
        {"a.gltf", contents("corner.gltf"), "corner.bin"},
        {"a.glb", contents("corner.glb").substr(0, 300), "cannot read"},
    };
    for (const BadFile& file : files) {
        INFO(file.bytes);
        CHECK_THROWS_WITH(readMeshFile(folder.write(file.name, file.bytes)),
                          ContainsSubstring(file.name + ": ") && ContainsSubstring(file.cause));
    }
    CHECK_THROWS_WITH(readMeshFile(folder / "gone.obj"), ContainsSubstring("gone.obj: no such file"));
}

TEST_CASE("a mesh file damaged at random loads or is refused") {
    const Folder folder;
    std::ignore = folder.write("corner.bin", contents("corner.bin"));
    std::mt19937 random(1);
    const std::string_view noise = "0123456789-.e /<>\"\n\xFF";
    for (const auto& names : {kTextFiles, kBinaryFiles}) {
        for (const std::string& name : names) {
            int refused = 0;
            for (int trial = 0; trial < 60; ++trial) {
                std::string bytes = contents(name);
                const std::size_t at = random() % bytes.size(), removed = random() % 4, added = random() % 4;
                bytes.replace(at, removed, added, noise[random() % noise.size()]);
                try {
                    readMeshFile(folder.write(name, bytes));
                } catch (const InputError&) {
                    ++refused;
                }
            }
            CHECK(refused > 5);
        }
    }
}

TEST_CASE("a scene finds its mesh files beside itself, also as Windows names them, and shares them") {
    const Scene scene = readSceneJson(kMeshes + "../s.json", R"({"bodies": [
        {"static": true, "shape": {"type": "mesh", "file": "Meshes\\Corner.STL", "scale": [1, 2, 3]}},
        {"density": 8, "shape": {"type": "hull", "file": "meshes/corner.glb", "scale": 0.5}},
        {"shape": {"type": "hull", "file": "meshes/corner.glb", "scale": 0.5}},
        {"shape": {"type": "hull", "file": "meshes/corner.glb", "scale": 0.5, "up": "z"}}]})");
    const std::vector<Body>& bodies = scene.model.bodies;
    CHECK(bodies[0].shape.mesh().triangleCount == 4);
    CHECK(bodies[0].shape.halfExtents == Vec3{0.75, 2, 4.5});
    CHECK(std::abs(bodies[1].mass - kVolume) < 1e-12);
    CHECK(norm(scene.model.info[1].initialPose.position - 0.5 * kCentroid) < 1e-12);
    CHECK(bodies[1].shape.geometry == bodies[2].shape.geometry);
    CHECK(bodies[3].shape.halfExtents == Vec3{0.375, 0.75, 0.5});
}
