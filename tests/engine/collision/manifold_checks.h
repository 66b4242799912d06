// Pairs of convex shapes to try, and what must hold for their manifolds. A hull with three vertices goes to the
// functions for triangles.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tests/engine/collision/reference.h"

namespace jostle::test {

/// Rounding, and what the searches leave [m].
inline constexpr double kExact = 2e-7;

/// A point of a manifold on the two surfaces, in the world frame.
struct Touch {
    Vec3 onA, onB, normal;
    double gap = 0;
    std::uint32_t feature = 0;
    double radiusA = 0, radiusB = 0;
};

/// The shapes may come in either order.
std::vector<Touch> touches(const Placed& a, const Placed& b, double margin, const Vec3& lean = {});
Touch nearestTouch(const Placed& a, const Placed& b);

/// How far the points of one manifold are from those of another; infinite if their numbers differ.
double mismatch(const std::vector<Touch>& these, const std::vector<Touch>& those);

/// What is wrong with a pair's manifold and nearest point, by the reference.
std::string faultOf(const Placed& a, const Placed& b, double margin);
inline const std::string kNoFault;

Placed moved(const Placed& body, const Pose& by);

/// ShapeType::Mesh stands for one triangle.
using TypePair = std::pair<ShapeType, ShapeType>;
std::vector<TypePair> everyPairOfTypes();

/// Draws b out of a along a random line until they are `gap` apart, unless they are farther already.
void bringToGap(Dice& dice, const Placed& a, Placed& b, double gap);

/// Most such pairs are between 0.1 um and 0.3 m from touching, either way. Their lengths are from `least` to `most`.
std::pair<Placed, Placed> nearPair(Dice& dice, TypePair types, double least, double most);

/// Sizes and places on one grid make every coincidence common. Two in three pairs are then disturbed a little.
std::pair<Placed, Placed> gridPair(Dice& dice, TypePair types);

Shape hullOfBox(const Vec3& size);

/// A regular prism along z.
Shape prism(int sides, double radius, double length);

}  // namespace jostle::test
