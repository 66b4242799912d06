#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

namespace jostle {

enum class SolverKind : std::uint8_t { Baseline, Optimizer, Exact };

inline constexpr std::array kSolvers{SolverKind::Baseline, SolverKind::Optimizer, SolverKind::Exact};

std::string_view name(SolverKind solver);

/// The optimizer's first guess for a new contact.
enum class PriorMode : std::uint8_t { Off, On, Analytic };

/// The shape of the optimizer's friction limit.
enum class FrictionModel : std::uint8_t { Cone, Directions, Box };

/// Everything tunable that can change a result. paramTable() describes each field but `solver`.
struct Params {
    SolverKind solver = SolverKind::Optimizer;

    int substeps = 1;
    bool warmStart = true;
    double margin = 0.002;
    double bounceThreshold = 0.2;
    bool continuous = true;
    bool sleeping = false;
    double sleepSpeed = 0.005;
    double sleepTime = 0.5;

    int baselineSweeps = 10;
    double baumgarte = 0.2;

    int sweeps = 20;
    double tolerance = 1e-6;
    int clusterSize = 8;
    int innerSteps = 5;
    bool acceleration = true;
    int newtonSteps = 30;
    double newtonThreshold = 1e-4;
    double newtonBudget = 1;
    int rescueSubsteps = 8;
    int jointSubsteps = 4;
    int projectionSweeps = 10;
    double deadBand = 2e-6;

    int rodSubsteps = 4;
    bool smoothRods = true;

    FrictionModel friction = FrictionModel::Cone;
    int frictionDirections = 32;

    PriorMode prior = PriorMode::On;
    bool learning = true;
    bool priorAudit = false;

    double exactTolerance = 1e-9;
    int exactRounds = 3;

    /// An even number, so that friction is the same both ways along a line.
    [[nodiscard]] constexpr int frictionCorners() const { return frictionDirections + frictionDirections % 2; }

    bool operator==(const Params&) const = default;
};

enum class ParamGroup : std::uint8_t { Both, Baseline, Optimizer, Friction, Learning, Exact, Rods };

/// One row of the table from which flags, JSON keys, sliders, range checks and help all follow.
struct ParamInfo {
    std::string_view key;    ///< For `--set KEY=VALUE` and a scene's "params".
    std::string_view label;  ///< For the panel.
    std::string_view unit;   ///< SI, or empty.
    std::string_view help;
    ParamGroup group;
    std::variant<bool Params::*, int Params::*, double Params::*, PriorMode Params::*, FrictionModel Params::*> field;
    double min, max;
    bool logarithmic = false;  ///< How a slider should spread the range.

    /// For a choice among words: that of each value, from 0 on.
    std::span<const std::string_view> choices{};

    /// Switches read and write as 0 and 1. set() does not check the range.
    [[nodiscard]] double get(const Params& params) const;
    void set(Params& params, double value) const;

    /// Whether it is a switch or a choice, whose values are written as words.
    [[nodiscard]] bool isWord() const { return std::holds_alternative<bool Params::*>(field) || !choices.empty(); }
    [[nodiscard]] std::string_view wordFor(double value) const;
};

std::span<const ParamInfo> paramTable();

}  // namespace jostle
