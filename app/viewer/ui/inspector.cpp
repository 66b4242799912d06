#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/viewer/ui/crowd_panel.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/joint_panel.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/table.h"
#include "engine/crowd/crowd.h"
#include "engine/model/convex_hull.h"

namespace jostle::app {
namespace {

using ContactRef = const ContactRecord&;

constexpr double kSlipSpeed = 1e-3;  ///< A contact that slides faster than this is said to slip [m/s].
constexpr std::size_t kMostListed = 24;

void drawTitle(const Frame& frame, std::string_view title, std::string_view subtitle) {
    Rect row = reserve(0, px(34));
    row.cutTop(px(10));
    if (!std::holds_alternative<std::monostate>(frame.ui.selection)) {
        if (iconButton("deselect", row.cutRight(row.height), Icon::Close, 0)) frame.ui.select({});
        tooltip("Deselect", "Esc");
    }
    clickable("title", row);
    if (textWidth(title, kTitle) > row.width) tooltip(title);
    drawName(row, title, kTitle, kText);
    paragraph(subtitle, kSmall, kDimText);
}

void drawRun(const Frame& frame) {
    drawTitle(frame, "This run", "Click a body or a contact to see its numbers.");
    const Table table(frame.snapshot);
    table.header();
    table.number("Penetration", "m", [](WorldRef w) { return w.run.penetrationMean; });
    table.number("Deepest", "m", [](WorldRef w) { return w.run.penetrationMax; });
    table.number("Violation", "%", [](WorldRef w) { return 100 * w.run.violation; });
    table.number("Energy drift", "%/s", [](WorldRef w) { return 100 * w.run.energyDrift; });
    table.number("Jitter", "m/s", [](WorldRef w) { return shownJitter(w.run.jitter); });
    table.number("Joint error", "m", [](WorldRef w) { return w.run.jointErrorMax; });
    if (!frame.snapshot.scene->model->joints.empty()) {
        table.number("Joint angle error", "rad", [](WorldRef w) { return w.run.jointAngleErrorMax; });
    }
    if (frame.snapshot.worlds.back().run.torqueCompliance) {
        table.row("Torque compliance",
                  [](WorldRef w) { return quantity(100 * w.run.torqueCompliance.value_or(HUGE_VAL), "%", true, 4); });
    }
    heading("Step time");
    table.number("Mean", "s", [](WorldRef w) { return w.stepTimes.mean / 1000; });
    table.number("Median", "s", [](WorldRef w) { return w.stepTimes.median / 1000; });
    table.number("99th percentile", "s", [](WorldRef w) { return w.stepTimes.p99 / 1000; });
    heading("Last step");
    using Counter = std::pair<std::string_view, int SolveReport::*>;
    for (const Counter& counter :
         {Counter{"Contacts", &SolveReport::contacts}, Counter{"Islands", &SolveReport::islands},
          Counter{"Clusters", &SolveReport::clusters}, Counter{"Sweeps", &SolveReport::sweeps},
          Counter{"Substeps", &SolveReport::substeps}, Counter{"Newton steps", &SolveReport::newtonSteps},
          Counter{"Over budget", &SolveReport::starvedIslands}}) {
        table.row(counter.first, [&](WorldRef w) { return count(w.report.solve.*counter.second); });
    }
    table.number("Residual", "m/s", [](WorldRef w) { return w.report.solve.residual; });
}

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

/// Rows for one contact. A solver that has no such contact shows a dash.
class ContactTable {
public:
    ContactTable(const Snapshot& snapshot, const ContactKey& key) : table_(snapshot), key_(key) {}

    bool row(std::string_view label, const std::function<std::string(WorldRef, ContactRef)>& cell,
             bool link = false) const {
        const auto cellOrDash = [&](WorldRef world) {
            const ContactRecord* contact = findContact(world.contacts, key_);
            return contact == nullptr ? "–" : cell(world, *contact);
        };
        return table_.row(label, cellOrDash, link);
    }

