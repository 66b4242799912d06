#include "engine/io/mesh_file.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <assimp/Importer.hpp>
#include <charconv>
#include <cstring>
#include <sstream>

#include "engine/io/input_error.h"
#include "engine/io/isolated.h"
#include "engine/io/names.h"
#include "engine/io/text_file.h"

namespace jostle {
namespace {

using namespace std::string_view_literals;

enum class Format : std::uint8_t { Obj, Stl, Dae, Gltf, Glb };
constexpr std::array kExtensions{".obj"sv, ".stl"sv, ".dae"sv, ".gltf"sv, ".glb"sv};

/// Nodes can repeat a mesh far more often than the file's size suggests.
constexpr std::size_t kMostElements = 20'000'000;

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view cause) {
    throw InputError(fmt::format("{}: {}", path.string(), cause));
}

Format formatOf(const std::filesystem::path& path) {
    const auto* found = std::ranges::find(kExtensions, folded(path.extension().string()));
    if (found == kExtensions.end()) fail(path, "a mesh file's name must end in .obj, .stl, .dae, .gltf or .glb.");
    return static_cast<Format>(found - kExtensions.begin());
}

/// The length that the bytes should have if they are a binary STL file. Its header may begin with "solid" too.
std::size_t binaryStlLength(std::string_view bytes) {
    constexpr std::size_t kHeader = 80, kTriangle = 50;
    std::uint32_t count = 0;
    if (bytes.size() >= kHeader + sizeof count) std::memcpy(&count, &bytes[kHeader], sizeof count);
    return kHeader + sizeof count + kTriangle * count;
}

std::string cleanStl(const std::filesystem::path& path, std::string bytes) {
    const std::size_t binaryLength = binaryStlLength(bytes);
    if (bytes.size() == binaryLength) return bytes;
    std::string text = lowerCase(decodeText(bytes).value_or(""));
    text.erase(0, text.find_first_not_of(" \t\r\n"));
    if (!text.starts_with("solid") || text.find('\0') != std::string::npos) {
        fail(path, fmt::format("this is not text STL, and as binary STL it should be {} bytes long, not {}.",
                               binaryLength, bytes.size()));
    }
    // Assimp would keep the part that is there.
    const std::size_t end = text.rfind("endsolid");
    if (end == std::string::npos || text.find("endfacet", end) != std::string::npos) {
        fail(path, R"("endsolid" is missing. The file may have been cut short.)");
    }
    return text;
}

bool isNumber(std::string word) {
    std::ranges::replace(word, ',', '.');
    double value = 0;
    const char* end = word.data() + word.size();
    return std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, value).ptr == end;
}

bool isBrokenVertex(const std::string& line) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string word;
    const bool continued = line.find('\\') != std::string::npos;
    if (!(words >> word) || word != "v" || continued) return false;
    int count = 0;
    while (words >> word && isNumber(word)) ++count;
    return words || (count != 3 && count != 4 && count != 6);
}

/// Assimp skips an indented line, and a vertex that it cannot read. That gives all later vertices the wrong numbers.
std::string cleanObj(const std::filesystem::path& path, const std::string& text) {
    const char lineEnd = text.find('\n') == std::string::npos ? '\r' : '\n';
    std::istringstream lines(text);
    std::string clean, line;
    for (int number = 1; std::getline(lines, line, lineEnd); ++number) {
        line.erase(0, line.find_first_not_of(" \t"));
        if (isBrokenVertex(line)) {
            fail(path, fmt::format("line {}: a vertex must be x y z, with a weight or r g b at most, not {}.", number,
                                   inQuotes(line)));
        }
        clean += line + '\n';
    }
    return clean;
}

/// The file's bytes as Assimp reads them best: text is in UTF-8.
std::string cleanContents(const std::filesystem::path& path, Format format) {
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) fail(path, "no such file.");
    std::string bytes = readFile(path.string());
    if (bytes.find_first_not_of(" \t\r\n") == std::string::npos) fail(path, "the file is empty.");
    if (format == Format::Glb) return bytes;
    if (format == Format::Stl) return cleanStl(path, std::move(bytes));
    const auto text = decodeText(bytes);
    if (!text || text->find('\0') != std::string::npos) fail(path, "the file is damaged, or is not text.");
    return format == Format::Obj ? cleanObj(path, *text) : *text;
}

/// Serves the mesh file from memory. Of the files that it names, only glTF's buffers matter to the geometry.
class MeshSource final : public Assimp::IOSystem {
public:
    MeshSource(std::string name, std::string contents, bool opensOthers)
        : name_(std::move(name)), contents_(std::move(contents)), opensOthers_(opensOthers) {}

    bool Exists(const char* name) const override {
        std::error_code ignored;
        return name == name_ || (opensOthers_ && std::filesystem::is_regular_file(name, ignored));
    }

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        if (name != name_) return Exists(name) ? disk_.Open(name, mode) : nullptr;
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(contents_.data()), contents_.size());
    }

    void Close(Assimp::IOStream* stream) override { delete stream; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }

