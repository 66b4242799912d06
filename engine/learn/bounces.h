// Learned restitution in a running world: which law holds for a pair, and how it moves online.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/learn/bounce_memory.h"
#include "engine/model/contact.h"

namespace jostle {

struct RestitutionLaw;
struct TeachBounce;

/// A law of Model::trained, as it holds for two materials in a given order.
struct LawInUse {
    enum class Order : std::uint8_t {
        Same,
        Swapped,
        StandIn,  ///< Only one has a preset, which bounces as it does on its own kind.
    };

    int pair = 0;
    const RestitutionLaw* law = nullptr;
    Order order = Order::Same;

    /// A mass of 0 is one that nothing moves.
    [[nodiscard]] double at(double closing, double massA, double massB) const;

    /// At 1 m/s. It is never 0, which would mark a contact as one that does not bounce at any speed.
    [[nodiscard]] double nominal() const;
};

/// Those whose law two materials follow. Nothing unless one of them has a preset, and neither they nor a MaterialPair
/// state a restitution.
std::optional<std::array<std::string_view, 2>> presetsBetween(const Model& model, int materialA, int materialB);

/// That law, if there is one.
std::optional<LawInUse> lawBetween(const Model& model, int materialA, int materialB);

/// A head-on bounce of a step, as a term of the online fit.
struct SeenBounce {
    int pair = -1;  ///< -1 if there was none.
    double closing = 0, parting = 0;
    double trained = 0;  ///< The law's restitution for it, without the shift.
};

/// What a solve asks of the laws, and tells them. Threads may use it at once for different contacts.
struct BounceLaws {
    const Model* model = nullptr;
    std::span<const BounceMemory> memory;
    std::span<SeenBounce> seen;  ///< One for each contact.

    [[nodiscard]] double restitution(const Contact& contact, double closing) const;
    void note(std::size_t index, const Contact& contact, double closing, double parting) const;
};

bool usesPresets(const Model& model);

/// Throws std::invalid_argument, and changes nothing, if the bounce makes no sense.
void teachBounce(const Model& model, const TeachBounce& bounce, std::vector<BounceMemory>& memory);

/// Moves each pair's shift by three gradient steps of 0.01 on
///     (sum (parting - (law + shift) closing)^2 + regulariser shift^2) / (sum closing^2 + regulariser),
/// over this step's bounces and all that were taught. Without the divisor, the steps diverge above 10 m/s.
void learnFromBounces(std::span<const SeenBounce> seen, std::vector<BounceMemory>& memory);

}  // namespace jostle
