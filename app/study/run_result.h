#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jostle::app {

/// What a study keeps of a run. docs/suite.md defines each.
enum class Figure : std::uint8_t {
    Penetration,
    PenetrationMax,
    Violation,
    Drift,
    Jitter,
    JointError,
    Compliance,
    StepMean,
    StepMedian,
    StepP99,
    FrameRate,
    FrameRateSpread,
    Solve,
    Memory,
    Moved,
    Contacts,
    Clusters,
    StarvedSteps
};
inline constexpr int kFigureCount = 18;

struct FigureInfo {
    Figure figure;
    std::string_view key, label, unit;
    double negligible = 0;  ///< Two runs that differ by no more are level.
    bool timed = false;     ///< It depends on the machine, and never repeats.
    bool higherIsBetter = false;

    /// As in "Mean penetration (µm)".
    [[nodiscard]] std::string heading() const;
};

std::span<const FigureInfo> figureTable();

/// Those by which one run is better than another.
std::span<const FigureInfo> metricTable();

inline const FigureInfo& infoOf(Figure figure) { return figureTable()[static_cast<std::size_t>(figure)]; }

/// Keys and values that tell a run from the others of its study. An empty value does not apply to it.
using Labels = std::vector<std::pair<std::string, std::string>>;

struct RunResult {
    int index = 0;  ///< Its place in the whole study.
    std::string scene, solver;
    Labels labels;
    std::int64_t steps = 0;
    std::optional<std::string> blownUp;  ///< The body that ended it.
    std::string stateHash, machine;
    std::array<double, kFigureCount> figures{};  ///< NaN where the run has none.

    double& operator[](Figure figure) { return figures[static_cast<std::size_t>(figure)]; }

    /// Without its sign, because energy that is lost is as wrong as energy that is gained.
    [[nodiscard]] double size(Figure figure) const { return std::abs(figures[static_cast<std::size_t>(figure)]); }

    /// Empty if it has none.
    [[nodiscard]] std::string label(std::string_view key) const;
};

}  // namespace jostle::app
