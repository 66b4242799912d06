#pragma once

#include <functional>
#include <map>

#include "render/batches.h"
#include "render/meshes.h"

namespace jostle::render {

/// Draws impostors. A shader that finds its own depth runs for hidden pixels too, and in a pile nearly all are hidden.
/// So a first, cheap pass only finds which impostor each pixel shows, and a second shades each pixel once.
class ImpostorPasses {
public:
    /// Gives the program in use the camera and the light.
    using Prepare = std::function<void(const Program&)>;

    ImpostorPasses();

    /// Call first for each picture. `samples` are those of its target.
    ImpostorLimits begin(const Picture& picture, int samples);

    /// For the sorter to fill. They keep their memory from picture to picture.
    std::vector<ImpostorShard>& shards() { return shards_; }

    /// Sends the shards to the card.
    void upload();

    [[nodiscard]] std::size_t seen() const { return starts_[0].seen() + starts_[1].seen(); }
    [[nodiscard]] std::size_t casters() const { return starts_[0].casters() + starts_[1].casters(); }

    /// Into the shadow map, which is the target.
    void drawCasters(const glm::mat4& toClip, const ShadowSquare& square, int texels);

    /// Into `framebuffer`, with their depths. All lie within `cover`.
    void drawSeen(const Picture& picture, const Cover& cover, GLuint framebuffer, const Prepare& prepare);

private:
    enum class Stage : std::uint8_t { Shadow, Find, Fast, Best };

    /// Of one kind on the card: where each ImpostorShard::Use begins, and where the last ends.
    struct Starts {
        std::array<GLint, 4> at{};

        [[nodiscard]] GLsizei seen() const { return at[2] - at[0]; }
        [[nodiscard]] GLsizei casters() const { return at[3] - at[1]; }
    };

    const Program& use(std::size_t kind, Stage stage);
    void bindFinds(int width, int height);
    void find(const Camera& camera, const Prepare& prepare);
    void shade(const Picture& picture, const Prepare& prepare);

    std::vector<ImpostorShard> shards_;
    std::array<Starts, 2> starts_;
    std::map<std::pair<std::size_t, Stage>, Program> programs_;
    Mesh square_{squareMesh()};
    GlObject array_{GlKind::VertexArray}, buffer_{GlKind::Buffer}, records_{GlKind::Texture};

    /// For each of its pixels: the place on the card of the nearest impostor, plus one.
    GlObject framebuffer_{GlKind::Framebuffer}, finds_{GlKind::Texture}, depth_{GlKind::Renderbuffer};
    int width_ = 0, height_ = 0;

    int rays_ = 1;  ///< Along each side of a pixel.
    double largestPoint_ = 0;
    GLint largestSide_ = 0, mostTexels_ = 0;
};

}  // namespace jostle::render
