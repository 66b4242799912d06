#include <fmt/format.h>

#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/table.h"

namespace jostle::app {
namespace {

/// The sliders of one sphere. `span` is how far each reaches from the scene's value [m]. Returns whether any moved.
bool editSphere(const Frame& frame, int side, double& radius, Vec3& centre, double initialRadius,
                const Vec3& initialCentre, double span) {
    const ImU32 color = toColor(render::kSphereColors[side]);
    const Setting size{fmt::format("radius {}", "ab"[side]), "Radius", "m",
                       "The joint holds the two centres the sum of the radii apart. It pulls as well as pushes.",
                       Range{.min = 0, .max = initialRadius + span, .open = true}};
    bool changed = editSetting(frame, size, radius, initialRadius, color);
    for (int axis = 0; axis < 3; ++axis) {
        const std::string label = fmt::format("Centre {}", "xyz"[axis]);
        const Setting place{fmt::format("centre {} {}", "ab"[side], "xyz"[axis]), label, "m",
                            "Where the sphere's centre is fixed, in its own body's frame.",
                            Range{.min = initialCentre[axis] - span, .max = initialCentre[axis] + span, .open = true}};
        changed |= editSetting(frame, place, centre[axis], initialCentre[axis], color);
    }
    return changed;
}

}  // namespace

void drawSphereControls(const Frame& frame, int joint) {
    const Model& model = *frame.snapshot.scene->model;
    const SpherePair initial = model.spheresOf(joint);
    const auto edited = frame.settings.spheres.find(joint);
    SpherePair pair = edited == frame.settings.spheres.end() ? initial : edited->second;
    const double span = (initial.radiusA + initial.radiusB) / 2;

    bool changed =
        drawSwitch(frame, "Rolling", "On, the spheres roll without slipping. Off, they slide without friction.",
                   pair.rolling, initial.rolling);
    heading("Sphere on " + endName(model, model.joints[joint].a), toColor(render::kSphereColors[0]));
    changed |= editSphere(frame, 0, pair.radiusA, pair.centerA, initial.radiusA, initial.centerA, span);
    heading("Sphere on " + endName(model, model.joints[joint].b), toColor(render::kSphereColors[1]));
    changed |= editSphere(frame, 1, pair.radiusB, pair.centerB, initial.radiusB, initial.centerB, span);
    if (changed) frame.edit(SetSpheres{joint, pair});
}

void drawSphereReadings(const Frame& frame, int joint) {
    const Model& model = *frame.world().model;
    const Joint& pair = model.joints[joint];
    const auto report = [&](WorldRef world) {
        SphereContactReport kept = std::ranges::find(world.record.spheres, joint, &SphereRecord::joint)->report;
        // The rates need the substeps' timing, which a recording lacks.
        if (frame.snapshot.timeline.playback)
            kept.contact.velocityError = kept.contact.accelerationError = {NAN, NAN, NAN};
        return kept;
    };
    const auto tangential = [](const Vec3& error) { return std::hypot(error.x, error.y); };
    const Table table(frame.snapshot);
    reserve(0, px(2));
    table.header("ERRORS");
    table.number("Position", "m", [&](WorldRef w) { return report(w).contact.positionError; });
    table.number("Velocity", "m/s", [&](WorldRef w) { return report(w).contact.velocityError.z; });
    tooltip("Along the normal.");
    table.number("Acceleration", "m/s²", [&](WorldRef w) { return report(w).contact.accelerationError.z; });
    tooltip("Along the normal, from the bodies' mean accelerations over the last step.");
    table.number("Slip velocity", "m/s", [&](WorldRef w) { return tangential(report(w).contact.velocityError); });
    tooltip("Across the normal. It is an error only while Rolling is on.");
    table.number("Slip acceleration", "m/s²",
                 [&](WorldRef w) { return tangential(report(w).contact.accelerationError); });

    const std::string a = endName(model, pair.a), b = endName(model, pair.b);
    const auto inFrame = [&](WorldRef w) { return report(w).contact.frame.transposedTimes(report(w).forceOnB); };
    heading("Force");
    table.number("On " + a, "N", [&](WorldRef w) { return norm(report(w).forceOnA); });
    table.number("On " + b, "N", [&](WorldRef w) { return norm(report(w).forceOnB); });
    table.number("Normal part", "N", [&](WorldRef w) { return inFrame(w).z; });
    tooltip("Positive while the joint pushes the spheres apart, and negative while it pulls.");
    table.number("Tangential part", "N", [&](WorldRef w) { return tangential(inFrame(w)); });
    heading("Force on " + b);
    table.vector("World", "N", [&](WorldRef w) { return report(w).forceOnB; });
    heading("Force on " + a);
    table.vector("World", "N", [&](WorldRef w) { return report(w).forceOnA; });
    heading("Contact point");
    table.position("World", [&](WorldRef w) { return report(w).contact.point; });
}

}  // namespace jostle::app
