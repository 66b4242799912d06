#include "render/overlay.h"

#include <algorithm>
#include <array>
#include <map>

#include "engine/crowd/crowd.h"
#include "render/contact_overlay.h"
#include "render/pen.h"

namespace jostle::render {
namespace {

constexpr double kTouchingGap = 1e-4;      ///< [m]
constexpr double kLongestForce = 2;        ///< In reference forces; an impact's arrow would cross the view.
constexpr double kSmallestAxisPixels = 6;  ///< A frame smaller than this is only a dot.

Mat3 frameOf(const ContactRecord& contact) { return {{contact.tangent1, contact.tangent2, contact.normal}}; }

/// Of the two opposite forces, draws the one on the moving or the upper body, so that a pile reads one way.
void addForce(std::vector<Stroke>& out, const Model& model, const ContactRecord& contact, const OverlayScale& scale) {
    const bool onB = !model.bodies[contact.a].moves() || (model.bodies[contact.b].moves() && contact.force.z >= 0);
    addForceArrow(out, contact.position, onB ? contact.force : -contact.force, scale);
}

/// Ties each contact to the middle of its cluster.
void addClusters(std::vector<Stroke>& out, std::span<const ContactRecord* const> contacts, float dotWidth) {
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
        const Vec3f color = clusterColor(contact->cluster);
        if (sum.count > 1) out.push_back({contact->position, sum.position / sum.count, color, 0.35F * dotWidth, 0});
        out.push_back(dotAt(contact->position, color, dotWidth));
    }
}

std::vector<const ContactRecord*> contactsInView(const Camera& camera, std::span<const ContactRecord> contacts) {
    std::vector<const ContactRecord*> seen;
    for (const ContactRecord& contact : contacts) {
        const auto place = camera.project(contact.position);
        if (place && std::abs(place->x / camera.width - 0.5) < 0.6 && std::abs(place->y / camera.height - 0.5) < 0.6) {
            seen.push_back(&contact);
        }
    }
    return seen;
}

}  // namespace

void addFrame(std::vector<Stroke>& out, const Vec3& at, const Mat3& frame, double length, float width) {
    out.push_back({at, at + 0.65 * length * frame.column[0], kTangent1Color, width, 0});
    out.push_back({at, at + 0.65 * length * frame.column[1], kTangent2Color, width, 0});
    out.push_back({at, at + length * frame.column[2], kNormalColor, width, 3.5F * width});
}

void addForceArrow(std::vector<Stroke>& out, const Vec3& at, const Vec3& force, const OverlayScale& scale) {
    const double share = std::min(norm(force) / scale.referenceForce, kLongestForce);
    if (share < 0.01) return;
    const float width = scale.pixel * static_cast<float>(2 + 1.6 * std::min(share, 1.5));
    const auto brightness = static_cast<float>(std::min(0.55 + 1.2 * share, 1.0));
    out.push_back(
        {at, at + share * scale.forceLength() * normalized(force), brightness * kForceColor, width, 2.8F * width});
}

std::vector<ContactRecord> drawnContacts(std::span<const ContactRecord> solved, const Model& model,
                                         std::span<const Pose> start, std::span<const Pose> drawn) {
    std::vector<ContactRecord> contacts;
    for (const ContactRecord& contact : solved) {
        if (contact.gap > kTouchingGap && contact.force == Vec3{}) continue;
        const BodyIndex carrier = model.bodies[contact.b].moves() ? contact.b : contact.a;
        contacts.emplace_back(contact).position += drawn[carrier].position - start[carrier].position;
    }
    return contacts;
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
    const std::size_t leftOut = seen.size() - std::min(seen.size(), limit);
    if (leftOut > 0) {
        const Vec3 eye = picture.camera.eye();
        std::ranges::nth_element(seen, seen.begin() + static_cast<std::ptrdiff_t>(limit), {},
                                 [&](const ContactRecord* contact) { return squaredNorm(contact->position - eye); });
        seen.resize(limit);
    }

    const double axisPixels = scale.axisLength / picture.camera.metresPerPixel() / scale.pixel;
    const float dotWidth = scale.pixel * static_cast<float>(std::clamp(0.3 * axisPixels, 2.0, 6.0));
    OverlayScale forceScale = scale;
    forceScale.pixel *= static_cast<float>(std::clamp(axisPixels / 24, 0.35, 1.0));
    for (const ContactRecord* contact : seen) {
        if (overlays.forces) addForce(picture.strokes, *picture.model, *contact, forceScale);
        if (overlays.contacts && axisPixels >= kSmallestAxisPixels) {
            addFrame(picture.strokes, contact->position, frameOf(*contact), scale.axisLength,
                     std::max(scale.pixel, 0.28F * dotWidth));
        }
        if (overlays.contacts && !overlays.clusters) {
            picture.strokes.push_back(dotAt(contact->position, kNormalColor, dotWidth));
        }
    }
    if (overlays.clusters) addClusters(picture.strokes, seen, 1.4F * dotWidth);
    return leftOut;
}

void markContact(Picture& picture, const ContactRecord& contact, const OverlayScale& scale) {
    const double length = 56 * scale.pixel * picture.camera.depthOf(contact.position) / picture.camera.focalLength();
    addForce(picture.marks, *picture.model, contact, scale);
    addFrame(picture.marks, contact.position, frameOf(contact), length, 2.5F * scale.pixel);
    picture.marks.push_back(dotAt(contact.position, kNormalColor, 13 * scale.pixel));
    picture.marks.push_back(dotAt(contact.position, clusterColor(contact.cluster), 7 * scale.pixel));
}

void markFrames(Picture& picture, BodyIndex body, const OverlayScale& scale) {
    const Vec3 centre = picture.poses[body].position;
    if (picture.model->crowd && picture.model->crowd->personOf(body) >= 0) {
        const Vec3 crown = centre + Vec3{0, 0, boundingRadius(picture.model->bodies[body].shape)};
        const Vec3 up = scale.pixel * picture.camera.depthOf(crown) / picture.camera.focalLength() *
                        picture.camera.axes().column[1];
        picture.marks.push_back({crown + 32.0 * up, crown + 4.0 * up, kNormalColor, 4 * scale.pixel, 15 * scale.pixel});
    }
    const Vec3 origin = picture.model->bodies[body].originPose(picture.poses[body]).position;
    if (norm(origin - centre) < 2 * picture.camera.metresPerPixel()) return;
    const Pen pen(picture.marks, scale.pixel);
    pen.line(origin, centre, kNormalColor, 1);
    pen.dot(origin, kNormalColor, 5);
    pen.dot(centre, kNormalColor, 12);
    pen.dot(centre, {}, 7);
}

}  // namespace jostle::render
