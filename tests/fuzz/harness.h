// Reads a file as the program would, and then uses what was read. docs/testing.md describes the fuzzing.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace jostle::fuzz {

/// A temporary folder, with the meshes, the robot and the curve that the seeds name.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] std::string path(std::string_view name) const { return (folder_ / name).string(); }

    /// Returns its path.
    [[nodiscard]] std::string write(std::string_view name, std::string_view bytes) const;

private:
    std::filesystem::path folder_;
};

enum class Syntax { Json, Xml, Lines, Recording };

struct Reader {
    std::string_view name;
    Syntax syntax;
    void (*use)(const Scratch& scratch, std::string_view bytes);

    /// Why the file was refused; empty if it was not. Any exception from this is a fault of the product's.
    [[nodiscard]] std::string refusalOf(const Scratch& scratch, std::string_view bytes) const;
};

std::span<const Reader> readers();

/// Throws std::invalid_argument if there is none.
const Reader& readerNamed(std::string_view name);

}  // namespace jostle::fuzz
