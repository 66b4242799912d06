#include "engine/rod/shape.h"

#include <algorithm>

namespace jostle::rod {
namespace {

constexpr std::array<GaussPoint, 3> kThreePoints{
    {{0.11270166537925831, 5.0 / 18}, {0.5, 8.0 / 18}, {0.8872983346207417, 5.0 / 18}}};
constexpr std::array<GaussPoint, 4> kFourPoints{{{0.06943184420297371, 0.17392742256872692},
                                                 {0.33000947820757187, 0.32607257743127307},
                                                 {0.6699905217924281, 0.32607257743127307},
                                                 {0.9305681557970262, 0.17392742256872692}}};

Arc arcOf(const Filament& filament, const Section& start, std::span<const Vec3> curvatures, int element) {
    const double length = filament.elementLength();
    const Vec3 slope = filament.isClothoid() ? (curvatures[element + 1] - curvatures[element]) / length : Vec3{};
    return {start, curvatures[element], slope, length, filament.isClothoid()};
}

}  // namespace

Section layArcs(const Filament& filament, const Pose& clamp, std::span<const Vec3> curvatures, std::vector<Arc>& arcs) {
    arcs.resize(filament.elements);
    Section section = Section::of(clamp);
    for (int i = 0; i < filament.elements; ++i) {
        arcs[i] = arcOf(filament, section, curvatures, i);
        section = arcs[i].sectionAt(arcs[i].length);
    }
    return section;
}

std::span<const GaussPoint> gaussPointsOf(const Filament& filament) {
    return filament.isClothoid() ? std::span<const GaussPoint>(kFourPoints) : kThreePoints;
}

Site siteAt(const Filament& filament, double along) {
    const double length = filament.elementLength();
    const int element = along > 0 ? static_cast<int>(std::min(along / length, filament.elements - 1.0)) : 0;
    return {element, along - element * length};
}

double potentialEnergy(const Filament& filament, std::span<const Vec3> curvatures, std::span<const Arc> arcs,
                       const Vec3& gravity) {
    double drop = 0;
    for (const Arc& arc : arcs) {
        for (const auto& [place, share] : gaussPointsOf(filament)) {
            drop += share * dot(gravity, arc.pointAt(place * arc.length).position);
        }
    }
    return elasticEnergy(filament, curvatures) - filament.mass() / filament.elements * drop;
}

double kineticEnergy(const Filament& filament, std::span<const Vec3> velocities, std::span<const double> spins) {
    const auto points = gaussPointsOf(filament);
    double sum = 0;
    for (std::size_t i = 0; i < velocities.size(); ++i) {
        sum += points[i % points.size()].share *
               (squaredNorm(velocities[i]) + filament.spinInertia() * spins[i] * spins[i]);
    }
    return filament.mass() / filament.elements * sum / 2;
}

void Shape::place(const Filament& filament, const Pose& clamp, std::span<const Vec3> curvatures) {
    const auto gauss = gaussPointsOf(filament);
    origin = clamp.position;
    arcs.resize(filament.elements);
    ends.resize(filament.elements);
    points.resize(filament.points());
    masses.clear();
    for (const GaussPoint& point : gauss) masses.push_back(point.share * filament.mass() / filament.elements);

    auto point = points.begin();
    for (int i = 0; i < filament.elements; ++i) {
        const Arc& arc = arcs[i] = arcOf(filament, i == 0 ? Section::of(clamp) : ends[i - 1].section, curvatures, i);
        for (const GaussPoint& each : gauss) arc.reachAt(each.place * arc.length, *point++);
        Reach& end = ends[i];
        arc.reachAt(arc.length, end);
        for (Twist& twist : std::span(end.by).first(arc.clothoid ? 6 : 3)) {
            twist.linear = pointVelocity(twist, origin - end.section.position);
        }
    }
}

}  // namespace jostle::rod
