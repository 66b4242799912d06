#pragma once

#include "app/viewer/physics/world.h"

namespace jostle::app {

/// Copies of a branch's world, from which its other frames are simulated again. Each is as its step left it, before
/// that frame's inputs. Copies of the list share them.
class Checkpoints {
public:
    struct Checkpoint {
        std::shared_ptr<const World> world;
        std::int64_t step = 0;
        double time = 0;
        double work = 0;  ///< The wall time that the steps up to it took [s].
        std::size_t bytes = 0;
    };

    /// Forgets all, and keeps this world whole as the first.
    void beginWith(const World& world, double work);
    void clear();

    /// Takes the place of any that the frame has.
    void add(const World& world, double work);

    void truncateAfter(std::int64_t step);

    /// Drops checkpoints until the rest fit, and leaves them denser near `work`. Returns false if even a few do not.
    bool fitInto(std::size_t budget, double work);

    /// The last one before that frame, or else the first. Past the frame `figuresFrom`, only one whose figures began
    /// there or later will do.
    [[nodiscard]] const Checkpoint& before(std::int64_t step, std::int64_t figuresFrom = 0) const;

    [[nodiscard]] bool has(std::int64_t step) const;
    [[nodiscard]] bool empty() const { return list_.empty(); }
    [[nodiscard]] std::size_t size() const { return list_.size(); }
    [[nodiscard]] bool thinned() const { return thinned_; }

    /// One that two branches share counts half for each.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    /// The most work between two of them, or from the last to `lastWork` [s].
    [[nodiscard]] double longestGap(double lastWork) const;

    /// Call it when another list has begun or ceased to share them.
    void recount();

private:
    [[nodiscard]] std::ptrdiff_t countBefore(std::int64_t step) const;

    std::vector<Checkpoint> list_;
    std::size_t bytes_ = 0;
    double longestGap_ = 0;
    bool thinned_ = false;
};

}  // namespace jostle::app
