// Shapes of every kind, and ground of many pieces, for the tests that step worlds.
#pragma once

#include <functional>
#include <vector>

#include "engine/model/composite.h"
#include "tests/engine/collision/reference.h"

namespace jostle::test {

inline constexpr ShapeType kSolids[] = {ShapeType::Sphere,   ShapeType::Capsule, ShapeType::Box,
                                        ShapeType::Cylinder, ShapeType::Hull,    ShapeType::Compound};

/// From 0 to `count`. In the environment, JOSTLE_FUZZ multiplies their number and JOSTLE_SEED picks one.
std::vector<int> seeds(int count);

/// About `size` across. A mesh is the closed surface of a hull.
Shape sampleOf(ShapeType type, double size, Dice& dice);

Shape boxHull(const Vec3& size);

/// Each triangle has vertices of its own, as in an STL file, and is wound at random.
Shape surfaceOf(const Shape& hull, Dice& dice);

/// A square of `cells` by `cells` about the origin, as a mesh that is wound at random or as a height field.
Shape terrain(ShapeType type, double size, int cells, const std::function<double(double, double)>& height, Dice& dice);

/// The same world, turned and moved with its gravity.
Model placedAt(Model model, const Pose& frame);

/// `poses` are those of the mass frames.
double gapBetween(const Model& model, std::span<const Pose> poses, BodyIndex a, BodyIndex b);

}  // namespace jostle::test
