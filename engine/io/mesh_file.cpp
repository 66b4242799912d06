#include "engine/io/mesh_file.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <map>

#include "engine/io/isolated.h"
#include "engine/io/limits.h"
#include "engine/io/mesh_bytes.h"
#include "engine/io/packing.h"

namespace jostle {
namespace {

/// Serves the mesh file from memory, and the buffers and material libraries that it names.
class MeshSource final : public Assimp::IOSystem {
public:
    MeshSource(const std::filesystem::path& path, const FileSource& files)
        : contents_{{path.string(), readMeshBytes(path, files)}}, files_(files) {}

    bool Exists(const char* name) const override { return contents_.contains(name) || isFile(name, files_); }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        if (!Exists(name)) return nullptr;
        if (!contents_.contains(name)) contents_[name] = readFile(name, files_);
        const std::string& bytes = contents_[name];
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }

    void Close(Assimp::IOStream* stream) override { delete stream; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }

private:
    std::map<std::string, std::string> contents_;
    FileSource files_;
};

using Transform = aiMatrix4x4t<double>;

Vec3 toVec3(const aiVector3D& a) { return {a.x, a.y, a.z}; }

MeshPart placedPart(const std::filesystem::path& path, const aiMesh& mesh, const Transform& transform) {
    const Vec3 x{transform.a1, transform.b1, transform.c1}, y{transform.a2, transform.b2, transform.c2},
        z{transform.a3, transform.b3, transform.c3}, origin{transform.a4, transform.b4, transform.c4};
    const bool mirrored = transform.Determinant() < 0;
    const Mat3 forPoints{{x, y, z}}, forNormals{{cross(y, z), cross(z, x), cross(x, y)}};
    MeshPart part;
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        part.vertices.push_back(forPoints * toVec3(mesh.mVertices[i]) + origin);
        if (!std::isfinite(squaredNorm(part.vertices.back()))) refuseMesh(path, "a vertex is not finite.");
        if (mesh.HasNormals())
            part.normals.push_back((mirrored ? -1.0 : 1.0) * (forNormals * toVec3(mesh.mNormals[i])));
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        if (std::ranges::max(std::span(face.mIndices, 3)) >= mesh.mNumVertices) {
            refuseMesh(path, "a triangle names a vertex that is not there.");
        }
        const auto corner = [&](int i) { return static_cast<int>(face.mIndices[i]); };
        part.triangles.push_back({corner(0), corner(mirrored ? 2 : 1), corner(mirrored ? 1 : 2)});
    }
    return part;
}

void readLooks(const aiMaterial& material, MeshFormat format, MeshPart& part) {
    part.textured = material.GetTextureCount(aiTextureType_DIFFUSE) > 0;
    aiColor3D color;
    if (part.textured || material.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME) ||
        material.Get(AI_MATKEY_COLOR_DIFFUSE, color) != aiReturn_SUCCESS) {
        return;
    }
    const bool linear = format == MeshFormat::Gltf || format == MeshFormat::Glb;
    const auto channel = [&](float x) { return x > 0 ? std::pow(std::min(x, 1.0F), linear ? 1 / 2.2F : 1.0F) : 0.0F; };
    part.color = {channel(color.r), channel(color.g), channel(color.b)};
}

std::vector<MeshPart> partsOf(const std::filesystem::path& path, const aiScene& scene, const Transform& rootParent) {
    const MeshFormat format = meshFormatOf(path);
    std::vector<MeshPart> parts;
    std::size_t elements = 0;
    std::vector<std::pair<const aiNode*, Transform>> pending{{scene.mRootNode, rootParent}};
    for (int object = 0; !pending.empty(); ++object) {
        const auto [node, parent] = pending.back();
        pending.pop_back();
        const Transform transform = parent * static_cast<Transform>(node->mTransformation);
        for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
            if (index >= scene.mNumMeshes) refuseMesh(path, "a node names a mesh that is not there.");
            const aiMesh& mesh = *scene.mMeshes[index];
            if (mesh.mNumVertices == 0) continue;
            MeshPart& part = parts.emplace_back(placedPart(path, mesh, transform));
            part.object = object;
            if (format == MeshFormat::Stl) {
                part.normals.clear();  // They are the facets'.
            } else if (mesh.mMaterialIndex < scene.mNumMaterials) {
                readLooks(*scene.mMaterials[mesh.mMaterialIndex], format, part);
            }
            elements += part.vertices.size() + part.triangles.size();
            if (elements > limits::kMeshElements) {
                refuseMesh(path, fmt::format("it has more than {} vertices and triangles.", limits::kMeshElements));
            }
        }
        for (unsigned i = node->mNumChildren; i-- > 0;) pending.emplace_back(node->mChildren[i], transform);
    }
    if (parts.empty()) refuseMesh(path, "the mesh is empty.");
    return parts;
}

std::vector<MeshPart> importMesh(const std::filesystem::path& path, UpAxis up, const FileSource& files) {
    const MeshFormat format = meshFormatOf(path);
    Assimp::Importer importer;
    importer.SetIOHandler(new MeshSource(path, files));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, up != UpAxis::FromFile);
    // Without Assimp's validation, which refuses files for their lights, cameras and textures too.
    const aiScene* scene = importer.ReadFile(path.string(), aiProcess_Triangulate);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        refuseMesh(path, fmt::format("cannot read a mesh from it: {:?}.", std::string_view(importer.GetErrorString())));
    }

    // Assimp turns a DAE file's declared axis into y.
    const bool declares = format != MeshFormat::Obj && format != MeshFormat::Stl;
    const bool yIsUp = up == UpAxis::Y || (up == UpAxis::FromFile && declares);
    const Transform yToZ(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
    return partsOf(path, *scene, yIsUp ? yToZ : Transform());
}

void visitFields(MeshPart& part, auto& packing) {
    packing(part.vertices, part.triangles, part.normals, part.color, part.textured, part.object);
}

}  // namespace

std::vector<MeshPart> readMeshParts(const std::filesystem::path& path, UpAxis up, const FileSource& files) {
    const auto bytes = runIsolated([&] {
        const FileLog log;
        std::vector<MeshPart> imported = importMesh(path, up, files);
        std::string read;
        for (const std::string& each : log.paths()) read += each + '\0';
        Packer packer;
        packer(read);
        for (MeshPart& part : imported) visitFields(part, packer);
        return std::move(packer.bytes);
    });
    if (!bytes) refuseMesh(path, "the file is damaged: the mesh reader crashed on it, or did not finish.");
    Unpacker unpacker{*bytes};
    std::string read;
    unpacker(read);
    for (std::size_t at = 0; at < read.size(); at = read.find('\0', at) + 1) FileLog::note(&read[at]);
    std::vector<MeshPart> parts;
    while (!unpacker.bytes.empty()) visitFields(parts.emplace_back(), unpacker);
    return parts;
}

MeshData readMeshFile(const std::filesystem::path& path, UpAxis up) {
    MeshData whole;
    for (const MeshPart& part : readMeshParts(path, up)) whole.append(part);
    return whole;
}

}  // namespace jostle
