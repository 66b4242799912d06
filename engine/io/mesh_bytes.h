// What is checked and cleaned before Assimp sees a mesh file.
#pragma once

#include <cstdint>

#include "engine/io/text_file.h"

namespace jostle {

enum class MeshFormat : std::uint8_t { Obj, Stl, Dae, Gltf, Glb };

/// Throws InputError, as the other two do for a file that will not do.
[[noreturn]] void refuseMesh(const std::filesystem::path& path, std::string_view cause);

/// By the name's extension.
MeshFormat meshFormatOf(const std::filesystem::path& path);

/// The file's bytes as Assimp reads them best: text is in UTF-8.
std::string readMeshBytes(const std::filesystem::path& path, const FileSource& files);

}  // namespace jostle
