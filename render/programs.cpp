#include "render/programs.h"

#include <fmt/format.h>

#include <array>

namespace jostle::render {
namespace {

struct Source {
    std::string_view define, vertex, fragment;
};

/// By Form.
constexpr std::array kSources{
    Source{"BOX", "body.vert", "body.frag"},        Source{"ROUND", "body.vert", "body.frag"},
    Source{"CYLINDER", "body.vert", "body.frag"},   Source{"DISC", "body.vert", "body.frag"},
    Source{"FACETS", "body.vert", "body.frag"},     Source{"VISUAL", "body.vert", "visual.frag"},
    Source{"FIGURE", "figure.vert", "figure.frag"}, Source{"GLASS", "body.vert", "body.frag"},
    Source{"VISUAL", "body.vert", "paving.frag"},   Source{"GROUND", "ground.vert", "ground.frag"},
    Source{"GLOBE", "body.vert", "globe.frag"},     Source{"TUBE", "tube.vert", "visual.frag"},
    Source{"FIBRE", "tube.vert", "fibre.frag"}};

/// By Finish.
constexpr std::array kFinishDefines{"FAST", "BEST", "SHADOW", "VEIL", "CAP"};

Program compile(Form form, Finish finish, bool cut) {
    const Source& source = kSources[static_cast<std::size_t>(form)];
    const std::string defines = fmt::format("#define {}\n#define {}\n{}", source.define,
                                            kFinishDefines[static_cast<std::size_t>(finish)], cut ? "#define CUT" : "");
    if (finish == Finish::Depth) return {{"section.glsl", source.vertex}, {"depth.frag"}, defines};
    if (finish == Finish::Cap) return {{"section.glsl", source.vertex}, {"section.glsl", "cap.frag"}, defines};
    return {{"section.glsl", source.vertex},
            {"section.glsl", "shadow.glsl", "light.glsl", "veil.glsl", "coat.glsl", "ray.glsl", source.fragment},
            defines};
}

}  // namespace

const Program& Programs::get(Form form, Finish finish, bool cut) {
    const std::tuple key{form, finish, cut};
    const auto found = programs_.find(key);
    return found != programs_.end() ? found->second : programs_.emplace(key, compile(form, finish, cut)).first->second;
}

}  // namespace jostle::render
