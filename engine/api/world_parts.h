#pragma once

#include <jostle/world.h>

#include <mutex>

#include "engine/api/threads.h"
#include "engine/api/translation.h"
#include "engine/model/inertia.h"
#include "engine/query/world_query.h"
#include "engine/simulation.h"

namespace jostle::v1 {

/// All that a Snapshot holds.
struct WorldContents {
    Simulation simulation{Model{}};
    std::vector<Wrench> pushes{};  ///< For the coming step, by body. It may be shorter, or empty.
    std::vector<std::pair<ContactKey, jostle::Vec3>> blows{};  ///< The last step's impacts, as mean forces, sorted.
    std::vector<std::string> warnings{};
};

struct World::Parts {
    [[nodiscard]] const WorldContents& read() const { return contents_; }
    [[nodiscard]] const Simulation& simulation() const { return contents_.simulation; }
    [[nodiscard]] const Model& model() const { return contents_.simulation.model(); }

    WorldContents& change() {
        query_.reset();
        rays_ = 0;
        return contents_;
    }

    void apply(const Edit& edit) {
        guarded([&] { change().simulation.apply(edit); });
    }

    /// Sorting the bodies into a tree costs as much as some rays do without one, so it waits until those have come.
    [[nodiscard]] WorldQuery query() const {
        constexpr int kRaysWithoutTree = 16;
        const std::scoped_lock lock(queryMutex_);
        if (!query_) query_.emplace(model(), simulation().poses());
        if (rays_ == kRaysWithoutTree) query_->accelerate();
        if (rays_ <= kRaysWithoutTree) ++rays_;
        return *query_;
    }

    Threads threads;

private:
    WorldContents contents_;
    mutable std::mutex queryMutex_;
    mutable std::optional<WorldQuery> query_;
    mutable int rays_ = 0;
};

}  // namespace jostle::v1
