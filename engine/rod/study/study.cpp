#include "engine/rod/study/study.h"

#include <algorithm>

#include "engine/base/parallel.h"
#include "engine/math/scalar.h"
#include "engine/rod/shape.h"

namespace jostle {
namespace {

constexpr double kOutOfPlane = 0.01;  ///< Of a rod's length.
constexpr double kSlipped = 0.005;    ///< The same.

struct Specimen {
    const Model& model;
    const Rod& rod;
    std::span<const Pose> poses;
    std::span<const ContactRecord> contacts;
    Pose clamp = rod.clampAt(poses);

    /// In the clamp's frame.
    [[nodiscard]] Vec3 tip() const { return toBody(clamp, poses[rod.tip].position); }
    [[nodiscard]] double gamma() const { return rod.filament.gamma(norm(model.gravity)); }

    template <class Visit>
    void forLoads(const Visit& visit) const {
        for (const ContactRecord& contact : contacts) {
            if (contact.force != Vec3{} && (contact.a == rod.tip) != (contact.b == rod.tip)) {
                visit(contact.a == rod.tip ? contact.b : contact.a, contact);
            }
        }
    }

    [[nodiscard]] std::optional<StudyPoint> cantilever() const {
        if (!(tip().x > 0 && tip().z < 0 && gamma() > 0)) return std::nullopt;
        return StudyPoint{0, gamma(), -tip().z / tip().x};
    }

    [[nodiscard]] std::optional<StudyPoint> bendTwist(std::span<const Vec3> curvatures) const {
        const double curl = norm(rod.filament.natural[0]) * rod.filament.length;
        if (!(curl > 0)) return std::nullopt;
        const Vec3 axis = normalized(rod.filament.natural[0]);
        std::vector<rod::Arc> arcs;
        double away = std::abs(dot(axis, rod::layArcs(rod.filament, {}, rod.knotsIn(curvatures), arcs).position));
        for (const rod::Arc& arc : arcs) away = std::max(away, std::abs(dot(axis, arc.start.position)));
        return StudyPoint{0, curl, std::cbrt(gamma()) / curl, away > kOutOfPlane * rod.filament.length};
    }

    [[nodiscard]] std::optional<StudyPoint> stickSlip() const {
        Vec3 force, normal;
        forLoads([&](BodyIndex /*other*/, const ContactRecord& contact) {
            force += contact.force;
            normal = contact.normal;
        });
        if (!(dot(force, normal) > 0)) return std::nullopt;
        const double length = rod.filament.length;
        return StudyPoint{0, 1 - tip().x / length, norm(cross(force, normal)) / dot(force, normal),
                          square(tip().y) + square(tip().z) > square(kSlipped * length)};
    }

    /// A kinematic body presses the rod, which it touches at the start, between two static ones.
    [[nodiscard]] std::optional<StudyPoint> threePointBend() const {
        std::vector<Vec3> supports;
        Vec3 force;
        double travel = 0;
        forLoads([&](BodyIndex other, const ContactRecord& contact) {
            if (model.bodies[other].isStatic()) supports.push_back(poses[other].position);
            if (!model.bodies[other].kinematic) return;
            force += contact.force;
            travel = norm(poses[other].position - model.info[other].initialPose.position);
        });
        const double span = supports.empty() ? 0 : norm(supports.back() - supports.front());
        if (span == 0 || force == Vec3{}) return std::nullopt;
        return StudyPoint{0, travel / span, norm(force) * span * span / rod.filament.stiffness().y};
    }
};

}  // namespace

std::vector<StudyPoint> measureStudy(const Model& model, std::span<const Pose> poses, std::span<const Vec3> curvatures,
                                     std::span<const ContactRecord> contacts) {
    std::vector<StudyPoint> points;
    const RodStudy study = model.rods ? model.rods->study : RodStudy::None;
    for (int i = 0; study != RodStudy::None && i < sizeOf(model.rods->all); ++i) {
        const Specimen specimen{model, model.rods->all[i], poses, contacts};
        const std::optional<StudyPoint> point = study == RodStudy::Cantilever  ? specimen.cantilever()
                                                : study == RodStudy::BendTwist ? specimen.bendTwist(curvatures)
                                                : study == RodStudy::StickSlip ? specimen.stickSlip()
                                                                               : specimen.threePointBend();
        if (point) points.push_back({i, point->x, point->y, point->changed});
    }
    return points;
}

}  // namespace jostle
