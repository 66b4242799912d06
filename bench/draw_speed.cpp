// draw_speed [BODIES]: prints as a table what a picture of a pile costs, with and without the renderer's shortcuts.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include "engine/model/pile.h"
#include "render/offscreen.h"
#include "render/renderer.h"
#include "render/scenery.h"

using namespace jostle;
using namespace jostle::render;

namespace {

constexpr int kUsualBodies = 100'000, kRounds = 3;

/// Meshes alone and all of them, meshes with culling, and both shortcuts.
constexpr std::array kWays{Shortcuts{false, false}, Shortcuts{true, false}, Shortcuts{true, true}};

Picture pictureOfPile(int bodies, ShapeType shape) {
    Picture picture;
    picture.model = std::make_shared<const Model>(makePile(bodies, shape));
    const Model& model = *picture.model;
    picture.colors = std::make_shared<const std::vector<Vec3f>>(bodyColors(model, model.bodies.size()));
    std::ranges::transform(model.info, picture.poses.rewrite(model.info.size()).begin(), &BodyInfo::initialPose);
    picture.look.quality = Quality::Fast;
    picture.camera = {.target = {}, .pitch = 0.6, .width = 1280, .height = 720};
    picture.camera.frame(subjectOf(model, picture.poses));
    return picture;
}

/// A software renderer is timed by the processor's clock, which other programs disturb less [ms].
double clockMs() {
    if (isSoftwareRenderer()) return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The ways take turns, and each counts by its quickest round. The first pays for shaders too.
void printRow(Renderer& renderer, const Picture& picture, std::string_view bodies, std::string_view view) {
    Target target;
    std::array<double, kWays.size()> ms{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (int round = 0; round < kRounds; ++round) {
        for (std::size_t way = 0; way < kWays.size(); ++way) {
            const double start = clockMs();
            renderer.draw(picture, target, kWays[way]);
            glFinish();
            ms[way] = std::min(ms[way], clockMs() - start);
        }
    }
    const DrawCounts counts = renderer.counts();
    fmt::println("| {} | {} | {} | {} | {} | {:.0f} | {:.0f} | {:.0f} | {:.1f} |", bodies, view, counts.meshes,
                 counts.impostors, counts.casters, ms[0], ms[1], ms[2], ms[0] / ms[2]);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::string count = argc > 1 ? argv[1] : std::to_string(kUsualBodies);
    if (argc > 2 || count.empty() || count.size() > 7 || count.find_first_not_of("0123456789") != std::string::npos) {
        throw std::invalid_argument("usage: draw_speed [BODIES], with fewer than ten million");
    }
    const OffscreenContext context;
    Renderer renderer;
    fmt::println("{} bodies at 1280x720 and Fast quality, on {}. Times are in ms.\n", count, rendererName());
    fmt::println("| pile | view | meshes | impostors | shadows | no shortcuts | culling | and impostors | gain |");
    fmt::println("| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    for (const auto& [shape, name] : {std::pair(ShapeType::Sphere, "spheres"), std::pair(ShapeType::Box, "boxes")}) {
        Picture picture = pictureOfPile(std::stoi(count), shape);
        printRow(renderer, picture, name, "whole");
        picture.camera.lookAt({0.8, -1.6, 4}, {0, 0, 1.7});
        printRow(renderer, picture, name, "from 3 m");
    }
} catch (const std::exception& error) {
    fmt::println(stderr, "draw_speed: {}", error.what());
    return 1;
}
