#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/input.h"
#include "engine/report.h"

namespace jostle {

enum class EventKind : std::uint8_t {
    EnergyGain,
    SlipOnset,
    DeepPenetration,
    Tunnelling,
    FlippedNormal,
    SaturatedMotor,
    IterationCap,
    NonFinite
};

/// As files and the command line spell them.
inline constexpr std::array<std::string_view, 8> kEventKeys{"energy_gain",   "slip_onset",     "deep_penetration",
                                                            "tunnelling",    "flipped_normal", "saturated_motor",
                                                            "iteration_cap", "non_finite"};
inline constexpr std::array<std::string_view, 8> kEventNames{"Energy gain",   "Slip onset",      "Deep penetration",
                                                             "Tunnelling",    "Flipped normal",  "Saturated motor",
                                                             "Iteration cap", "Non-finite value"};

/// Something to try in a fork.
struct Remedy {
    std::string text;
    std::vector<Input> inputs;
};

/// The beginning of something that a user would want explained.
struct Event {
    EventKind kind = EventKind::EnergyGain;
    std::int64_t step = 0;  ///< The frame that shows it.
    double time = 0;
    std::int64_t forkStep = 0;  ///< A frame from which a remedy can still prevent it.

    BodyIndex body = 0;  ///< The culprit.
    BodyIndex other = kWorld;
    int joint = -1;
    std::optional<ContactKey> contact{};

    std::string summary{};                ///< What happened, in a line.
    std::string cause{};                  ///< A stable key, such as "mass_ratio".
    std::string explanation{};            ///< The likely cause, in a sentence.
    std::vector<std::string> evidence{};  ///< Measured figures, each in a phrase.
    std::vector<Remedy> remedies{};       ///< The most promising first.
};

}  // namespace jostle
