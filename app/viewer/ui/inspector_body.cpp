#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/viewer/ui/crowd_panel.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/inspector.h"
#include "app/viewer/ui/joint_panel.h"
#include "engine/crowd/crowd.h"
#include "engine/model/convex_hull.h"
#include "engine/rod/world/rod_set.h"

namespace jostle::app {
namespace {

constexpr std::size_t kMostListed = 24;

std::string describeShape(const Shape& shape) {
    const Vec3 size = 2.0 * shape.halfExtents;
    switch (shape.type) {
        case ShapeType::Plane: return "Plane";
        case ShapeType::Mesh: return "Mesh of " + counted(shape.mesh().triangleCount, "triangle", "triangles");
        case ShapeType::HeightField:
            return fmt::format("Height field of {} × {} points", shape.heightField().columns, shape.heightField().rows);
        case ShapeType::Compound:
            if (shape.compound().partCount == 1) return describeShape(shape.compound().parts[0].shape);
            return "Compound of " + counted(shape.compound().partCount, "part", "parts");
        case ShapeType::Hull:
            return fmt::format("Hull of {} vertices and {} faces", shape.hull().vertexCount, shape.hull().faceCount);
        case ShapeType::Cylinder: return fmt::format("Cylinder, radius {:.3g} m, length {:.3g} m", size.x / 2, size.z);
        case ShapeType::Box: return fmt::format("Box, {:.3g} × {:.3g} × {:.3g} m", size.x, size.y, size.z);
        case ShapeType::Capsule: return fmt::format("Capsule, radius {:.3g} m, length {:.3g} m", shape.radius, size.z);
        case ShapeType::Sphere: return fmt::format("Sphere, radius {:.3g} m", shape.radius);
    }
    return {};
}

std::string describeMass(const Body& body) {
    if (body.moves()) return quantity(body.mass, "kg", true);
    return body.kinematic ? "kinematic" : "static";
}

/// Names the links of a robot's file that share the body; empty unless there are several.
std::string describeLinks(const Model& model, BodyIndex body) {
    constexpr std::size_t kMostNamed = 6;
    const int robot = robotOf(model, body);
    if (robot < 0) return {};
    std::vector<std::string> names;
    for (const LinkFrame& link : model.robots[robot]->frames) {
        if (link.body == body) names.push_back(link.name);
    }
    if (names.size() < 2) return {};
    const std::string more = names.size() > kMostNamed ? fmt::format(" and {} more", names.size() - kMostNamed) : "";
    names.resize(std::min(names.size(), kMostNamed));
    return fmt::format("\nOne body for {}{}", fmt::join(names, ", "), more);
}

/// It searches once for each snapshot, and not in every frame.
const BodyFindings& findingsOf(const Frame& frame, WorldRef world, BodyIndex body) {
    BodyFindings& found = frame.ui.findings[&world - frame.snapshot.worlds.data()];
    if (found.serial == world.serial && found.body == body) return found;
    found = {world.serial, body, sampleOf(world, body)};
    for (const ContactRecord& contact : world.contacts) {
        if ((contact.a == body || contact.b == body) && contact.state != ContactState::Open)
            found.loaded.emplace_back(keyOf(contact), contact.state);
    }
    return found;
}

void drawFigures(const Frame& frame, BodyIndex index) {
    const Body& body = frame.world().model->bodies[index];
    const Table table(frame.snapshot);
    const auto figure = [&](std::string_view label, std::string_view unit, BodyFigure which) {
        table.number(label, unit, [&](WorldRef w) { return figureOf(findingsOf(frame, w, index).sample, which); });
    };
    nameBranches(frame);
    if (!body.isStatic()) {
        figure("Speed", "m/s", BodyFigure::Speed);
        tooltip("Of its centre of mass.");
        figure("Spin", "rad/s", BodyFigure::Spin);
    }
    if (body.moves()) {
        table.number("Weight", "N", [&](WorldRef w) { return w.model->bodies[index].mass * norm(w.model->gravity); });
    }
    figure("Net contact force", "N", BodyFigure::ContactForce);
    figure("Normal load", "N", BodyFigure::Load);
    tooltip("The sum of its contacts' normal forces. Those of a pinch add up here, and cancel in the net force.");
    figure("Deepest overlap", "m", BodyFigure::Overlap);
    figure("Fastest slip", "m/s", BodyFigure::Slip);
    if (!body.moves()) return;
    table.row("Island", [&](WorldRef w) { return islandText(w, index); });
}

/// The body's points that bear load in any branch. Where there are too many, those that slip are kept first.
std::vector<ContactKey> loadedPoints(const Frame& frame, BodyIndex body, std::size_t& leftOut) {
    std::map<ContactKey, ContactState> worst;
    for (WorldRef world : frame.snapshot.worlds) {
        for (const auto& [key, state] : findingsOf(frame, world, body).loaded) worst[key] = std::max(worst[key], state);
    }
    std::vector<ContactKey> keys;
    for (const ContactState state : {ContactState::Unconverged, ContactState::Slip, ContactState::Stick}) {
        for (const auto& [key, found] : worst) {
            if (found == state && keys.size() < kMostListed) keys.push_back(key);
        }
    }
    leftOut = worst.size() - keys.size();
    std::ranges::sort(keys);
    return keys;
}

void anchorRow(const Frame& frame, std::string name) {
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    frame.anchors[std::move(name)] = {corner.x, corner.y, size.x, size.y};
}

void listContacts(const Frame& frame, BodyIndex body) {
    std::size_t leftOut = 0;
    const std::vector<ContactKey> keys = loadedPoints(frame, body, leftOut);
    if (!keys.empty()) heading("Loaded contacts");
    bool starred = false;
    for (int i = 0; i < std::ssize(keys); ++i) {
        const ContactKey& key = keys[i];
        const auto force = [&](WorldRef world) -> Table::Cell {
            const ContactRecord* contact = contactAt(world.contacts, key);
            if (contact == nullptr) return {"–"};
            std::string text = quantity(norm(contact->force), "N");
            if (contact->state == ContactState::Slip) text = "slips " + text;
            if (contact->state == ContactState::Unconverged) {
                text = "slips* " + text;
                starred = true;
            }
            return {text, stateColor(contact->state)};
        };
        const std::string& other = frame.world().model->info[key.a == body ? key.b : key.a].name;
        ImGui::PushID(i);
        if (Table(frame.snapshot).colored(fmt::format("{} · {}", other, key.point), force, true)) frame.ui.select(key);
        anchorRow(frame, fmt::format("contact {}", i));
        ImGui::PopID();
    }
    if (starred) paragraph("* Not converged: the solver's error.", kSmall, kFaintText);
    if (leftOut > 0) paragraph(fmt::format("and {} more", count(leftOut)), kSmall, kFaintText);
}

void listJoints(const Frame& frame, BodyIndex body) {
    const Model& model = *frame.world().model;
    std::size_t listed = 0;
    for (int i = 0; i < std::ssize(model.joints) && listed < kMostListed; ++i) {
        if (model.joints[i].removed) continue;
        if (const auto [a, b] = shownEnds(model, model.joints[i]); a != body && b != body) continue;
        if (listed++ == 0) heading("Joints");
        ImGui::PushID(-1 - i);
        const auto force = [&](WorldRef world) { return quantity(norm(world.joints[i].force), "N"); };
        if (Table(frame.snapshot).row(jointName(model, i), force, true)) frame.ui.showJoint(i);
        anchorRow(frame, fmt::format("joint {}", i));
        ImGui::PopID();
    }
}

void drawOrigin(const Frame& frame, BodyIndex index) {
    const Model& model = *frame.world().model;
    const Body& body = model.bodies[index];
    const auto origin = [&](WorldRef w) { return body.originPose(w.poses[index]).position; };
    const Table table(frame.snapshot);
    heading("Origin");
    table.position("Position", origin);
    if (body.isStatic()) return;
    const Vec3 start = body.originPose(model.info[index].initialPose).position;
    table.vector("Velocity", "m/s",
                 [&](WorldRef w) { return body.originVelocity(w.poses[index], w.velocities[index]).linear; });
    table.number("Moved", "m", [&](WorldRef w) { return norm(origin(w) - start); });
}

/// The centre of mass and the inertia tensor about it, both in the body frame.
void drawMassProperties(const Body& body) {
    heading("Mass, in the body frame");
    drawTriple("Centre [m]", kDimText, toBody(body.frame, {}), 1e-9 * boundingRadius(body.shape));
    const Mat3 axes = toMatrix(body.frame.orientation);
    for (int k = 0; k < 3; ++k) {
        drawTriple(k == 0 ? "Inertia [kg·m²]" : "", kDimText,
                   axes.transposedTimes(scaled(body.inertia, axes.column[k])), 1e-9 * norm(body.inertia));
    }
}

std::string describeKind(const Model& model, BodyIndex index) {
    const Body& body = model.bodies[index];
    if (model.info[index].rod < 0) {
        return (body.filter.groups == 0 ? "No collision shape" : describeShape(body.shape)) + ", " + describeMass(body);
    }
    const rod::Filament& rod = model.rods->all[model.info[index].rod].filament;
    return fmt::format("Rod of {} and {}, in {} {}. Its place and speed are its tip's.", quantity(rod.length, "m"),
                       quantity(1000 * rod.mass(), "g"), rod.elements, rod.isClothoid() ? "clothoids" : "helices");
}

}  // namespace

void inspectBody(const Frame& frame, BodyIndex index) {
    const Model& model = *frame.world().model;
    const Body& body = model.bodies[index];
    const Material& material = model.materials[body.material];
    const std::string bounce = material.preset.empty() || material.statesRestitution()
                                   ? fmt::format("restitution {:.3g}", material.restitution)
                                   : "bounces as " + material.preset;
    drawInspectorTitle(frame, model.info[index].name);
    paragraph(fmt::format("{}\n{}: friction {:.3g}, {}{}", describeKind(model, index), capitalized(material.name),
                          material.friction, bounce, describeLinks(model, index)),
              kSmall, kDimText);
    reserve(0, px(3));
    drawFigures(frame, index);
    if (const int person = model.crowd ? model.crowd->personOf(index) : -1; person >= 0)
        drawPersonFigures(frame, person);

    using enum BodyFigure;
    const std::array charts{
        HistoryChart{"Force", "N", 1e-6, {ContactForce, "Net contact force"}, {{Load, "Normal load"}}},
        HistoryChart{"Speed", "m/s", 1e-6, {Speed, "Speed"}}, HistoryChart{"Slip", "m/s", 1e-6, {Slip, "Fastest slip"}},
        HistoryChart{"Overlap", "m", 1e-7, {Overlap, "Deepest overlap"}},
        HistoryChart{"Residual", "m/s", 1e-9, {Residual, "Its island's residual"}, {}, true}};
    drawHistory(frame, index, charts);
    listContacts(frame, index);
    listJoints(frame, index);
    if (body.moves()) {
        heading("Solve of its island");
        drawConvergence(frame, [&](WorldRef world) { return world.solve.islandAt(index); });
    }
    drawOrigin(frame, index);
    if (body.moves()) drawMassProperties(body);
}

}  // namespace jostle::app
