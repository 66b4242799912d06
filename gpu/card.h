// Finds the CUDA card, and decides whether to trust it.
#pragma once

#include "engine/device.h"
#include "gpu/backend.h"

namespace jostle::gpu {

/// What the CUDA runtime says. Versions are 1000 times the major one plus 10 times the minor.
struct CardFacts {
    int buildVersion = 0;  ///< 0 in a build without CUDA.
    int driverVersion = 0;
    int cards = 0;
    std::string name{};
    int capability = 0;  ///< 75 for 7.5.
    bool cooperative = false;
    std::string error{};  ///< Of the runtime, where it gave one.
};

struct Card {
    std::shared_ptr<const Device> device;  ///< Null if there is none to use.
    std::string description;               ///< Its name, or why there is none.
};

/// Empty if the card is worth trying.
std::string whyUnusable(const CardFacts& facts);

/// A card is used only if it is new enough and passes the self-check.
Card openCard(const CardFacts& facts, const BackendMaker& makeBackend);

/// This machine's first. It is looked for once.
const Card& card();

// From cuda/backend.cu, or from what stands for that in a build without a toolkit.
CardFacts findCardFacts();
std::unique_ptr<Backend> makeCudaBackend();

}  // namespace jostle::gpu
