#include "gpu/card.h"

#include "gpu/device.h"
#include "gpu/self_check.h"

namespace jostle::gpu {
namespace {

constexpr int kLeastCapability = 75;

}  // namespace

std::string whyUnusable(const CardFacts& facts) {
    if (facts.buildVersion == 0) return "this build has no CUDA part (no toolkit was found when it was made)";
    if (facts.driverVersion == 0) return "no NVIDIA driver for CUDA is installed";
    if (facts.driverVersion / 1000 < facts.buildVersion / 1000) {
        return "the NVIDIA driver is for CUDA " + std::to_string(facts.driverVersion / 1000) +
               ", and this build needs " + std::to_string(facts.buildVersion / 1000);
    }
    if (facts.cards > 0 && facts.capability > 0 && facts.capability < kLeastCapability) {
        return facts.name + " has CUDA compute capability " + std::to_string(facts.capability / 10) + "." +
               std::to_string(facts.capability % 10) + ", and 7.5 is the least";
    }
    if (!facts.error.empty()) return "CUDA did not start: " + facts.error;
    if (facts.cards == 0) return "the driver sees no CUDA card";
    if (!facts.cooperative) return facts.name + " has no cooperative CUDA launches under this driver";
    return {};
}

Card openCard(const CardFacts& facts, const BackendMaker& makeBackend) {
    if (std::string reason = whyUnusable(facts); !reason.empty()) return {nullptr, std::move(reason)};
    if (const std::string fault = selfCheck(makeBackend); !fault.empty())
        return {nullptr, facts.name + " failed the CUDA self-check: " + fault};
    return {makeDevice("cuda", facts.name, makeBackend), facts.name};
}

const Card& card() {
    static const Card found = openCard(findCardFacts(), makeCudaBackend);
    return found;
}

}  // namespace jostle::gpu