    void number(std::string_view label, std::string_view unit, const std::function<double(ContactRef)>& read) const {
        row(label, [&](WorldRef, ContactRef contact) { return quantity(read(contact), unit); });
    }

private:
    Table table_;
    ContactKey key_;
};

bool touches(ContactRef contact, BodyIndex body) { return contact.a == body || contact.b == body; }

Vec3 contactForceOn(WorldRef world, BodyIndex body) {
    Vec3 sum;
    for (ContactRef contact : world.contacts) {
        if (touches(contact, body)) sum += contact.b == body ? contact.force : -contact.force;
    }
    return sum;
}

void listContacts(const Frame& frame, BodyIndex body) {
    std::vector<ContactKey> keys;
    for (WorldRef world : frame.snapshot.worlds) {
        for (ContactRef contact : world.contacts) {
            const bool wanted = keys.size() < kMostListed && touches(contact, body) && contact.force != Vec3{};
            if (wanted && std::ranges::find(keys, keyOf(contact)) == keys.end()) keys.push_back(keyOf(contact));
        }
    }
    std::ranges::sort(keys);
    if (!keys.empty()) heading("Loaded contacts");
    for (const ContactKey& key : keys) {
        const std::string& other = frame.snapshot.worlds.front().model->info[key.a == body ? key.b : key.a].name;
        ImGui::PushID(static_cast<int>(&key - keys.data()));
        const auto force = [](WorldRef, ContactRef contact) { return quantity(norm(contact.force), "N"); };
        if (ContactTable(frame.snapshot, key).row(fmt::format("{} · {}", other, key.point), force, true)) {
            frame.ui.select(key);
        }
        ImGui::PopID();
    }
}

void listJoints(const Frame& frame, BodyIndex body) {
    const Model& model = *frame.snapshot.worlds.front().model;
    std::size_t listed = 0;
    for (int i = 0; i < std::ssize(model.joints) && listed < kMostListed; ++i) {
        if (const auto [a, b] = shownEnds(model, model.joints[i]); a != body && b != body) continue;
        if (listed++ == 0) heading("Joints");
        ImGui::PushID(-1 - i);
        const auto force = [&](WorldRef world) { return quantity(norm(world.joints[i].force), "N"); };
        if (Table(frame.snapshot).row(jointName(model, i), force, true)) frame.ui.showJoint(i);
        ImGui::PopID();
    }
}

/// What no solver changes: the centre of mass and the inertia tensor about it, both in the body frame.
void drawMassProperties(const Body& body) {
    const auto row = [](std::string_view label, const Vec3& values, double negligible) {
        Rect box = reserve(0, px(17));
        for (int axis = 3; axis-- > 0;) {
            const double value = std::abs(values[axis]) > negligible ? values[axis] : 0;
            drawText(box.cutRight(px(62)), fmt::format("{:.3g}", value), kSmall, kText, 1);
        }
        drawText(box, label, {14, false}, kDimText);
    };
    heading("Mass, in the body frame");
    row("Centre [m]", toBody(body.frame, {}), 1e-9 * boundingRadius(body.shape));
    const Mat3 axes = toMatrix(body.frame.orientation);
    for (int k = 0; k < 3; ++k) {
        row(k == 0 ? "Inertia [kg·m²]" : "", axes.transposedTimes(scaled(body.inertia, axes.column[k])),
            1e-9 * norm(body.inertia));
    }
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

void drawBody(const Frame& frame, BodyIndex index) {
    const Model& model = *frame.snapshot.worlds.front().model;
    const Body& body = model.bodies[index];
    const Material& material = model.materials[body.material];
    drawTitle(
        frame, model.info[index].name,
        fmt::format("{}, {}\n{}: friction {:.3g}, restitution {:.3g}{}",
                    body.filter.groups == 0 ? "No collision shape" : describeShape(body.shape), describeMass(body),
                    capitalized(material.name), material.friction, material.restitution, describeLinks(model, index)));
    if (const int person = model.crowd ? model.crowd->personOf(index) : -1; person >= 0)
        drawPersonFigures(frame, person);
    const auto origin = [&](WorldRef w) { return body.originPose(w.poses[index]).position; };
    const auto velocity = [&](WorldRef w) { return body.originVelocity(w.poses[index], w.velocities[index]); };
    const Table table(frame.snapshot);
    table.header("ORIGIN");
    table.position("Position", origin);
    if (!body.isStatic()) {
        const Vec3 start = body.originPose(model.info[index].initialPose).position;
        table.vector("Velocity", "m/s", [&](WorldRef w) { return velocity(w).linear; });
        table.number("Moved", "m", [&](WorldRef w) { return norm(origin(w) - start); });
        table.number("Speed", "m/s", [&](WorldRef w) { return norm(velocity(w).linear); });
        table.number("Spin", "rad/s", [&](WorldRef w) { return norm(velocity(w).angular); });
    }
    if (body.moves()) table.number("Weight", "N", [&](WorldRef w) { return body.mass * norm(w.model->gravity); });
    table.number("Net contact force", "N", [&](WorldRef w) { return norm(contactForceOn(w, index)); });
    if (body.moves() && frame.settings.params.sleeping) {
        table.row("State", [&](WorldRef w) { return !w.asleep.empty() && w.asleep[index] ? "asleep" : "awake"; });
    }
    if (body.moves()) drawMassProperties(body);
    listJoints(frame, index);
    listContacts(frame, index);
}

double normalForce(ContactRef contact) { return dot(contact.force, contact.normal); }

double slipSpeed(WorldRef world, ContactRef contact) {
    const auto velocity = [&](BodyIndex body) {
        return pointVelocity(world.velocities[body], contact.position - world.before[body].position);
    };
    const Vec3 relative = velocity(contact.b) - velocity(contact.a);
    return norm(relative - dot(relative, contact.normal) * contact.normal);
}

std::string stateOf(WorldRef world, ContactRef contact) {
    if (normalForce(contact) <= 0) return "open";
    return slipSpeed(world, contact) > kSlipSpeed ? "slips" : "sticks";
}

std::string frictionUsed(WorldRef /*world*/, ContactRef contact) {
    const double limit = contact.friction * normalForce(contact);
    if (limit <= 0) return "–";
    return fmt::format("{:.0f} %", 100 * norm(contact.force - normalForce(contact) * contact.normal) / limit);
}

void drawContact(const Frame& frame, const ContactKey& key) {
    const Model& model = *frame.snapshot.worlds.front().model;
    const std::string &a = model.info[key.a].name, &b = model.info[key.b].name;
    drawTitle(frame, fmt::format("{} → {}", a, b),
              fmt::format("Contact point {}. The normal points to {}, and the forces are those on it.", key.point, b));
    Table(frame.snapshot).header();
    const ContactTable table(frame.snapshot, key);
    table.row("State", stateOf);
    table.number("Gap", "m", [](ContactRef c) { return c.gap; });
    table.number("Normal force", "N", normalForce);
    table.number("Along tangent 1", "N", [](ContactRef c) { return dot(c.force, c.tangent1); });
    table.number("Along tangent 2", "N", [](ContactRef c) { return dot(c.force, c.tangent2); });
    table.number("Friction", "", [](ContactRef c) { return c.friction; });
    table.row("Friction used", frictionUsed);
    table.row("Slip speed", [](WorldRef w, ContactRef c) { return quantity(slipSpeed(w, c), "m/s"); });
    table.row("Cluster", [](WorldRef, ContactRef c) { return fmt::to_string(c.cluster); });
    heading("In the world");
    for (int axis = 0; axis < 3; ++axis) {
        table.row(fmt::format("Position {}", "xyz"[axis]),
                  [&](WorldRef, ContactRef c) { return metres(c.position[axis]); });
    }
    for (int axis = 0; axis < 3; ++axis) {
        table.row(fmt::format("Normal {}", "xyz"[axis]), [&](WorldRef, ContactRef c) { return fixed(c.normal[axis]); });
    }
}

}  // namespace

void drawInspector(const Frame& frame) {
    const Selection selection = frame.ui.selection;  // A copy, as a click below may change it.
    std::visit(Overloaded{[&](std::monostate) { drawRun(frame); }, [&](BodyIndex body) { drawBody(frame, body); },
                          [&](const ContactKey& key) { drawContact(frame, key); }},
               selection);
}

}  // namespace jostle::app
