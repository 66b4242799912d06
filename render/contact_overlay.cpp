#include "render/contact_overlay.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <ranges>

#include "render/pen.h"

namespace jostle::render {
namespace {

constexpr double kTouchingGap = 1e-4;      ///< [m]
constexpr double kSmallestAxisPixels = 7;  ///< A frame or a cone smaller than this is only a dot.
constexpr double kRoomyAxisPixels = 26;    ///< From this size on, the points of a patch stand apart.
constexpr double kSamePatch = 0.95;        ///< The least cosine between its normals.
constexpr double kConeSlant = 1.25;        ///< In normals' lengths.

Mat3 frameOf(const ContactRecord& contact) { return {{contact.tangent1, contact.tangent2, contact.normal}}; }

double axisPixelsOf(const Camera& camera, const OverlayScale& scale) {
    return scale.axisLength / camera.metresPerPixel() / scale.pixel;
}

/// Of the two opposite forces, the one on the moving or the upper body is drawn, so that a pile reads one way.
/// Returns 1 for that on b, and -1 for that on a.
double sideOf(const Model& model, const ContactRecord& contact) {
    constexpr double kLevel = 0.05;  // So that rounding does not turn the arrows of upright faces round.
    return !model.movesByForces(contact.a) || (model.movesByForces(contact.b) && contact.normal.z > -kLevel) ? 1 : -1;
}

/// The friction cone, with its sides `slant` long.
Cone coneOf(const Model& model, const ContactRecord& contact, double slant) {
    const double height = slant / std::hypot(1.0, contact.friction);
    return {contact.position, contact.position + sideOf(model, contact) * height * contact.normal,
            contact.friction * height, stateBadge(contact.state).color};
}

/// Where the force's line meets the cone's base: on the rim at the friction limit.
Vec3 forceOnBase(const Cone& cone, const ContactRecord& contact) {
    const double pressing = dot(contact.force, contact.normal);
    if (!(pressing > 0)) return cone.base;
    const Vec3 lean = contact.force / pressing - contact.normal;
    // A box bounds friction along each tangent, so it can lie outside the cone, but not far.
    const double most = 2 * contact.friction, length = norm(lean);
    return cone.base + dot(cone.base - cone.apex, contact.normal) * (length > most ? most / length : 1) * lean;
}

/// The sides of a limit that is not round, in the plane of the cone's base.
void addLimit(std::vector<Stroke>& out, const FrictionLimit& limit, const Cone& cone, const ContactRecord& contact,
              float width) {
    const auto corner = [&](int i) {
        const auto [along1, along2] = limit.corner(i);
        return cone.base + cone.radius * (along1 * contact.tangent1 + along2 * contact.tangent2);
    };
    for (int i = 0; i < limit.corners; ++i) out.push_back({corner(i), corner(i + 1), cone.color, width, 0});
}

void addCone(Picture& picture, const ContactRecord& contact, const OverlayScale& scale, double axisPixels,
             const DepthCue& cue) {
    const Badge badge = stateBadge(contact.state);
    const Vec3f color = cue(badge.color, contact.position);
    // Sticking is the usual thing, and steps back.
    const double emphasis = contact.state == ContactState::Stick || contact.state == ContactState::Open ? 1 : 1.35;
    const float size = scale.pixel * static_cast<float>(emphasis * std::clamp(0.2 * axisPixels, 3.5, 6.0));
    if (axisPixels < kSmallestAxisPixels || contact.state == ContactState::Open) {
        picture.strokes.push_back(dotAt(contact.position, color, size, badge.glyph));
        return;
    }
    Cone cone = coneOf(*picture.model, contact, kConeSlant * scale.axisLength);
    cone.color = color;
    picture.cones.push_back(cone);
    const Vec3 tip = forceOnBase(cone, contact);
    const float width = scale.pixel * static_cast<float>(std::clamp(0.05 * axisPixels, 0.9, 1.6));
    addLimit(picture.strokes, picture.friction, cone, contact, width);
    picture.strokes.push_back({cone.apex, tip, cue(kNormalColor, contact.position), width, 0});
    picture.strokes.push_back(dotAt(tip, color, size, badge.glyph));
}

/// Ties each contact to the middle of its cluster.
void addClusters(std::vector<Stroke>& out, std::span<const ContactRecord* const> contacts, float dotWidth,
                 const DepthCue& cue) {
    struct Sum {
        Vec3 position;
        double count = 0;
    };
    std::map<int, Sum> sums;
    for (const ContactRecord* contact : contacts) {
        Sum& sum = sums[contact->cluster];
        sum.position += contact->position;
        ++sum.count;
    }
    for (const ContactRecord* contact : contacts) {
        const Sum& sum = sums[contact->cluster];
        const Badge badge = groupBadge(contact->cluster);
        const Vec3f color = cue(badge.color, contact->position);
        if (sum.count > 1) out.push_back({contact->position, sum.position / sum.count, color, 0.3F * dotWidth, 0});
        out.push_back(dotAt(contact->position, color, dotWidth, badge.glyph));
    }
}

ContactRecord patchOf(std::span<const ContactRecord> points) {
    ContactRecord patch = *std::ranges::max_element(
        points, {}, [](const ContactRecord& point) { return std::pair(point.state, squaredNorm(point.force)); });
    Vec3 force, moment;
    double weights = 0;
    for (const ContactRecord& point : points) {
        const double weight = std::max(dot(point.force, point.normal), 0.0) + 1e-30;
        force += point.force;
        moment += weight * (point.position - patch.position);
        weights += weight;
    }
    patch.force = force;
    patch.position += moment / weights;
    return patch;
}

}  // namespace

DepthCue::DepthCue(const Camera& camera, std::span<const ContactRecord* const> contacts) {
    constexpr double kCrowded = 400;  // Fewer contacts than this need less of it.
    if (contacts.empty()) return;
    nearest_ = contacts[contacts.size() * 19 / 20]->position;
    const double depth = camera.depthOf(contacts[contacts.size() / 20]->position) - camera.depthOf(nearest_);
    const double strength = std::min(static_cast<double>(contacts.size()) / kCrowded, 1.0);
    // A flat scene has no back.
    slope_ = -strength / std::max(depth, 0.3 * camera.distance) * camera.axes().column[2];
}

Vec3f DepthCue::operator()(const Vec3f& color, const Vec3& at) const {
    const Vec3f murk{0.2F, 0.23F, 0.28F};
    return color + static_cast<float>(0.62 * std::clamp(dot(slope_, at - nearest_), 0.0, 1.0)) * (murk - color);
}

std::vector<const ContactRecord*> contactsInView(const Camera& camera, std::span<const ContactRecord> contacts) {
    const Vec3 eye = camera.eye();
    const Mat3 axes = camera.axes();
    const double across = 0.6 * camera.width / camera.focalLength(), up = 0.6 * camera.height / camera.focalLength();
    std::vector<const ContactRecord*> found;
    for (const ContactRecord& contact : contacts) {
        const Vec3 local = axes.transposedTimes(contact.position - eye);
        if (std::abs(local.x) < -local.z * across && std::abs(local.y) < -local.z * up) found.push_back(&contact);
    }
    return found;
}

void keepNearest(const Camera& camera, std::vector<const ContactRecord*>& contacts, std::size_t limit) {
    const Vec3 eye = camera.eye(), back = camera.axes().column[2];
    std::vector<std::pair<double, const ContactRecord*>> keyed(contacts.size());
    std::ranges::transform(contacts, keyed.begin(), [&](const ContactRecord* contact) {
        return std::pair(dot(back, contact->position - eye), contact);
    });
    const auto kept = std::span(keyed).last(std::min(keyed.size(), limit));
    std::ranges::nth_element(keyed, keyed.end() - std::ssize(kept));
    std::ranges::sort(kept);
    const auto nearest = std::views::values(kept);
    contacts.assign(nearest.begin(), nearest.end());
}

ContactRecord carried(ContactRecord contact, const Model& model, std::span<const Pose> start,
                      std::span<const Pose> drawn) {
    if (contact.onRod()) return contact;
    const BodyIndex carrier = model.bodies[contact.b].moves() ? contact.b : contact.a;
    if (carrier < std::ssize(start)) contact.position += drawn[carrier].position - start[carrier].position;
    return contact;
}

std::vector<ContactRecord> drawnContacts(std::span<const ContactRecord> solved, const Model& model,
                                         std::span<const Pose> start, std::span<const Pose> drawn) {
    std::vector<ContactRecord> contacts;
    contacts.reserve(solved.size());
    for (const ContactRecord& contact : solved) {
        if (contact.gap > kTouchingGap && contact.force == Vec3{}) continue;
        if (model.info[contact.a].removed || model.info[contact.b].removed) continue;
        contacts.push_back(carried(contact, model, start, drawn));
    }
    return contacts;
}

std::vector<ContactRecord> patchesOf(std::span<const ContactRecord> contacts) {
    std::vector<ContactRecord> patches;
    for (auto first = contacts.begin(); first != contacts.end();) {
        const auto last = std::find_if(std::next(first), contacts.end(), [&](const ContactRecord& other) {
            return other.onRod() || other.a != first->a || other.b != first->b ||
                   dot(other.normal, first->normal) < kSamePatch;
        });
        patches.push_back(patchOf({first, last}));
        first = last;
    }
    return patches;
}

bool tooSmallForPoints(const Camera& camera, const OverlayScale& scale) {
    return axisPixelsOf(camera, scale) < kRoomyAxisPixels;
}

double referenceForce(std::vector<double> forces, double previous) {
    std::erase_if(forces, [](double force) { return !(force > 0) || !std::isfinite(force); });
    if (forces.empty()) return previous;
    const auto high = forces.begin() + std::ssize(forces) * 9 / 10;
    std::ranges::nth_element(forces, high);
    if (*high > 0.3 * previous && *high < 1.25 * previous) return previous;
    const double decade = std::pow(10.0, std::floor(std::log10(*high)));
    for (const double step : {1.0, 2.0, 5.0}) {
        if (*high <= step * decade) return step * decade;
    }
    return 10 * decade;
}

std::size_t addContactStrokes(Picture& picture, std::span<const ContactRecord> contacts, const Overlays& overlays,
                              const OverlayScale& scale, std::size_t limit) {
    std::vector<const ContactRecord*> seen = contactsInView(picture.camera, contacts);
    const std::size_t inView = seen.size();
    keepNearest(picture.camera, seen, limit);
    const DepthCue cue = overlays.xray ? DepthCue(picture.camera, seen) : DepthCue();

    const double axisPixels = axisPixelsOf(picture.camera, scale);
    const float dotWidth = scale.pixel * static_cast<float>(std::clamp(0.3 * axisPixels, 2.5, 6.0));
    OverlayScale forceScale = scale;
    forceScale.pixel *= static_cast<float>(std::clamp(axisPixels / 24, 0.45, 1.0));
    std::vector<Stroke>& out = picture.strokes;
    for (const ContactRecord* contact : seen) {
        const std::size_t first = out.size();
        if (overlays.forces) {
            addForceArrow(out, contact->position, sideOf(*picture.model, *contact) * contact->force, forceScale);
        }
        if (overlays.contacts && axisPixels >= kSmallestAxisPixels) {
            addFrame(out, contact->position, frameOf(*contact), scale.axisLength,
                     std::max(scale.pixel, 0.28F * dotWidth));
        }
        if (overlays.contacts && !overlays.clusters) out.push_back(dotAt(contact->position, kNormalColor, dotWidth));
        for (Stroke& stroke : std::span(out).subspan(first)) stroke.color = cue(stroke.color, contact->position);
        if (overlays.cones) addCone(picture, *contact, scale, axisPixels, cue);
    }
    if (overlays.clusters) addClusters(out, seen, 1.5F * dotWidth, cue);
    return inView - seen.size();
}

void markContact(Picture& picture, const ContactRecord& contact, const OverlayScale& scale) {
    const double length = 56 * scale.pixel * picture.camera.depthOf(contact.position) / picture.camera.focalLength();
    const Badge badge = stateBadge(contact.state);
    const Pen pen(picture.marks, scale.pixel);
    addForceArrow(picture.marks, contact.position, sideOf(*picture.model, contact) * contact.force, scale);
    addFrame(picture.marks, contact.position, frameOf(contact), length, 2.5F * scale.pixel);
    if (contact.state != ContactState::Open) {
        const Cone cone = coneOf(*picture.model, contact, kConeSlant * length);
        const auto rim = [&](double turns) {
            const double angle = 2 * std::numbers::pi * turns;
            return cone.base + cone.radius * (std::cos(angle) * contact.tangent1 + std::sin(angle) * contact.tangent2);
        };
        for (int i = 0; i < 8; ++i) pen.line(cone.apex, rim(i / 8.0), badge.color, 0.7F);
        pen.curve(32, rim, badge.color, picture.friction.round() ? 2 : 0.7F);
        addLimit(picture.marks, picture.friction, cone, contact, 2 * scale.pixel);
        const Vec3 tip = forceOnBase(cone, contact);
        pen.line(cone.apex, tip, kForceColor, 2);
        picture.marks.push_back(dotAt(tip, badge.color, 10 * scale.pixel, badge.glyph));
    }
    picture.marks.push_back(dotAt(contact.position, kNormalColor, 26 * scale.pixel, Glyph::Ring));
    pen.dot(contact.position, kNormalColor, 8);
}

}  // namespace jostle::render
