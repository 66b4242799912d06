#pragma once

#include <memory>
#include <optional>

#include "render/gl.h"
#include "render/picture.h"

namespace jostle::render {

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
    void draw(const Picture& picture, Target& target);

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
    void forget() { drawn_.reset(); }

    [[nodiscard]] const Target& target() const { return target_; }

private:
    Target target_;
    std::optional<Picture> drawn_;
};

}  // namespace jostle::render
