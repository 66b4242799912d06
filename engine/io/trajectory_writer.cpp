#include "engine/io/trajectory_writer.h"

#include <array>
#include <charconv>
#include <utility>

#include "engine/io/csv_cell.h"

namespace jostle {
namespace {

void appendNumber(std::string& out, double value) {
    std::array<char, 32> digits{};
    out += ',';
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

void appendVector(std::string& out, const Vec3& vector) {
    for (int i = 0; i < 3; ++i) appendNumber(out, vector[i]);
}

/// Quoted only where that is needed.
void appendName(std::string& out, const std::string& name) {
    const std::string cell = textCell(name);
    const bool plain = cell.size() == name.size() + 2 && name.find_first_of(",;\t\r\n") == std::string::npos;
    out += ',';
    out += plain ? name : cell;
}

}  // namespace

TrajectoryWriter::TrajectoryWriter(std::string path) : file_(std::move(path)) {
    file_.write("step,time,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n");
}

void TrajectoryWriter::write(const Model& model, std::int64_t step, double time, std::span<const Pose> poses,
                             std::span<const Twist> velocities) {
    std::string start = std::to_string(step);
    appendNumber(start, time);
    rows_.clear();
    for (std::size_t i = 0; i < model.bodies.size(); ++i) {
        const Body& body = model.bodies[i];
        if (body.isStatic() || model.info[i].carrier) continue;
        const Pose pose = body.originPose(poses[i]);
        const Twist velocity = body.originVelocity(poses[i], velocities[i]);
        rows_ += start;
        appendName(rows_, model.info[i].name);
        appendVector(rows_, pose.position);
        appendNumber(rows_, pose.orientation.w);
        appendVector(rows_, pose.orientation.v);
        appendVector(rows_, velocity.linear);
        appendVector(rows_, velocity.angular);
        rows_ += '\n';
    }
    file_.write(rows_);
    if (!std::exchange(started_, true)) file_.keep();
}

}  // namespace jostle
