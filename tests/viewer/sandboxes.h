#pragma once

#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <fstream>
#include <random>

#include "app/viewer/physics/sandbox.h"

namespace jostle::app {

inline ViewerOptions optionsFor(std::string scene, bool compare = false) {
    ViewerOptions options;
    options.scene = std::move(scene);
    options.compare = compare;
    return options;
}

inline SetParam param(std::string_view key, double value) {
    const auto row = std::ranges::find(paramTable(), key, &ParamInfo::key);
    REQUIRE(row != paramTable().end());
    return {&*row, value};
}

/// Applies a command and waits for all that it began.
inline Snapshot after(Sandbox& sandbox, const Command& command) {
    sandbox.apply(command);
    sandbox.finishWork();
    return sandbox.snapshot();
}

inline void takeSteps(Sandbox& sandbox, int count) {
    for (int i = 0; i < count; ++i) sandbox.step();
}

/// The bits of a frame's poses and velocities, its forces, and where the solve began them.
inline std::vector<double> fingerprint(const FrameRecord& frame) {
    std::vector<double> bits{static_cast<double>(frame.step), static_cast<double>(frame.hash >> 12U)};
    for (const ContactRecord& contact : frame.contacts)
        bits.insert(bits.end(), {contact.force.x, contact.force.z, contact.predicted.z});
    for (const JointState& joint : frame.joints) bits.push_back(joint.force.z);
    return bits;
}

inline constexpr BodyIndex kCrate = 1;

/// A scene file with a crate on a floor, which a test may rewrite, in a folder of its own.
class CrateFile {
public:
    CrateFile()
        : folder_(std::filesystem::temp_directory_path() / ("jostle-" + std::to_string(std::random_device()()))) {
        std::filesystem::create_directory(folder_);
        options.scene = path("crate.json");
        write(R"("mass": 2)");
    }
    ~CrateFile() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }
    CrateFile(const CrateFile&) = delete;
    CrateFile& operator=(const CrateFile&) = delete;

    /// Each version is a second newer, whatever the file system's resolution.
    void write(std::string_view crateFields, std::string_view sceneFields = "") {
        std::ofstream(options.scene) << R"({"version": 1, "bodies": [
            {"name": "floor", "static": true, "shape": {"type": "plane"}},
            {"name": "crate", "position": [0, 0, 0.5], "shape": {"type": "box", "size": [1, 1, 1]}, )"
                                     << crateFields << "}]" << sceneFields << "}";
        std::filesystem::last_write_time(
            options.scene, std::filesystem::file_time_type::clock::now() + std::chrono::seconds(++versions_));
    }

    [[nodiscard]] std::string path(std::string_view name) const { return folder_ / name; }

    ViewerOptions options;

private:
    std::filesystem::path folder_;
    int versions_ = 0;
};

}  // namespace jostle::app
