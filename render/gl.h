#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <glm/fwd.hpp>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "engine/math/vector.h"

// Owners of OpenGL objects. All need a current OpenGL 3.3 core context, from construction to destruction.
namespace jostle::render {

/// OpenGL is missing or cannot do what was asked. The message says which.
struct GlError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The driver's name for what it draws with.
std::string rendererName();

/// Whether the processor does the drawing.
bool isSoftwareRenderer();

enum class GlKind : std::uint8_t { Buffer, VertexArray, Texture, Sampler, Framebuffer, Renderbuffer, Program };

class GlObject {
public:
    explicit GlObject(GlKind kind);
    ~GlObject();
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;
    GlObject(GlObject&& other) noexcept : kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
    GlObject& operator=(GlObject&&) = delete;

    [[nodiscard]] GLuint id() const { return id_; }

private:
    GlKind kind_;
    GLuint id_ = 0;
};

class Program {
public:
    /// Each stage is the named files of shaders/, one after another, with `defines` before them.
    Program(std::initializer_list<std::string_view> vertexFiles, std::initializer_list<std::string_view> fragmentFiles,
            std::string_view defines = {});

    void use() const { glUseProgram(program_.id()); }

    /// These act on the program in use, and pass over a uniform that it lacks.
    void set(const char* name, int value) const;
    void set(const char* name, double value) const;
    void set(const char* name, double x, double y) const;
    void set(const char* name, const Vec3& value) const;
    void set(const char* name, const glm::mat4& value) const;

private:
    [[nodiscard]] GLint locate(const char* name) const { return glGetUniformLocation(program_.id(), name); }

    GlObject program_{GlKind::Program};
};

/// Fills the buffer and points `count` attributes from `first` on at it, each the next `floats` of a record.
/// They advance once a vertex (divisor 0) or once an instance (1).
void feedAttributes(const GlObject& buffer, std::span<const std::byte> records, GLuint first, GLuint count,
                    GLuint floats, GLuint divisor);

/// Binds the texture and gives it room, with no mipmaps and no wrapping. `format` is GL_RGBA8, GL_R32UI or one of
/// depth.
void allocateTexture(const GlObject& texture, GLenum format, int width, int height, GLint filter);

/// Throws GlError unless the bound framebuffer, of that size, can be drawn into.
void requireCompleteFramebuffer(int width, int height);

/// Colour, depth and stencil to draw into.
class Target {
public:
    /// Makes it the one drawn into, whole. Its contents are lost if the size or the samples change.
    void bind(int width, int height, int samples);

    /// Copies the colour, resolving any samples, to a place in another framebuffer, counted from the bottom left.
    void copyTo(GLuint framebuffer, int x, int y) const;

    [[nodiscard]] GLuint framebuffer() const { return framebuffer_.id(); }

    /// The colour of a target without samples.
    [[nodiscard]] GLuint texture() const { return texture_.id(); }

private:
    GlObject framebuffer_{GlKind::Framebuffer}, depth_{GlKind::Renderbuffer};
    GlObject samples_{GlKind::Renderbuffer}, texture_{GlKind::Texture};  ///< The colour is in one of these.
    int width_ = 0, height_ = 0, sampleCount_ = 0;
};

}  // namespace jostle::render
