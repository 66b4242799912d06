#pragma once

#include <map>
#include <tuple>

#include "render/gl.h"

namespace jostle::render {

/// What is drawn.
enum class Form : std::uint8_t {
    Box,
    Round,
    Cylinder,
    Disc,
    Facets,
    Visual,
    Figure,
    Glass,
    Paving,
    Ground,
    Globe,
    Tube,
    Fibre
};

/// How it is drawn. The first two are lit, at that Quality.
enum class Finish : std::uint8_t { Fast, Best, Depth, Veil, Cap };

/// Compiles each program when it is first wanted, so that a plain picture pays for no other.
class Programs {
public:
    /// With `cut`, it leaves out what lies beyond a section plane.
    const Program& get(Form form, Finish finish, bool cut = false);

private:
    std::map<std::tuple<Form, Finish, bool>, Program> programs_;
};

}  // namespace jostle::render
