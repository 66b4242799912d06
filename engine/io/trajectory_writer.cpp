#include "engine/io/trajectory_writer.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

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

/// Quoted as RFC 4180 has it, where that is needed.
void appendName(std::string& out, const std::string& name) {
    out += ',';
    if (name.find_first_of(",\"\r\n") == std::string::npos) {
        out += name;
        return;
    }
    out += '"';
    for (const char c : name) out.append(c == '"' ? 2 : 1, c);
    out += '"';
}

}  // namespace

TrajectoryWriter::TrajectoryWriter(std::string path)
    : path_(std::move(path)),
      file_(path_, std::ios::binary),
      rows_("step,time,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n") {
    flush();
}

void TrajectoryWriter::write(const Model& model, std::int64_t step, double time, std::span<const Pose> poses,
                             std::span<const Twist> velocities) {
    std::string start = std::to_string(step);
    appendNumber(start, time);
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
    flush();
}

void TrajectoryWriter::flush() {
    if (!file_.write(rows_.data(), std::ssize(rows_)).flush()) {
        throw OutputError(
            fmt::format("{}: cannot write the trajectory: {}.", path_, std::generic_category().message(errno)));
    }
    rows_.clear();
}

}  // namespace jostle
