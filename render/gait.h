#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/math/pose.h"

namespace jostle {
class Simulation;
struct Model;
struct Walker;
}  // namespace jostle

namespace jostle::render {

/// How one person is walking, along the world's axes.
struct Gait {
    Vec3f facing{1, 0, 0};

    /// The left and the right. x and y count from the body's centre, and z is the height over the ground [m].
    std::array<Vec3f, 2> feet;

    float speed = 0;        ///< Over the last moments [m/s].
    float compression = 0;  ///< [N]
    float guard = 0;        ///< From 0, with the arms free, to 1, with them held in before the chest.

    bool operator==(const Gait&) const = default;
};

/// Of a person `height` metres tall, who stands still.
Gait standing(const Vec3f& facing, float height);

/// Moves a crowd's feet. Each stays where it was put down until its next step, however the body is steered or shoved.
class Gaits {
public:
    /// Call it at the start, and after each step or edit.
    void follow(const Simulation& simulation);
    void follow(const Model& model, std::int64_t steps, std::span<const Pose> poses, std::span<const Walker> walkers);

    /// One for each of Crowd::people, `phase` of the way through the last step.
    [[nodiscard]] std::vector<Gait> at(double phase) const;

    [[nodiscard]] std::size_t bytes() const { return pacers_.size() * sizeof(Pacer); }

private:
    struct Pacer {
        Gait before, now;
        Vec3 position;
        Vec3f velocity;
        int stepping = 0;          ///< Which foot.
        float progress = 1;        ///< Of its step; 1 or more while both feet stand.
        Vec3f footprint, landing;  ///< Where that foot last stood and will next, counted as Gait::feet are.

        void moveFeet(const Vec3f& moved, float height, float dt);
    };

    std::vector<Pacer> pacers_;
    std::int64_t steps_ = 0;
};

}  // namespace jostle::render
