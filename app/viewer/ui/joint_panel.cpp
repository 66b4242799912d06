#include "app/viewer/ui/joint_panel.h"

#include <fmt/format.h>

#include "app/viewer/ui/format.h"
#include "app/viewer/ui/inspector.h"
#include "app/viewer/ui/setting.h"
#include "engine/model/joint_reading.h"
#include "engine/model/motor_effort.h"

namespace jostle::app {
namespace {

std::string_view typeName(const Joint& joint) {
    switch (joint.type) {
        case JointType::Ball: return "ball joint";
        case JointType::Hinge: return "hinge";
        case JointType::Slider: return "slider";
        case JointType::Fixed: return "fixed joint";
        case JointType::Distance: return "distance joint";
        case JointType::SphereOnSphere: break;
    }
    return "sphere on sphere";
}

std::string describe(const Model& model, int index) {
    const Joint& joint = model.joints[index];
    const auto [a, b] = shownEnds(model, joint);
    const std::string ends = fmt::format("{} → {}", endName(model, a), endName(model, b));
    return model.jointNames[index].empty() ? ends : fmt::format("{}: {}", capitalized(typeName(joint)), ends);
}

void drawJointList(const Frame& frame, const Model& model) {
    ImGui::SetNextWindowSizeConstraints({px(240), 0}, {px(520), px(420)});
    if (!ImGui::BeginPopup("joints")) return;
    for (int i = 0; i < std::ssize(model.joints); ++i) {
        if (model.joints[i].removed) continue;
        ImGui::PushID(i);
        const std::string title = jointName(model, i), detail = describe(model, i);
        const float titleWidth = std::max(textWidth(title, kBody) + px(12), px(110));
        Rect row = reserve(std::max(titleWidth + textWidth(detail, kSmall) + px(12), ImGui::GetContentRegionAvail().x),
                           px(20));
        if (i == frame.ui.joint && ImGui::IsWindowAppearing()) ImGui::SetScrollHereY();
        if (clickable("joint", frame.anchor(fmt::format("joint {}", i), row))) {
            frame.ui.joint = i;
            ImGui::CloseCurrentPopup();
        }
        if (i == frame.ui.joint || ImGui::IsItemHovered()) drawBox(row, kHovered, px(4));
        row.cutLeft(px(6));
        drawText(row.cutLeft(titleWidth), title, kBody, kText);
        drawText(row, detail, kSmall, kDimText);
        ImGui::PopID();
    }
    ImGui::EndPopup();
}

/// The joint's name. With others to choose from, it opens their list, and has arrows that go through them.
void drawChooser(const Frame& frame, const Model& model) {
    const int joints = static_cast<int>(model.joints.size());
    Rect row = reserve(0, px(30));
    row.cutTop(px(6));
    const std::string title = jointName(model, frame.ui.joint);
    if (joints > 1) {
        drawStepper(frame, row, "joint", frame.ui.joint, joints);
        row.width = std::min(row.width, textWidth(title, kTitle) + row.height);
        if (clickable("choose joint", frame.anchor("choose joint", row))) ImGui::OpenPopup("joints");
        tooltip(title, "Choose another joint. You can also click one in the view.");
        drawIcon(Icon::Chevron, row.cutRight(row.height), ImGui::IsItemHovered() ? kText : kFaintText);
        drawJointList(frame, model);
    }
    drawName(row, title, kTitle, kText);
    const bool removed = model.joints[frame.ui.joint].removed;
    if (removed) {
        paragraph("Deleted with one of its bodies.", kSmall, kDimText);
        return;
    }
    const Joint& joint = model.joints[frame.ui.joint];
    const auto [a, b] = shownEnds(model, joint);
    const std::string kind =
        capitalized(typeName(joint)) + (a == kWorld || b == kWorld ? " from the world to" : " between");
    Rect ends = reserve(0, px(20));
    drawText(ends.cutLeft(textWidth(kind, kSmall) + px(6)), kind, kSmall, kDimText);
    drawBodyLinks(frame, ends, a, b);
}

void drawReadings(const Frame& frame, int index) {
    const Joint& joint = frame.world().model->joints[index];
    const JointUnits units = unitsOf(joint.type);
    const auto read = [&](WorldRef w) {
        return readJoint(w.model->joints[index], w.joints[index], w.poses, w.velocities);
    };
    const Table table(frame.snapshot);
    table.header();
    if (joint.type == JointType::Ball) {
        table.vector("Turn about", units.position, [&](WorldRef w) { return read(w).position; });
        table.number("Speed", units.speed, [&](WorldRef w) { return norm(read(w).speed); });
    } else if (joint.type != JointType::Fixed) {
        table.number("Position", units.position, [&](WorldRef w) { return read(w).position.x; });
        table.number("Speed", units.speed, [&](WorldRef w) { return read(w).speed.x; });
    }
    table.number("Force", "N", [&](WorldRef w) { return norm(w.joints[index].force); });
    if (joint.type != JointType::Distance) {
        table.number("Torque", "N·m", [&](WorldRef w) { return norm(w.joints[index].torque); });
    }
    table.number("Linear error", "m", [&](WorldRef w) { return read(w).linearError; });
    if (joint.type != JointType::Distance) {
        table.number("Angular error", "rad", [&](WorldRef w) { return read(w).angularError; });
    }
    if (joint.type == JointType::Fixed) return;

    // These show with the motor off too, or the controls below would move from under the pointer.
    const auto effort = [&](WorldRef w) {
        return w.model->joints[index].drive.motor.mode != MotorMode::Off ? motorEffort(w.joints[index]) : HUGE_VAL;
    };
    table.number("Motor effort", units.effort, effort);
    table.share("Of its limit",
                [&](WorldRef w) { return std::abs(effortShare(w.model->joints[index], w.joints[index])); });
}

void drawJointHistory(const Frame& frame, int index, JointType type) {
    using enum JointFigure;
    const JointUnits units = unitsOf(type);
    const bool turns = type != JointType::Distance && type != JointType::SphereOnSphere;
    std::vector charts{HistoryChart{"Force", "N", 1e-6, {Force, "Force"}}};
    if (turns) charts.push_back({"Torque", "N·m", 1e-6, {Torque, "Torque"}});
    charts.push_back({"Error", "m", 1e-9, {LinearError, "Linear error"}});
    if (turns) charts.push_back({"Skew", "rad", 1e-9, {AngularError, "Angular error"}});
    if (type != JointType::Fixed && type != JointType::SphereOnSphere) {
        charts.push_back({"Motor", units.effort, 1e-6, {MotorEffort, "Motor effort"}, {{EffortLimit, "Its limit"}}});
    }
    drawHistory(frame, JointKey{index}, charts);
}

}  // namespace

std::string jointName(const Model& model, int joint) {
    const std::string& given = model.jointNames[joint];
    if (!given.empty()) return given;
    const std::string type = capitalized(typeName(model.joints[joint]));
    return model.joints.size() > 1 ? fmt::format("{} {}", type, joint + 1) : type;
}

std::string endName(const Model& model, BodyIndex body) { return body == kWorld ? "world" : model.info[body].name; }

int mostTellingJoint(const Model& model) {
    const auto interest = [](const Joint& joint) {
        return std::array{!joint.removed, joint.type == JointType::SphereOnSphere,
                          joint.drive.motor.mode != MotorMode::Off, joint.drive.any()};
    };
    return static_cast<int>(std::ranges::max_element(model.joints, {}, interest) - model.joints.begin());
}

JointUnits unitsOf(JointType type) {
    if (type == JointType::Slider || type == JointType::Distance) return {"m", "m/s", "N", "N/m", "N·s/m"};
    return {"rad", "rad/s", "N·m", "N·m/rad", "N·m·s/rad"};
}

void drawJointPanel(const Frame& frame) {
    const Model& model = *frame.world().model;
    if (frame.ui.joint < 0 || frame.ui.joint >= std::ssize(model.joints)) frame.ui.joint = 0;
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, ImGui::GetWindowHeight() < px(550) ? 1 : px(2));
    drawChooser(frame, model);
    const int index = frame.ui.joint;
    const JointType type = model.joints[index].type;
    const bool removed = model.joints[index].removed;
    if (!removed && type == JointType::SphereOnSphere) {
        reserve(0, px(2));
        drawSphereControls(frame, index);
        drawSphereReadings(frame, index);
    } else if (!removed) {
        drawReadings(frame, index);
        if (type != JointType::Fixed) drawDriveControls(frame, index);
    }
    drawJointHistory(frame, index, type);
    if (const Joint& joint = model.joints[index]; !removed) {
        heading("Solve of its island");
        drawConvergence(frame, [&](WorldRef world) { return world.solve.islandAt(joint.a, joint.b); });
    }
    ImGui::PopStyleVar();
}

}  // namespace jostle::app
