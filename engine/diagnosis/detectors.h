// Each looks at one frame, and adds the beginnings of episodes to `found`. Copies go on alike.
#pragma once

#include "engine/base/bytes.h"
#include "engine/diagnosis/scrutiny.h"

namespace jostle::diagnosis {

/// Slip onsets, deep penetrations and flipped normals.
class PairDetector {
public:
    void look(const Scrutiny& scene, std::vector<Finding>& found);
    [[nodiscard]] std::size_t bytes() const { return bytesOf(pairs_); }

    /// Of two bodies that touch. Frames are kept modulo 2^32, and read as ages.
    struct Pair {
        BodyIndex a = 0, b = 0;

        Vec3f slid{};            ///< Since it began to hold [m].
        float twisted = 0;       ///< The same about the normal, at the radius of its points [m].
        float held = 0;          ///< For how long it has not slid [s].
        float calm = HUGE_VALF;  ///< After a slip, it holds again only below this speed [m/s].
        std::uint32_t lastHolding = 0;

        Vec3f normal{};  ///< At its deepest point, if it is sunk.
        std::uint32_t lastClear = 0;
        bool holding = false, sunk = false, deep = false, flipped = false;
    };

private:
    std::vector<Pair> pairs_;  ///< Sorted.
};

/// Islands whose solves stop short by enough to matter.
class CapDetector {
public:
    void look(const Scrutiny& scene, std::vector<Finding>& found);
    [[nodiscard]] std::size_t bytes() const { return bytesOf(bodies_); }

private:
    struct Shortfall {
        float error = 0;  ///< Its island's residual times the step, summed and fading [m].
        std::uint16_t steps = 0;
        bool raised = false;
    };

    std::vector<Shortfall> bodies_;  ///< Empty while all is well.
};

class EnergyDetector {
public:
    void look(const Scrutiny& scene, std::vector<Finding>& found);

private:
    std::optional<double> unexplained_;  ///< The ledger's, as last seen [J].
    double gain_ = 0, kinetic_ = 0;      ///< The recent gain and the recent peak, which both fade [J].
    double lift_ = 0;                    ///< Lifts each body by its size [J].
    std::int64_t began_ = 0;
    bool raised_ = false;
};

class MotorDetector {
public:
    void look(const Scrutiny& scene, std::vector<Finding>& found);
    [[nodiscard]] std::size_t bytes() const { return bytesOf(motors_); }

private:
    struct Strain {
        int joint = 0;
        std::int64_t began = 0;
        double saturated = 0, rested = 0;  ///< [s]
        bool raised = false;
    };

    std::vector<Strain> motors_;  ///< Those that were saturated lately.
};

void lookForTunnelling(const Scrutiny& scene, std::vector<Finding>& found);

}  // namespace jostle::diagnosis
