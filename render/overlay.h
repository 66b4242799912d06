#pragma once

#include <span>
#include <vector>

#include "engine/report.h"
#include "render/picture.h"
#include "render/scenery.h"

namespace jostle::render {

inline const Vec3f kNormalColor = colorFromHex(0xFFFFFF), kTangent1Color = colorFromHex(0xFF6FA5),
                   kTangent2Color = colorFromHex(0x3FE0C5);
inline const Vec3f kForceColor = colorFromHex(0xFFDC3C);

struct Overlays {
    bool contacts = false, forces = false, clusters = false;

    [[nodiscard]] bool any() const { return contacts || forces || clusters; }
};

/// Sizes that suit a scene and a camera. Views that are compared share one.
struct OverlayScale {
    double axisLength = 1;      ///< Of a contact frame's normal [m].
    double referenceForce = 1;  ///< Drawn forceLength() long [N].
    float pixel = 1;            ///< Screen pixels to one of the interface's.

    [[nodiscard]] double forceLength() const { return 2.6 * axisLength; }
};

/// The columns of `frame` are both tangents and the normal, which is drawn `length` metres long and `width` pixels
/// wide.
void addFrame(std::vector<Stroke>& out, const Vec3& at, const Mat3& frame, double length, float width);

void addForceArrow(std::vector<Stroke>& out, const Vec3& at, const Vec3& force, const OverlayScale& scale);

/// The contacts that touch or bear load. Each is moved along with its bodies, from where the step that solved it
/// began (`start`) to where they are drawn.
std::vector<ContactRecord> drawnContacts(std::span<const ContactRecord> solved, const Model& model,
                                         std::span<const Pose> start, std::span<const Pose> drawn);

/// A round force (1, 2 or 5 times a power of ten) near the top of those given [N]. It stays at `previous` while
/// that is about right, so that arrows do not keep changing scale.
double referenceForce(std::vector<double> forces, double previous);

/// Adds strokes for the contacts in view, or for the nearest `limit` of them. Returns how many it left out.
std::size_t addContactStrokes(Picture& picture, std::span<const ContactRecord> contacts, const Overlays& overlays,
                              const OverlayScale& scale, std::size_t limit);

/// Marks one contact with a larger frame and its force.
void markContact(Picture& picture, const ContactRecord& contact, const OverlayScale& scale);

/// Marks the origin and the centre of mass of a body in which they lie apart. A person, who is hard to find in a
/// crowd, gets an arrow overhead.
void markFrames(Picture& picture, BodyIndex body, const OverlayScale& scale);

Vec3f clusterColor(int cluster);

}  // namespace jostle::render
