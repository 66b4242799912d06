#include "render/gl.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/mat4x4.hpp>

namespace jostle::render {

/// The text of a file in shaders/, which the build embeds.
std::string_view shaderSource(std::string_view name);

namespace {

void attachStage(GLuint program, GLenum stage, std::initializer_list<std::string_view> files,
                 std::string_view defines) {
    std::string source = fmt::format("#version 330 core\n{}\n", defines);
    for (const std::string_view file : files) source += shaderSource(file);
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    std::array<char, 2048> log{};
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (compiled == 0) throw GlError(fmt::format("OpenGL cannot compile {}: {}", *std::rbegin(files), log.data()));
}

}  // namespace

std::string rendererName() {
    const GLubyte* name = glGetString(GL_RENDERER);
    return name == nullptr ? "unknown" : reinterpret_cast<const char*>(name);
}

bool isSoftwareRenderer() {
    const std::string name = rendererName();
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"},
                               [&](const char* word) { return name.find(word) != std::string::npos; });
}

GlObject::GlObject(GlKind kind) : kind_(kind) {
    switch (kind_) {
        case GlKind::Buffer: glGenBuffers(1, &id_); break;
        case GlKind::VertexArray: glGenVertexArrays(1, &id_); break;
        case GlKind::Texture: glGenTextures(1, &id_); break;
        case GlKind::Sampler: glGenSamplers(1, &id_); break;
        case GlKind::Framebuffer: glGenFramebuffers(1, &id_); break;
        case GlKind::Renderbuffer: glGenRenderbuffers(1, &id_); break;
        case GlKind::Program: id_ = glCreateProgram(); break;
    }
}

GlObject::~GlObject() {
    switch (kind_) {
        case GlKind::Buffer: glDeleteBuffers(1, &id_); break;
        case GlKind::VertexArray: glDeleteVertexArrays(1, &id_); break;
        case GlKind::Texture: glDeleteTextures(1, &id_); break;
        case GlKind::Sampler: glDeleteSamplers(1, &id_); break;
        case GlKind::Framebuffer: glDeleteFramebuffers(1, &id_); break;
        case GlKind::Renderbuffer: glDeleteRenderbuffers(1, &id_); break;
        case GlKind::Program: glDeleteProgram(id_); break;
    }
}

Program::Program(std::initializer_list<std::string_view> vertexFiles,
                 std::initializer_list<std::string_view> fragmentFiles, std::string_view defines) {
    attachStage(program_.id(), GL_VERTEX_SHADER, vertexFiles, defines);
    attachStage(program_.id(), GL_FRAGMENT_SHADER, fragmentFiles, defines);
    glLinkProgram(program_.id());
    GLint linked = 0;
    glGetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
    if (linked != 0) return;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program_.id(), log.size(), nullptr, log.data());
    throw GlError(fmt::format("OpenGL cannot link {}: {}", *std::rbegin(fragmentFiles), log.data()));
}

void Program::set(const char* name, int value) const { glUniform1i(locate(name), value); }

void Program::set(const char* name, double value) const { glUniform1f(locate(name), static_cast<float>(value)); }

void Program::set(const char* name, double x, double y) const {
    glUniform2f(locate(name), static_cast<float>(x), static_cast<float>(y));
}

void Program::set(const char* name, const Vec3& value) const {
    const Vec3f single = cast<float>(value);
    glUniform3f(locate(name), single.x, single.y, single.z);
}

void Program::set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(locate(name), 1, GL_FALSE, &value[0][0]);
}

void feedAttributes(const GlObject& buffer, std::span<const std::byte> records, GLuint first, GLuint count,
                    GLuint floats, GLuint divisor) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
    glBufferData(GL_ARRAY_BUFFER, std::ssize(records), records.data(), divisor == 0 ? GL_STATIC_DRAW : GL_STREAM_DRAW);
    const std::size_t size = floats * sizeof(float);
    for (GLuint i = 0; i < count; ++i) {
        // OpenGL takes an offset in the guise of a pointer.
        const auto* offset = reinterpret_cast<const void*>(i * size);
        glEnableVertexAttribArray(first + i);
        glVertexAttribPointer(first + i, static_cast<GLint>(floats), GL_FLOAT, GL_FALSE,
                              static_cast<GLsizei>(count * size), offset);
        glVertexAttribDivisor(first + i, divisor);
    }
}

void allocateTexture(const GlObject& texture, GLenum format, int width, int height, GLint filter) {
    glBindTexture(GL_TEXTURE_2D, texture.id());
    const GLenum parts = format == GL_RGBA8 ? GL_RGBA : format == GL_R32UI ? GL_RED_INTEGER : GL_DEPTH_COMPONENT;
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), width, height, 0, parts, GL_UNSIGNED_BYTE, nullptr);
    for (const GLenum name : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
        glTexParameteri(GL_TEXTURE_2D, name, filter);
    }
    for (const GLenum name : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
        glTexParameteri(GL_TEXTURE_2D, name, GL_CLAMP_TO_EDGE);
    }
}

void requireCompleteFramebuffer(int width, int height) {
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw GlError(fmt::format("OpenGL ({}) cannot draw a picture of {}x{} pixels", rendererName(), width, height));
    }
}

void Target::bind(int width, int height, int samples) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    glViewport(0, 0, width, height);
    if (width == width_ && height == height_ && samples == sampleCount_) return;
    width_ = width;
    height_ = height;
    sampleCount_ = samples;
    const auto attach = [&](const GlObject& buffer, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer.id());
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.id());
    };
    if (samples > 0) {
        attach(samples_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    } else {
        allocateTexture(texture_, GL_RGBA8, width, height, GL_LINEAR);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.id(), 0);
    }
    attach(depth_, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT);
    requireCompleteFramebuffer(width, height);
}

void Target::copyTo(GLuint framebuffer, int x, int y) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.id());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, width_, height_, x, y, x + width_, y + height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace jostle::render
