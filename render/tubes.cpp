#include "render/tubes.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/rod/shape.h"
#include "engine/rod/world/rod_set.h"

namespace jostle::render {
namespace {

constexpr double kPieceTurn = 0.7;  ///< A cubic strays from such an arc by a thousandth of its radius [rad].
constexpr int kMostPieces = 64;     ///< Of an element.
constexpr int kFewestSamples = 9, kMostSamples = 49;

constexpr std::size_t kNeighbours = 6;
constexpr double kFarthestShare = 0.6;  ///< Of the way from its guide to another, at which a fibre may grow.
constexpr double kMostSpread = 1.4;     ///< Of a fibre from its guide, over that at the root.
constexpr double kTipSpread = 0.65;     ///< Fibres gather towards the tip.

double turnOf(const rod::Arc& arc) { return arc.length * (norm(arc.curvature) + arc.length * norm(arc.slope)); }

int piecesOf(const rod::Arc& arc) {
    return turnOf(arc) < kMostPieces * kPieceTurn ? 1 + static_cast<int>(turnOf(arc) / kPieceTurn) : kMostPieces;
}

/// From 0 to 1, and the same in every frame.
double scatter(int rod, int fibre, int which) {
    std::uint32_t bits = (rod * 7919U + fibre) * 2654435761U + which * 40503U;
    for (int i = 0; i < 2; ++i) bits = (bits ^ bits >> 15U) * 2246822519U;
    return (bits >> 8U) / 0x1p24;
}

}  // namespace

MeshData tubeMesh(int sides) {
    const int rings = sides / 4 + 3;
    MeshData mesh;
    // The first two rings and the last two are the ends.
    for (int ring = -2; ring < rings + 2; ++ring) {
        const auto along = static_cast<float>(std::clamp(ring, 0, rings - 1)) / static_cast<float>(rings - 1);
        const float out = ring == -2 || ring == rings + 1 ? 0 : 1, end = ring < 0 ? -1 : ring >= rings ? 1 : 0;
        for (int side = 0; side < sides; ++side) {
            const double angle = 2 * kPi * side / sides;
            const int here = sizeOf(mesh.vertices), next = here - side + (side + 1) % sides;
            mesh.vertices.push_back({{along, out, 0}, cast<float>(Vec3{std::cos(angle), std::sin(angle), end})});
            if (ring == -2 || ring == 0 || ring == rings) continue;
            addTriangle(mesh, here - sides, next - sides, next);
            addTriangle(mesh, here - sides, next, here);
        }
    }
    return mesh;
}

MeshData fibreMesh() {
    constexpr int kParts = 2;
    MeshData mesh;
    for (int i = 0; i <= kParts; ++i) {
        for (const float side : {-1.0F, 1.0F})
            mesh.vertices.push_back({{static_cast<float>(i) / kParts, 1, 0}, {side, 0, 0}});
        if (i == 0) continue;
        addTriangle(mesh, 2 * i - 2, 2 * i - 1, 2 * i + 1);
        addTriangle(mesh, 2 * i - 2, 2 * i + 1, 2 * i);
    }
    return mesh;
}

RodShapes::RodShapes(const Model& model, std::span<const Pose> poses, std::span<const Vec3> curvatures)
    : rods_(rodsOf(model)), arcs_(rods_.size()) {
    for (int i = 0; i < sizeOf(rods_); ++i) {
        const Rod& rod = rods_[i];
        const bool given = rod.firstKnot + rod.filament.knots() <= sizeOf(curvatures);
        rod::layArcs(rod.filament, rod.clampAt(poses), given ? rod.knotsIn(curvatures) : rod.initial, arcs_[i]);
        if (rod.fibres == 0) continue;
        // By the natural shape, so that the count does not flicker.
        const double turn = rod.filament.length * norm(rod.filament.natural.back());
        samples_ = std::max(samples_, kFewestSamples + static_cast<int>(std::min<double>(
                                                           turn / kPieceTurn, kMostSamples - kFewestSamples)));
    }
    guides_.resize(rods_.size() * samples_);
    for (int i = 0; i < sizeOf(rods_); ++i) {
        for (int k = 0; rods_[i].fibres > 0 && k < samples_; ++k) {
            const rod::Site site = rod::siteAt(rods_[i].filament, rods_[i].filament.length * k / (samples_ - 1));
            guides_[i * samples_ + k] = arcs_[i][site.element].pointAt(site.s).position;
        }
    }
}

Ball RodShapes::boundOf(int rod) const {
    const std::vector<rod::Arc>& arcs = arcs_[rod];
    const Vec3 centre = arcs[arcs.size() / 2].start.position;
    double radius = 0;
    for (const rod::Arc& arc : arcs) radius = std::max(radius, norm(arc.start.position - centre) + arc.length);
    return {centre,
            radius + std::max({rods_[rod].contactRadius, rods_[rod].filament.radiusY, rods_[rod].filament.radiusZ})};
}

void RodShapes::addTube(int rod, const Vec3& eye, const TubeInstance& finish, double leastRadius,
                        std::vector<TubeInstance>& out) const {
    const rod::Filament& filament = rods_[rod].filament;
    for (const rod::Arc& arc : arcs_[rod]) {
        const int pieces = piecesOf(arc);
        const double length = arc.length / pieces;
        const auto endAt = [&](int place) {
            const rod::Section section = arc.sectionAt(place * length);
            return TubeInstance::End{
                cast<float>(section.position - eye), static_cast<float>(std::max(filament.radiusY, leastRadius)),
                cast<float>(length * section.tangent()), static_cast<float>(std::max(filament.radiusZ, leastRadius)),
                cast<float>(section.axes.column[1])};
        };
        for (int i = 0; i < pieces; ++i) {
            out.push_back({i == 0 ? endAt(0) : out.back().last, endAt(i + 1), finish.color, finish.highlight});
        }
    }
}

void RodShapes::addFibres(int rod, const Vec3& eye, const TubeInstance& finish, double share,
                          std::vector<TubeInstance>& out) const {
    const Rod& guide = rods_[rod];
    const auto sample = [&](int of, int k) { return guides_[of * samples_ + k]; };
    std::vector<std::pair<double, int>> near{{HUGE_VAL, rod}};
    for (int i = 0; i < sizeOf(rods_); ++i) {
        if (i == rod || rods_[i].fibres == 0 || rods_[i].clampBody != guide.clampBody) continue;
        const double apart = norm(sample(i, 0) - sample(rod, 0));
        if (apart < guide.filament.length / 4) near.emplace_back(apart, i);
    }
    const std::size_t count = std::min(near.size(), kNeighbours);
    std::ranges::partial_sort(near, near.begin() + static_cast<std::ptrdiff_t>(count));

    std::vector<Vec3> points(samples_);
    for (int fibre = 0; fibre < std::ceil(share * guide.fibres); ++fibre) {
        const auto random = [&](int which) { return scatter(rod, fibre, which); };
        const std::array others{near[fibre % count].second, near[static_cast<std::size_t>(random(0) * count)].second};
        const std::array weights{kFarthestShare * std::sqrt(random(1)), kFarthestShare / 2 * random(2)};
        const Vec3 own = guide.contactRadius * Vec3{2 * random(3) - 1, 2 * random(4) - 1, 2 * random(5) - 1};
        for (int k = 0; k < samples_; ++k) {
            const double along = static_cast<double>(k) / (samples_ - 1);
            Vec3 offset;
            for (int j = 0; j < 2; ++j) {
                const Vec3 to = sample(others[j], k) - sample(rod, k);
                const double most = kMostSpread * norm(sample(others[j], 0) - sample(rod, 0));
                offset += weights[j] * (norm(to) > most ? most / norm(to) : 1) * to;
            }
            points[k] = sample(rod, k) + std::lerp(1.0, kTipSpread, along) * offset + own - eye;
        }
        const auto radius = static_cast<float>(guide.filament.radiusY / std::sqrt(share));
        const auto endAt = [&](int k) {
            const int before = std::max(k - 1, 0), after = std::min(k + 1, samples_ - 1);
            const Vec3 velocity = (points[after] - points[before]) / static_cast<double>(after - before);
            return TubeInstance::End{cast<float>(points[k]), radius, cast<float>(velocity), radius, {}};
        };
        const Vec3f color = static_cast<float>(0.75 + 0.45 * random(6)) * finish.color;
        const int last = samples_ - 1 - static_cast<int>(0.15 * samples_ * random(7));
        for (int k = 0; k < last; ++k) out.push_back({endAt(k), endAt(k + 1), color, finish.highlight});
    }
}

std::optional<RodHit> pickRod(const Ray& ray, const Model& model, std::span<const Pose> poses,
                              std::span<const Vec3> curvatures, double slack) {
    constexpr int kChordsPerPiece = 4;
    const RodShapes shapes(model, poses, curvatures);
    std::optional<RodHit> first;
    const auto across = [&](const Vec3& offset) { return offset - dot(offset, ray.direction) * ray.direction; };
    for (int i = 0; i < sizeOf(rodsOf(model)); ++i) {
        const Rod& rod = model.rods->all[i];
        const double radius = std::max({rod.contactRadius, rod.filament.radiusY, rod.filament.radiusZ});
        for (const rod::Arc& arc : shapes.arcsOf(i)) {
            Vec3 from = arc.start.position - ray.origin;
            for (int k = 1, chords = kChordsPerPiece * piecesOf(arc); k <= chords; ++k) {
                const Vec3 to = arc.pointAt(arc.length * k / chords).position - ray.origin, seen = across(to - from);
                const double share = seen != Vec3{} ? std::clamp(-dot(from, seen) / squaredNorm(seen), 0.0, 1.0) : 0;
                const Vec3 nearest = from + share * (to - from);
                const double distance = dot(nearest, ray.direction) - radius;
                if (distance > 0 && norm(across(nearest)) < radius + slack * distance &&
                    (!first || distance < first->distance)) {
                    first = {i, distance};
                }
                from = to;
            }
        }
    }
    return first;
}

}  // namespace jostle::render
