#include "engine/base/parallel.h"
#include "engine/rod/world/rod_set.h"
#include "render/sorter.h"

namespace jostle::render {
namespace {

constexpr double kThinnestPixels = 0.6;  ///< A tube's radius. A thinner one would break up.

/// So many fibres are drawn, by Quality. Each is then as much thicker as they are fewer.
constexpr std::array kMostFibres{1200.0, 8000.0};

/// A guide's shadow stands for its fibres', and is this many contact radii thick.
constexpr double kShadowRadii = 1.5;

}  // namespace

void Sorter::addRods() {
    const RodShapes shapes(model_, picture_.poses, picture_.curvatures);
    double fibres = 0;
    for (const Rod& rod : rodsOf(model_)) fibres += rod.fibres;
    const double share =
        std::min(1.0, kMostFibres[static_cast<std::size_t>(picture_.look.quality)] / std::max(fibres, 1.0));
    for (int i = 0; i < sizeOf(rodsOf(model_)); ++i) {
        const Rod& rod = model_.rods->all[i];
        const rod::Filament& filament = rod.filament;
        BodyInstance finish = finishOf(rod.tip, (*picture_.colors)[rod.tip]);
        finish.stripes = -1;
        const TubeInstance paint{{}, {}, finish.color, finish.highlight};
        const Ball bound = shapes.boundOf(i);
        const double pixel = norm(bound.centre - eye_) / focal_;
        // A guide is drawn as thick as it touches, unless its fibres stand for it.
        const double least = std::max(kThinnestPixels * pixel, rod.fibres > 0 ? rod.contactRadius : 0);
        const bool asFibres = picture_.fibres && rod.fibres > 0 && !isHighlighted(rod.tip);
        add(rod.tip, bound, [&](Batches& to, double tolerance) {
            if (asFibres && &to != &sorted_.casters) {
                shapes.addFibres(i, eye_, paint, share, to.fibres);
                return;
            }
            const double radius = std::max({least, filament.radiusY, filament.radiusZ});
            const auto isFine = [&](int sides) { return kPi * kPi / (2 * sides * sides) * radius < tolerance; };
            const auto level = std::find_if(kTubeSides.begin(), kTubeSides.end() - 1, isFine) - kTubeSides.begin();
            shapes.addTube(i, eye_, paint, asFibres ? kShadowRadii * least : least, to.tubes[level]);
        });
        if (filament.radiusY != filament.radiusZ || filament.radiusY < least) continue;
        // The ends touch as half spheres.
        const rod::Arc& last = shapes.arcsOf(i).back();
        finish.color = 0.93F * finish.color;
        addPiece(rod.tip, finish, Shape::sphere(filament.radiusY), {last.pointAt(last.length).position, {}});
    }
}

}  // namespace jostle::render
