#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/model/model.h"

namespace jostle::app {

/// What the panels count among a model's bodies.
struct BodyCensus {
    std::size_t moving = 0;          ///< Leaving out carriers.
    std::vector<std::size_t> shown;  ///< By material.
    std::vector<bool> used;          ///< Likewise: by any body that is not deleted.
    std::vector<BodyIndex> carriers;
};

/// Counts once for each version of a model, and not in every frame. It remembers one for each branch.
class Censuses {
public:
    /// It lasts until two other models have been asked about.
    const BodyCensus& of(const std::shared_ptr<const Model>& model);

private:
    std::array<std::pair<std::weak_ptr<const Model>, BodyCensus>, 2> kept_;
    std::size_t latest_ = 0;
};

}  // namespace jostle::app
