#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace jostle::test {

/// A new one, which is removed with all in it.
class Folder {
public:
    Folder() : path_(std::filesystem::temp_directory_path() / "jostle-XXXXXX") { REQUIRE(mkdtemp(path_.data())); }
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }

    [[nodiscard]] std::string write(const std::string& name, const std::string& bytes) const {
        std::ofstream(*this / name, std::ios::binary) << bytes;
        return *this / name;
    }

private:
    std::string path_;
};

/// Each character in `width` bytes.
std::string encode(const auto& text, int width, bool bigEndian) {
    std::string bytes;
    for (const auto c : text) {
        for (int i = 0; i < width; ++i)
            bytes += static_cast<char>(static_cast<std::uint32_t>(c) >> (8 * (bigEndian ? width - 1 - i : i)));
    }
    return bytes;
}

}  // namespace jostle::test
