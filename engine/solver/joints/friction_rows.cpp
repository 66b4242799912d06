#include "engine/solver/joints/friction_rows.h"

#include "engine/math/contact_frame.h"
#include "engine/math/scalar.h"

namespace jostle {
namespace {

/// A slower slip [rad/s] may be the solver's own error, and tells less than the last torque does.
constexpr double kSureSlip = 1e-4;

}  // namespace

JOSTLE_OUT_OF_LINE Vec3 Slip::direction(const Vec3& otherwise) const {
    if (norm(before) > kSureSlip) return normalized(before);
    if (squaredNorm(lastTorque) > 0) return normalized(lastTorque);
    return norm(free) > kSureSlip ? normalized(free) : otherwise;
}

JOSTLE_OUT_OF_LINE RigidRow Slip::row(const Vec3& axis, double lever, bool across) const {
    RigidRow row = brakeRow(angularRow(axis, lever), most);
    if (across && most > 0 && norm(before) > kSureSlip) row.compliance = norm(before) / (most * h);
    return row;
}

JOSTLE_OUT_OF_LINE RigidRows resistanceRows(const Resistance& resistance, std::span<const Contact> contacts,
                                            const RigidEnd& a, const RigidEnd& b, double lever, double h) {
    double load = 0;
    Vec3 normal;
    for (const Contact& contact : contacts.subspan(resistance.firstContact, resistance.contactCount)) {
        const double force = larger(0.0F, dot(contact.normal, contact.force));
        load += force;
        normal += force * cast<double>(contact.normal);
    }
    RigidRows link;
    if (!(norm(normal) > 0)) return link;
    normal = normalized(normal);

    const auto rolling = [&](const Vec3& spin) { return spin - dot(spin, normal) * normal; };
    const Slip slip{rolling(b.before.angular - a.before.angular), rolling(b.travel.angular - a.travel.angular),
                    rolling(cast<double>(resistance.torque)), resistance.rolling * load, h};
    Vec3 across = cross(normal, slip.direction({}));
    across = squaredNorm(across) > 0.5 ? normalized(across) : contactFrame(normal).column[2];
    link.guessFrame = {{normal, cross(across, normal), across}};
    link.rows = {brakeRow(angularRow(normal, lever), resistance.spinning * load),
                 slip.row(link.guessFrame.column[1], lever, false), slip.row(across, lever, true)};
    return link;
}

}  // namespace jostle
