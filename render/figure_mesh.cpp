#include "render/figure_mesh.h"

#include <algorithm>
#include <array>

#include "engine/math/pose.h"

namespace jostle::render {
namespace {

// shaders/figure.vert has the same orders. The right leg or arm follows the left.
enum class Limb : std::uint8_t { Trunk = 0, Leg = 1, Arm = 3 };
enum class Fabric : std::uint8_t { Trunk, Leg, Arm, Shoe, Head, Skin, Hair, Bag };

/// A slice through a part [m].
struct Girth {
    double z = 0, x = 0;
    double depth = 0, width = 0;  ///< Half its size along x and y.
    int coarsest = 1;             ///< The last level that has it.
    double y = 0;
    double tilt = 0;  ///< Its rise towards the front.
};

/// A skin stretched over sections, from the bottom up.
struct Part {
    Limb limb = Limb::Trunk;
    Fabric fabric = Fabric::Skin;
    std::array<int, kFigureLevels> sides{};  ///< A level with none leaves the part out.
    double squareness = 2;                   ///< The exponent of the sections' outline; 2 for an ellipse.
    double y = 0;                            ///< A part that is off the middle comes on both sides.
    std::vector<Girth> sections;
};

// clang-format off
Part trunk(bool slim) {
    Part part{Limb::Trunk, Fabric::Trunk, {24, 10, 6, 4}, 2.4, 0, {
        {0.820, -0.005, 0.030, 0.030},    {0.850, -0.010, 0.080, 0.085},    {0.908, -0.010, 0.098, 0.150},
        {0.912, -0.008, 0.119, 0.179, 3}, {0.935, -0.008, 0.118, 0.176},    {1.080, 0.002, 0.105, 0.154},
        {1.200, 0.006, 0.108, 0.157},     {1.310, 0.006, 0.116, 0.168, 2},  {1.400, -0.004, 0.096, 0.186},
        {1.448, -0.012, 0.072, 0.174, 3}, {1.476, -0.014, 0.064, 0.110},    {1.494, -0.012, 0.054, 0.056, 2, 0, -0.25}}};
    if (slim) part.sections = {
        {0.820, -0.005, 0.030, 0.030},    {0.850, -0.012, 0.082, 0.085},    {0.908, -0.012, 0.100, 0.150},
        {0.912, -0.012, 0.120, 0.179, 3}, {0.950, -0.012, 0.116, 0.173},    {1.100, 0.002, 0.085, 0.124, 2},
        {1.210, 0.010, 0.098, 0.134},     {1.295, 0.020, 0.119, 0.147, 2},  {1.390, -0.002, 0.088, 0.162},
        {1.441, -0.012, 0.064, 0.155, 3}, {1.468, -0.014, 0.060, 0.098},    {1.485, -0.012, 0.054, 0.056, 1, 0, -0.3}};
    return part;
}

Part leg() {
    return {Limb::Leg, Fabric::Leg, {14, 7, 4, 3}, 2, kHipSide, {
        {0.070, 0.000, 0.043, 0.039, 3},  {0.160, -0.002, 0.043, 0.039},   {0.350, -0.012, 0.060, 0.054},
        {0.450, -0.002, 0.056, 0.052},    {0.500, 0.004, 0.058, 0.055, 2}, {0.560, 0.005, 0.063, 0.060},
        {0.760, 0.004, 0.086, 0.079},     {0.895, -0.008, 0.098, 0.083, 3}, {0.965, -0.006, 0.070, 0.055}}};
}

Part shoe() {
    return {Limb::Leg, Fabric::Shoe, {16, 8, 4, 0}, 2.5, kHipSide, {
        {0.000, 0.052, 0.122, 0.043, 2}, {0.014, 0.054, 0.133, 0.049}, {0.042, 0.050, 0.126, 0.047},
        {0.066, 0.018, 0.084, 0.043, 2}, {0.095, 0.000, 0.046, 0.036}}};
}

Part arm(bool slim) {
    Part part{Limb::Arm, Fabric::Arm, {14, 6, 4, 0}, 2, slim ? 0.166 : 0.188, {
        {0.725, 0.004, 0.016, 0.008, 1, -0.014}, {0.760, 0.004, 0.035, 0.015, 2, -0.005},
        {0.820, 0.004, 0.041, 0.020},            {0.875, 0.000, 0.027, 0.022},
        {0.930, 0.000, 0.031, 0.028},            {1.060, 0.000, 0.043, 0.039},
        {1.130, -0.003, 0.041, 0.039, 2},        {1.200, -0.004, 0.046, 0.041},
        {1.330, -0.006, 0.053, 0.046},           {1.405, -0.008, 0.057, 0.049, 2, -0.004},
        {1.443, -0.011, 0.038, 0.028, 1, -0.020}}};
    for (Girth& section : part.sections) {
        section.depth *= slim ? 0.87 : 1;
        section.width *= slim ? 0.87 : 1;
        section.z -= slim && section.z > 1.4 ? 0.006 : 0;
    }
    return part;
}

std::vector<Part> head() {
    return {
        {Limb::Trunk, Fabric::Head, {20, 10, 5, 3}, 2.15, 0, {
            {1.522, 0.052, 0.024, 0.022, 3}, {1.545, 0.036, 0.058, 0.050},   {1.585, 0.016, 0.084, 0.067, 2},
            {1.635, 0.006, 0.095, 0.075},    {1.675, 0.003, 0.096, 0.076, 3}, {1.715, 0.000, 0.078, 0.062},
            {1.738, -0.002, 0.042, 0.034, 2}}},
        {Limb::Trunk, Fabric::Skin, {14, 6, 3, 0}, 2, 0, {  // The neck.
            {1.455, -0.012, 0.048, 0.050, 2}, {1.510, -0.008, 0.046, 0.046}, {1.590, 0.000, 0.050, 0.047, 2}}},
        {Limb::Trunk, Fabric::Skin, {8, 4, 0, 0}, 2, 0, {  // The nose.
            {1.596, 0.099, 0.010, 0.011}, {1.605, 0.101, 0.019, 0.015}, {1.652, 0.094, 0.007, 0.006}}},
        {Limb::Trunk, Fabric::Skin, {8, 0, 0, 0}, 2, 0.075, {  // An ear.
            {1.600, 0.002, 0.007, 0.004, 1, -0.003}, {1.630, -0.003, 0.015, 0.008}, {1.652, -0.004, 0.010, 0.005}}}};
}

Part hair() {
    return {Limb::Trunk, Fabric::Hair, {20, 10, 0, 0}, 2.15, 0, {
        {1.640, 0.006, 0.080, 0.070, 1, 0, 0.72}, {1.650, 0.000, 0.096, 0.081, 1, 0, 0.58},
        {1.688, -0.003, 0.101, 0.083, 1, 0, 0.32}, {1.728, -0.003, 0.083, 0.067, 1, 0, 0.12},
        {1.748, -0.004, 0.046, 0.038}, {1.753, -0.004, 0.012, 0.010}}};
}

Part longHair() {
    return {Limb::Trunk, Fabric::Hair, {16, 8, 4, 0}, 2.3, 0, {
        {1.385, -0.098, 0.010, 0.045}, {1.420, -0.086, 0.028, 0.078, 2}, {1.510, -0.054, 0.056, 0.088},
        {1.600, -0.030, 0.080, 0.090}, {1.670, -0.018, 0.091, 0.086, 2}, {1.720, -0.012, 0.072, 0.064}}};
}

Part ponytail() {
    return {Limb::Trunk, Fabric::Hair, {10, 6, 3, 0}, 2, 0, {
        {1.490, -0.128, 0.006, 0.006, 2}, {1.560, -0.138, 0.023, 0.024}, {1.640, -0.138, 0.030, 0.031, 2},
        {1.685, -0.116, 0.030, 0.024},    {1.700, -0.095, 0.014, 0.014, 2}}};
}

Part backpack() {
    return {Limb::Trunk, Fabric::Bag, {16, 8, 4, 0}, 3.2, 0, {
        {1.040, -0.140, 0.040, 0.095}, {1.075, -0.146, 0.064, 0.125, 2}, {1.220, -0.150, 0.068, 0.128},
        {1.360, -0.138, 0.058, 0.112, 2}, {1.415, -0.110, 0.030, 0.070}}};
}

/// All that is left of a figure a few pixels tall. It is stout and nearly all shirt, so that its colour tells.
Part speck() {
    return {Limb::Trunk, Fabric::Trunk, {0, 0, 0, 0, 3}, 2, 0, {{0.3, 0, 0.1, 0.1, 4}, {1.62, 0, 0.18, 0.18, 4}}};
}
// clang-format on

std::vector<Part> partsOf(int kind) {
    const bool slim = kind >= 2;
    std::vector<Part> parts = head();
    parts.insert(parts.end(), {hair(), trunk(slim), arm(slim), leg(), shoe(), speck()});
    if (kind > 0) parts.push_back(std::array{backpack, longHair, ponytail}[kind - 1]());
    return parts;
}

using Ring = std::vector<Vec3>;

/// `side` is 1 on the left and -1 on the right.
Ring ringOf(const Part& part, const Girth& section, int sides, double side) {
    // A polygon is grown to the area of its outline, so that a coarse figure is no thinner.
    const double step = 2 * kPi / sides, grown = std::sqrt(step / std::sin(step));
    Ring ring;
    for (int i = 0; i < sides; ++i) {
        const double angle = step * (i + (sides == 6 ? 0.5 : 0)), c = std::cos(angle), s = std::sin(angle);
        const double reach =
            grown * std::pow(std::pow(std::abs(c), part.squareness) + std::pow(std::abs(s), part.squareness),
                             -1 / part.squareness);
        const double ahead = reach * c * section.depth;
        ring.push_back({section.x + ahead, side * (part.y + section.y) + reach * s * section.width,
                        section.z + section.tilt * ahead});
    }
    return ring;
}

/// Cuts the corners of the outline twice for each section, and keeps the ends.
std::vector<Ring> rounded(const std::vector<Ring>& rings) {
    std::vector<Ring> result{rings.front()};
    for (std::size_t i = 1; i < rings.size(); ++i) {
        for (const double share : {0.25, 0.75}) {
            Ring& ring = result.emplace_back(rings[i - 1]);
            for (std::size_t k = 0; k < ring.size(); ++k) ring[k] += share * (rings[i][k] - ring[k]);
        }
    }
    result.push_back(rings.back());
    return result;
}

void addPart(MeshData& mesh, const Part& part, int level, double side) {
    const int sides = part.sides[level];
    std::vector<Ring> rings;
    for (const Girth& section : part.sections) {
        if (section.coarsest >= level) rings.push_back(ringOf(part, section, sides, side));
    }
    if (level == 0) rings = rounded(rings);
    const float limb = static_cast<float>(part.limb) + (part.limb != Limb::Trunk && side < 0 ? 1.0F : 0.0F);
    const Vec3f code{limb, static_cast<float>(part.fabric), static_cast<float>(side * part.y)};
    const int first = static_cast<int>(mesh.vertices.size());
    for (const Ring& ring : rings) {
        const int start = static_cast<int>(mesh.vertices.size());
        for (int i = 0; i < sides; ++i) {
            mesh.vertices.push_back({cast<float>(ring[i]), {}, code});
            if (start == first) continue;
            const int here = start + i, next = start + (i + 1) % sides;
            addTriangle(mesh, here - sides, next - sides, next);
            addTriangle(mesh, here - sides, next, here);
        }
    }
    // From afar, nothing is seen from below.
    const int top = static_cast<int>(mesh.vertices.size()) - sides;
    for (int i = 2; i < sides; ++i) {
        addTriangle(mesh, top, top + i - 1, top + i);
        if (level < 2) addTriangle(mesh, first, first + i, first + i - 1);
    }
}

/// Each triangle counts by its angle at the vertex, so that how a face is cut into triangles does not show.
void addNormals(MeshData& mesh) {
    for (std::size_t t = 0; t < mesh.indices.size(); t += 3) {
        for (std::size_t k = 0; k < 3; ++k) {
            MeshVertex& vertex = mesh.vertices[mesh.indices[t + k]];
            const Vec3f u = mesh.vertices[mesh.indices[t + (k + 1) % 3]].core - vertex.core;
            const Vec3f v = mesh.vertices[mesh.indices[t + (k + 2) % 3]].core - vertex.core;
            vertex.normal += std::atan2(norm(cross(u, v)), dot(u, v)) * normalized(cross(u, v));
        }
    }
    for (MeshVertex& vertex : mesh.vertices) vertex.normal = normalized(vertex.normal);
}

}  // namespace

MeshData figureMesh(int kind, int level) {
    MeshData mesh;
    for (const Part& part : partsOf(kind)) {
        if (part.sides[level] == 0) continue;
        addPart(mesh, part, level, 1);
        if (part.y != 0) addPart(mesh, part, level, -1);
    }
    addNormals(mesh);
    return mesh;
}

}  // namespace jostle::render
