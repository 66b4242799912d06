#include <fmt/format.h>

#include "app/viewer/ui/editing.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/gizmo.h"
#include "app/viewer/ui/panels.h"
#include "app/viewer/ui/setting.h"
#include "app/viewer/ui/surface_settings.h"
#include "engine/learn/presets.h"
#include "engine/model/revision.h"
#include "render/scenery.h"

namespace jostle::app {
namespace {

// In design units.
constexpr float kButtonHeight = 24, kLabelWidth = 68, kGap = 4;

constexpr double kDegree = kPi / 180;
constexpr double kMassSpan = 100;  ///< The slider goes this many times up and down.
constexpr Range kAnyNumber{.open = true}, kSize{1e-6, 1e6};

/// In the order of Projectile.
constexpr std::array kShapes{Option{"Ball", ""}, Option{"Box", ""}, Option{"Capsule", ""}, Option{"Cylinder", ""}};

/// One of `count` equal parts of what is left of a row.
Rect cutShare(Rect& row, int count) {
    const Rect part = row.cutLeft(std::floor((row.width + px(kGap)) / static_cast<float>(count)) - px(kGap));
    row.cutLeft(std::min(row.width, px(kGap)));
    return part;
}

Rect labelledRow(std::string_view label, std::string_view help) {
    Rect row = reserve(0, px(kSettingHeight));
    const Rect box = row.cutLeft(px(kLabelWidth));
    clickable(label, box);
    tooltip(help);
    drawText(box, label, kBody, kDimText);
    return row;
}

/// `objection` disables it, and says why.
bool action(const Frame& frame, std::string_view label, const Rect& box, std::string_view help, std::string_view keys,
            const char* objection = nullptr) {
    const bool clicked = button(label, frame.anchor(fmt::format("edit {}", label), box), objection == nullptr);
    objection == nullptr ? tooltip(help, keys) : tooltip(capitalized(objection) + '.');
    return clicked;
}

/// A number that a click asks for. `axis` gives its mark a colour.
std::optional<double> numberField(const Frame& frame, const std::string& key, const Rect& box, int axis, double value,
                                  std::string_view text, const Range& range, std::string_view unit) {
    ImGui::PushID(key.c_str());
    std::optional<double> typed;
    if (ImGui::BeginPopup("number")) {
        typed = askForNumber(value, range, unit);
        ImGui::EndPopup();
    }
    if (clickable("field", frame.anchor(key, box)) || ImGui::IsItemClicked(ImGuiMouseButton_Right))
        ImGui::OpenPopup("number");
    drawBox(box, ImGui::IsItemHovered() ? kHovered : kControl, px(5));
    tooltip(capitalized(key), "Click to type a value");
    if (axis >= 0)
        drawBox({box.x + px(3), box.y + px(5), px(2), box.height - 2 * px(5)}, toColor(render::kAxisColors[axis]), 0);
    drawText({box.x + px(6), box.y, box.width - px(8), box.height}, text, kSmall, kText, 0.5F);
    ImGui::PopID();
    return typed;
}

/// Returns whether a part of it changed.
bool vectorFields(const Frame& frame, std::string_view key, Rect row, Vec3& vector, const Range& range,
                  std::string_view unit, std::string (*show)(double)) {
    bool changed = false;
    for (int axis = 0; axis < 3; ++axis) {
        const auto typed = numberField(frame, fmt::format("{} {}", key, "xyz"[axis]), cutShare(row, 3 - axis), axis,
                                       vector[axis], show(vector[axis]), range, unit);
        vector[axis] = typed.value_or(vector[axis]);
        changed = changed || typed;
    }
    return changed;
}

std::string lengthText(double length) { return quantity(length, "m", true); }
std::string angleText(double degrees) { return fmt::format("{:.1f}°", std::round(10 * degrees) / 10 + 0.0); }

/// Turns about the world's x, then y, then z [degrees].
Quat turnOf(const Vec3& angles) {
    const Vec3 a = kDegree * angles;
    return fromRotationVector({0, 0, a.z}) * fromRotationVector({0, a.y, 0}) * fromRotationVector({a.x, 0, 0});
}

Vec3 anglesOf(const Quat& turn) {
    const auto [x, y, z] = toMatrix(turn).column;
    const double level = std::hypot(x.x, x.y), pitch = std::atan2(-x.z, level);
    // With x straight up or down, the first and the last turn are about one axis.
    if (level < 1e-9) return Vec3{0, pitch, std::atan2(-y.x, y.y)} / kDegree;
    return Vec3{std::atan2(y.z, z.z), pitch, std::atan2(x.y, x.x)} / kDegree;
}

/// All that one drag of a slider sends is undone together.
void sendSlid(const Frame& frame, double value, Edit edit) {
    const std::optional<double> last = std::exchange(frame.ui.edit.dragged, value);
    if (last != value) frame.edit(std::move(edit), last ? EditRole::Continued : EditRole::New);
}

void drawHistory(const Frame& frame) {
    const UndoStack& stack = frame.world().undo;
    const std::string undo = stack.undoLabel(), redo = stack.redoLabel();
    reserve(0, px(2));
    Rect row = reserve(0, px(kButtonHeight));
    if (action(frame, "Undo", cutShare(row, 3), undo, "Ctrl+Z", undo.empty() ? "nothing to undo" : nullptr))
        frame.send(Undo{});
    if (action(frame, "Redo", cutShare(row, 2), redo, "Ctrl+Y", redo.empty() ? "nothing to redo" : nullptr))
        frame.send(Redo{});
    if (action(frame, "Save", row, "Save the scene as it starts, with your edits and settings", "Ctrl+S")) {
        frame.ui.exportAsked = Export::Scene;
    }
    if (frame.snapshot.unsavedEdits) drawIcon(Icon::Dot, row.cutRight(row.height), kWarning);
}

void drawAdding(const Frame& frame) {
    EditState& edit = frame.ui.edit;
    if (const SceneInfo& scene = *frame.snapshot.scene; std::exchange(edit.sizedFor, scene.source) != scene.source) {
        const double size = std::stod(fmt::format("{:.1g}", render::typicalSize(*scene.model)));
        edit.size = {size, size, size};
    }
    heading("Add a body");
    const Rect shapes = reserve(0, px(kSettingHeight));
    if (const auto chosen = drawChoices(frame, "shape", shapes, kShapes, static_cast<std::size_t>(edit.shape))) {
        edit.shape = static_cast<Projectile>(*chosen);
    }
    Rect row =
        labelledRow("Size", "A box's edges, or else a diameter and a length. A capsule's caps add to its length.");
    const auto field = [&](const char* key, int share, double& size) {
        const std::string text = fmt::format("{} {}", key, lengthText(size));
        size = numberField(frame, key, cutShare(row, share), -1, size, text, kSize, "m").value_or(size);
    };
    if (edit.shape == Projectile::Box) vectorFields(frame, "size", row, edit.size, kSize, "m", lengthText);
    if (edit.shape != Projectile::Box) field("width", edit.shape == Projectile::Ball ? 1 : 2, edit.size.x);
    if (edit.shape == Projectile::Capsule || edit.shape == Projectile::Cylinder) field("length", 1, edit.size.z);

    row = labelledRow("Static", "A static body never moves.");
    if (toggle("static", frame.anchor("edit static", cutShare(row, 3)), edit.isStatic, kDimText))
        edit.isStatic = !edit.isStatic;
    if (action(frame, "Add", row, "Put it on what lies in the middle of the view", "")) addBody(frame);
}

void drawPlace(const Frame& frame, BodyIndex body) {
    const WorldSnapshot& world = frame.world();
    Pose pose = world.model->bodies[body].originPose(world.poses[body]);
    Vec3 angles = anglesOf(pose.orientation);
    const Rect position = labelledRow("Position", "Of the body frame's origin, in metres.");
    const bool moved = vectorFields(frame, "position", position, pose.position, kAnyNumber, "m", metres);
    const Rect rotation = labelledRow("Rotation", "About the world's x, then y, then z.");
    const bool turned = vectorFields(frame, "rotation", rotation, angles, kAnyNumber, "degrees", angleText);
    if (turned) pose.orientation = turnOf(angles);
    if (moved || turned) moveBody(frame, body, pose, EditRole::New);

    Rect row = labelledRow("Snap", "The handles move and turn the body in whole steps. Zoom in for finer ones.");
    if (toggle("snap", frame.anchor("edit snap", cutShare(row, 3)), frame.ui.snapping, kDimText))
        frame.ui.snapping = !frame.ui.snapping;
    if (const auto& view = frame.ui.camera) {
        drawText(row, fmt::format("Steps of {} and 15°", lengthText(snapStep(norm(view->eye - view->target)))), kSmall,
                 frame.ui.snapping ? kDimText : kFaintText);
    }
}

void drawMass(const Frame& frame, BodyIndex body) {
    EditState& edit = frame.ui.edit;
    const double mass = frame.world().model->bodies[body].mass;
    if (std::exchange(edit.weighed, body) != body) edit.firstMass = mass;
    const Model& loaded = *frame.snapshot.scene->model;
    const bool known = body < std::ssize(loaded.bodies) && loaded.bodies[body].moves();
    const double first = known ? loaded.bodies[body].mass : edit.firstMass > 0 ? edit.firstMass : mass;
    const Setting setting{"edit mass",
                          "Mass",
                          "kg",
                          "The inertia scales with it.",
                          Range{first / kMassSpan, first * kMassSpan, true, false, true},
                          "Right-click to type a value"};
    if (const auto value = drawSetting(frame, setting, mass, first)) sendSlid(frame, *value, SetMass{body, *value});
}

void drawMaterialMenu(const Frame& frame, BodyIndex body) {
    const Model& model = *frame.world().model;
    const int own = model.bodies[body].material;
    const auto item = [&](std::string_view label, bool chosen) {
        const Rect box = frame.anchor(fmt::format("material {}", label), reserve(px(220), px(kSettingHeight)));
        const bool clicked = choice(elided(label, kStrong, box.width), box, chosen);
        if (clicked) ImGui::CloseCurrentPopup();
        return clicked && !chosen;
    };
    for (int i = 0; i < std::ssize(model.materials); ++i) {
        ImGui::PushID(i);
        if (item(model.materials[i].name, i == own))
            frame.edit(SetBodyMaterial{body, model.materials[i]}, EditRole::New);
        ImGui::PopID();
    }
    const auto taken = [&](const std::string& name) {
        return std::ranges::count(model.materials, name, &Material::name) > 0;
    };
    if (model.trained) {
        drawBox(reserve(px(220), 1), kRule, 0);
        for (const Preset& preset : model.trained->restitution.presets) {
            const bool listed = std::ranges::count(model.materials, preset.name, &Material::preset) > 0;
            if (listed || !item("Preset: " + preset.name, false)) continue;
            Material material = materialOf(preset);
            material.name = freeName(material.name, taken);
            frame.edit(SetBodyMaterial{body, material}, EditRole::New);
        }
    }
    drawBox(reserve(px(220), 1), kRule, 0);
    if (!item("A copy for this body alone", false)) return;
    Material copy = model.materials[own];
    copy.name = freeName(model.info[body].name, taken);
    frame.edit(SetBodyMaterial{body, copy}, EditRole::New);
}

void drawMaterial(const Frame& frame, BodyIndex body) {
    const Model& model = *frame.world().model;
    const int index = model.bodies[body].material;
    const Material& material = model.materials[index];
    const std::size_t users = frame.census(frame.world()).shown[index];

    Rect row = labelledRow("Material", "Its friction and restitution are those of every body that has it.");
    if (clickable("material", frame.anchor("edit material", row))) ImGui::OpenPopup("materials");
    const ImVec2 corner{row.right(), row.bottom() + px(2)};
    drawBox(row, ImGui::IsItemHovered() ? kHovered : kControl, px(5));
    drawIcon(Icon::Chevron, row.cutRight(row.height), kDimText);
    row.cutLeft(px(8));
    const std::string shared = counted(users, "body", "bodies");
    drawText(row.cutRight(textWidth(shared, kSmall) + px(6)), shared, kSmall, kFaintText, 1);
    drawName(row, material.name, {14, false}, kText);
    ImGui::SetNextWindowPos(corner, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y - corner.y - px(8)});
    if (ImGui::BeginPopup("materials")) {
        drawMaterialMenu(frame, body);
        ImGui::EndPopup();
    }

