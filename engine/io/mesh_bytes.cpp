#include "engine/io/mesh_bytes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <sstream>

#include "engine/io/input_error.h"
#include "engine/io/names.h"

namespace jostle {
namespace {

using namespace std::string_view_literals;

/// In the order of MeshFormat.
constexpr std::array kExtensions{".obj"sv, ".stl"sv, ".dae"sv, ".gltf"sv, ".glb"sv};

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
        refuseMesh(path, fmt::format("this is not text STL, and as binary STL it should be {} bytes long, not {}.",
                                     binaryLength, bytes.size()));
    }
    // Assimp would keep the part that is there.
    const std::size_t end = text.rfind("endsolid");
    if (end == std::string::npos || text.find("endfacet", end) != std::string::npos) {
        refuseMesh(path, R"("endsolid" is missing. The file may have been cut short.)");
    }
    return text;
}

bool isNumber(std::string word) {
    std::ranges::replace(word, ',', '.');
    double value = 0;
    const char* end = word.data() + word.size();
    return std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, value).ptr == end;
}

bool isBrokenVertex(std::string_view line) {
    constexpr std::string_view kSpace = " \t\r\v\f";
    if (line.find('\\') != std::string_view::npos) return false;
    line = line.substr(0, line.find('#'));
    const auto nextWord = [&] {
        line.remove_prefix(std::min(line.find_first_not_of(kSpace), line.size()));
        const std::string_view word = line.substr(0, line.find_first_of(kSpace));
        line.remove_prefix(word.size());
        return word;
    };
    if (nextWord() != "v") return false;
    int count = 0;
    for (std::string_view word = nextWord(); !word.empty(); word = nextWord(), ++count) {
        if (!isNumber(std::string(word))) return true;
    }
    return count != 3 && count != 4 && count != 6;
}

/// Assimp skips an indented line, and a vertex that it cannot read. That gives all later vertices the wrong numbers.
std::string cleanObj(const std::filesystem::path& path, const std::string& text) {
    const char lineEnd = text.find('\n') == std::string::npos ? '\r' : '\n';
    std::istringstream lines(text);
    std::string clean, line;
    for (int number = 1; std::getline(lines, line, lineEnd); ++number) {
        line.erase(0, line.find_first_not_of(" \t"));
        if (isBrokenVertex(line)) {
            refuseMesh(path, fmt::format("line {}: a vertex must be x y z, with a weight or r g b at most, not {}.",
                                         number, inQuotes(line)));
        }
        clean += line + '\n';
    }
    return clean;
}

}  // namespace

void refuseMesh(const std::filesystem::path& path, std::string_view cause) {
    throw InputError(fmt::format("{}: {}", path.string(), cause));
}

MeshFormat meshFormatOf(const std::filesystem::path& path) {
    const auto* found = std::ranges::find(kExtensions, folded(path.extension().string()));
    if (found == kExtensions.end()) refuseMesh(path, "a mesh file's name must end in .obj, .stl, .dae, .gltf or .glb.");
    return static_cast<MeshFormat>(found - kExtensions.begin());
}

std::string readMeshBytes(const std::filesystem::path& path, const FileSource& files) {
    const MeshFormat format = meshFormatOf(path);
    std::error_code ignored;
    if (!files && !std::filesystem::exists(path, ignored)) refuseMesh(path, "no such file.");
    std::string bytes = readFile(path.string(), files);
    if (bytes.find_first_not_of(" \t\r\n") == std::string::npos) refuseMesh(path, "the file is empty.");
    if (format == MeshFormat::Glb) return bytes;
    if (format == MeshFormat::Stl) return cleanStl(path, std::move(bytes));
    const auto text = decodeText(bytes);
    if (!text || text->find('\0') != std::string::npos) refuseMesh(path, "the file is damaged, or is not text.");
    return format == MeshFormat::Obj ? cleanObj(path, *text) : *text;
}

}  // namespace jostle
