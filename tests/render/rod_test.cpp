#include "engine/rod/world/rod_model.h"
#include "render/tubes.h"
#include "tests/render/studio.h"

using namespace jostle;
using namespace jostle::render;

namespace {

Rod ring(double radius, double thickness, double height) {
    Rod rod;
    rod.filament = {2 * kPi * radius, thickness, thickness, 1000, 1e9, 0.3, 0, rod::Element::Helix, 3, false, {}};
    rod.initial = rod.filament.natural = {3, Vec3{0, 0, 1 / radius}};
    rod.clamp.position = {0, -radius, height};
    rod.contactRadius = thickness;
    return rod;
}

}  // namespace

TEST_CASE("A ring of three elements is drawn round, and picked where it is drawn") {
    Studio studio;
    setRods(studio.model, {{ring(1, 0.1, 0)}});
    const Picture picture = studio.picture();
    const Image image = studio.draw(picture);
    for (int i = 0; i < 24; ++i) {
        for (const double out : {0.4, 1.0, 1.5}) {
            const Pixel pixel = *picture.camera.project(out * Vec3{std::cos(i * kPi / 12), std::sin(i * kPi / 12), 0});
            CHECK((channelAt(image, pixel, 0) > channelAt(image, pixel, 2) + 40) == (out == 1));
            CHECK(pickRod(picture.camera.rayThrough(pixel), studio.model, picture.poses, {}, 0).has_value() ==
                  (out == 1));
        }
    }
}

TEST_CASE("Fibres fill the room between guides, and a picture changes with a rod's shape") {
    Studio studio;
    RodSet rods{{ring(1, 1e-4, -0.3), ring(1, 1e-4, 0.3)}};
    for (Rod& guide : rods.all) guide.fibres = 60;
    setRods(studio.model, rods);
    Picture picture = studio.picture();
    const int withFibres = redPixels(studio.draw(picture));
    picture.fibres = false;
    const int guidesAlone = redPixels(studio.draw(picture));
    CHECK(guidesAlone > 100);
    CHECK(withFibres > 4 * guidesAlone);

    Picture straight = picture;
    straight.curvatures.resize(6);
    CHECK_FALSE(looksSame(picture, straight));
}