    if (const auto change = drawSurface(frame, index, material, "edit friction", "edit restitution")) {
        sendSlid(frame, change->value, change->edit);
    }
}

void drawSelected(const Frame& frame, BodyIndex body) {
    const Model& model = *frame.world().model;
    const float width = ImGui::GetContentRegionAvail().x - px(100);
    const std::string name = elided(model.info[body].name, kStrong, width);
    drawText(heading("Selected", kDimText, textWidth(name, kStrong) + px(8)), name, kStrong, kText, 1);
    if (const char* objection = objectionToMoving(model, body)) {
        paragraph(capitalized(objection) + '.', kSmall, kDimText);
    } else {
        drawPlace(frame, body);
    }
    if (model.bodies[body].moves()) drawMass(frame, body);
    drawMaterial(frame, body);

    reserve(0, px(2));
    Rect row = reserve(0, px(kButtonHeight));
    if (action(frame, "Duplicate", cutShare(row, 2), "Put a copy on top of it", "Ctrl+D",
               objectionToCopying(model, body))) {
        duplicateBody(frame, body);
    }
    if (action(frame, "Delete", row, "Delete it, with its joints", "Del", objectionToRemoving(model, body))) {
        frame.edit(RemoveBody{body}, EditRole::New);
    }
    if (model.info[body].thrown) paragraph("It was thrown in, and is not saved with the scene.", kSmall, kFaintText);
}

}  // namespace

void drawEditPanel(const Frame& frame) {
    followEdits(frame);
    drawHistory(frame);
    drawAdding(frame);
    if (const auto body = bodyToEdit(frame)) {
        drawSelected(frame, *body);
    } else {
        heading("Selected");
        paragraph("Click a body in the view to move it, turn it, or change what it is made of.", kBody, kDimText);
        paragraph("An edit acts at once, and on the scene's start too.", kSmall, kFaintText);
    }
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) frame.ui.edit.dragged.reset();
}

}  // namespace jostle::app