private:
    Assimp::DefaultIOSystem disk_;
    std::string name_, contents_;
    bool opensOthers_;
};

using Transform = aiMatrix4x4t<double>;

void appendMesh(const std::filesystem::path& path, const aiMesh& mesh, const Transform& transform, MeshData& out) {
    const int first = static_cast<int>(out.vertices.size());
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
        const aiVector3t<double> placed = transform * aiVector3t<double>(vertex.x, vertex.y, vertex.z);
        out.vertices.push_back({placed.x, placed.y, placed.z});
    }
    const bool mirrored = transform.Determinant() < 0;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        if (std::ranges::max(std::span(face.mIndices, 3)) >= mesh.mNumVertices) {
            fail(path, "a triangle names a vertex that is not there.");
        }
        const auto corner = [&](int i) { return first + static_cast<int>(face.mIndices[i]); };
        out.triangles.push_back({corner(0), corner(mirrored ? 2 : 1), corner(mirrored ? 1 : 2)});
    }
}

MeshData flatten(const std::filesystem::path& path, const aiScene& scene, const Transform& rootParent) {
    MeshData out;
    std::vector<std::pair<const aiNode*, Transform>> pending{{scene.mRootNode, rootParent}};
    while (!pending.empty()) {
        const auto [node, parent] = pending.back();
        pending.pop_back();
        const Transform transform = parent * static_cast<Transform>(node->mTransformation);
        for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
            if (index >= scene.mNumMeshes) fail(path, "a node names a mesh that is not there.");
            appendMesh(path, *scene.mMeshes[index], transform, out);
            if (out.vertices.size() + out.triangles.size() > kMostElements) {
                fail(path, fmt::format("it has more than {} vertices and triangles.", kMostElements));
            }
        }
        for (unsigned i = node->mNumChildren; i-- > 0;) pending.emplace_back(node->mChildren[i], transform);
    }
    return out;
}

MeshData importMesh(const std::filesystem::path& path, UpAxis up) {
    const Format format = formatOf(path);
    Assimp::Importer importer;
    importer.SetIOHandler(
        new MeshSource(path.string(), cleanContents(path, format), format == Format::Gltf || format == Format::Glb));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, up != UpAxis::FromFile);
    // Without Assimp's validation, which refuses files for their lights, cameras and textures too.
    const aiScene* scene = importer.ReadFile(path.string(), aiProcess_Triangulate);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        fail(path, fmt::format("cannot read a mesh from it: {:?}.", std::string_view(importer.GetErrorString())));
    }

    // Assimp turns a DAE file's declared axis into y.
    const bool yIsUp = up == UpAxis::Y || (up == UpAxis::FromFile && format != Format::Obj && format != Format::Stl);
    const Transform yToZ(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
    MeshData mesh = flatten(path, *scene, yIsUp ? yToZ : Transform());
    if (mesh.vertices.empty()) fail(path, "the mesh is empty.");
    for (const Vec3& vertex : mesh.vertices) {
        if (!std::isfinite(squaredNorm(vertex))) fail(path, "a vertex is not finite.");
    }
    return mesh;
}

/// The number of vertices, then both arrays as they are in memory.
std::string toBytes(const MeshData& mesh) {
    const std::size_t count = mesh.vertices.size();
    std::string bytes(reinterpret_cast<const char*>(&count), sizeof count);
    for (const auto array : {std::as_bytes(std::span(mesh.vertices)), std::as_bytes(std::span(mesh.triangles))}) {
        bytes.append(reinterpret_cast<const char*>(array.data()), array.size());
    }
    return bytes;
}

MeshData fromBytes(std::string_view bytes) {
    const auto take = [&]<class T>(T* items, std::size_t count) {
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(items), count * sizeof(T)));
    };
    std::size_t vertexCount = 0;
    take(&vertexCount, 1);
    MeshData mesh{std::vector<Vec3>(vertexCount), {}};
    take(mesh.vertices.data(), vertexCount);
    mesh.triangles.resize(bytes.size() / sizeof(TriangleIndices));
    take(mesh.triangles.data(), mesh.triangles.size());
    return mesh;
}

}  // namespace

void MeshData::scale(const Vec3& factors) {
    for (Vec3& vertex : vertices) vertex = scaled(vertex, factors);
    if (factors.x * factors.y * factors.z > 0) return;
    for (TriangleIndices& triangle : triangles) std::swap(triangle.y, triangle.z);
}

MeshData readMeshFile(const std::filesystem::path& path, UpAxis up) {
    const auto bytes = runIsolated([&] { return toBytes(importMesh(path, up)); });
    if (!bytes) fail(path, "the file is damaged: the mesh reader crashed on it, or did not finish.");
    return fromBytes(*bytes);
}

}  // namespace jostle
