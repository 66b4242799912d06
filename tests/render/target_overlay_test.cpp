#include "render/target_overlay.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

using namespace jostle;
using namespace jostle::render;
using Kind = TargetHandle::Kind;

namespace {

const Pose kTarget{{0.4, 0.1, 0.3}, fromRotationVector({3, 0.2, 0})};
const Camera kCamera{{}, 2, -1, 0.5, 900, 600};

/// Those that markTarget() draws in an axis's colour.
std::vector<Stroke> strokesOf(int axis, bool arrow, float pixel) {
    Picture picture;
    picture.camera = kCamera;
    markTarget(picture, kTarget, {}, true, std::nullopt, pixel);
    std::erase_if(picture.marks,
                  [&](const Stroke& s) { return s.color != kAxisColors[axis] || (s.head > 0) != arrow; });
    return picture.marks;
}

}  // namespace

TEST_CASE("A target's dot stays under the pointer") {
    const Pixel from = *kCamera.project(kTarget.position), to{from.x + 120, from.y - 70};
    REQUIRE(pickHandle(kCamera, kTarget, from, 1) == TargetHandle{Kind::Free});
    const Pixel moved = *kCamera.project(dragTarget(kCamera, kTarget, {}, from, to, 1).position);
    CHECK(std::hypot(moved.x - to.x, moved.y - to.y) < 1e-6);
    CHECK_FALSE(pickHandle(kCamera, kTarget, to, 1));
}

TEST_CASE("An arrow is taken where it is drawn, and slides the target along its axis alone") {
    const int axis = GENERATE(0, 1, 2);
    const float pixel = GENERATE(1.0F, 2.0F);
    const Vec3 tip = strokesOf(axis, true, pixel).at(0).to, shift = 0.25 * kIdentity.column[axis];
    const TargetHandle arrow{Kind::Slide, axis};
    REQUIRE(pickHandle(kCamera, kTarget, *kCamera.project(tip), pixel) == arrow);
    const Pose moved = dragTarget(kCamera, kTarget, arrow, *kCamera.project(tip), *kCamera.project(tip + shift), pixel);
    CHECK(norm(moved.position - kTarget.position - shift) < 1e-9);

    for (const double far : {-1e5, 1e5}) {
        CHECK(norm(dragTarget(kCamera, kTarget, arrow, *kCamera.project(tip), {far, far}, pixel).position) < 5);
    }
}

TEST_CASE("A ring is taken where it is drawn, and turns the target about its axis the way it is pulled") {
    const int axis = GENERATE(0, 1, 2);
    const std::vector<Stroke> pieces = strokesOf(axis, false, 1);
    const TargetHandle ring{Kind::Turn, axis};
    std::size_t taken = 0;
    for (const Stroke& piece : pieces) {
        const Pixel from = *kCamera.project(piece.from);
        if (pickHandle(kCamera, kTarget, from, 1) != ring) continue;
        ++taken;
        const Pose turned = dragTarget(kCamera, kTarget, ring, from, *kCamera.project(piece.to), 1);
        const Vec3 turn = toRotationVector(turned.orientation * conjugate(kTarget.orientation));
        const Vec3 pull = cross(piece.from - kTarget.position, piece.to - kTarget.position);
        CHECK(dot(normalized(turn), normalized(pull)) > 1 - 1e-9);
        CHECK(turned.position == kTarget.position);
    }
    CHECK(taken > pieces.size() / 2);  // Arrows and other rings cross it.
}
