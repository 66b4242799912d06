#pragma once

#include <memory>
#include <optional>

#include "render/gl.h"
#include "render/picture.h"

namespace jostle::render {

/// Ways to draw the same picture sooner. Tests and benchmarks turn them off to compare.
struct Shortcuts {
    bool culling = true;    ///< Of bodies that are out of view, and of shadows that are.
    bool impostors = true;  ///< For small spheres and boxes.
};

/// How many bodies and parts the last picture sent to the card, leaving out figures, rods and robots' meshes.
struct DrawCounts {
    std::size_t meshes = 0, impostors = 0;  ///< Solid ones in the view.
    std::size_t casters = 0;                ///< Of both kinds.
};

/// Draws pictures. One serves any number of views in a context.
class Renderer {
public:
    Renderer();
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    Renderer(Renderer&&) = delete;
    Renderer& operator=(Renderer&&) = delete;

    /// Leaves the picture in `target`, at the size of its camera's view.
    void draw(const Picture& picture, Target& target, const Shortcuts& shortcuts = {});

    [[nodiscard]] DrawCounts counts() const;

    /// The hulls, meshes, height fields and visual meshes on the card. Each goes with the first picture after its last
    /// owner has.
    [[nodiscard]] std::size_t meshesHeld() const;

private:
    class Passes;
    std::unique_ptr<Passes> passes_;
};

/// Keeps a drawn picture until one comes that looks different.
class View {
public:
    /// Returns whether it had to draw.
    bool update(Renderer& renderer, Picture picture);

    /// Lets go of the picture, and so of its scene.
    void forget() {
        drawn_.reset();
        alike_ = {};
    }

    [[nodiscard]] const Target& target() const { return target_; }

private:
    Target target_;
    std::optional<Picture> drawn_;
    PoseList alike_;  ///< The latest, which are known to look like those drawn.
};

}  // namespace jostle::render
