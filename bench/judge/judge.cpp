// judge SCENE.json TRAJECTORY.csv: scores a trajectory without trusting the engine's contacts.
//
// SI units. A body's depth in a frame is its deepest overlap (shortest separating translation)
// with any body it is not jointed to, or 0. Means run over all non-static bodies and over the
// frames after step 0. "tail" is the last quarter of the trajectory's time span.
//   pen_mean, pen_max, pen_tail_mean, pen_tail_max   depth
//   clearance_tail     mean gap to the nearest body, capped at 1 cm: exposes hovering
//   drift_max          largest distance of a body from its place in the scene, at any time
//   drift_last         the same in the last frame
//   speed_tail_rms     from positions in consecutive frames
//   velocity_tail_rms  from the velocity columns
//   energy_first, energy_last   kinetic (from the velocity columns) plus -m g.x
//   energy_max_gain    largest rise from any frame to any later one
//   joint_gap_max      ball, hinge and distance joints
//   escaped            bodies whose centre ends inside a static body, or that start within the
//                      xy bounds of the static non-plane bodies and end outside
//   non_finite         bodies ever NaN, infinite or beyond 1e6; left out of the other figures
//   complete           whether the trajectory reaches the scene's duration
// A score counts only if complete is true and escaped and non_finite are 0. Frames must come every
// N steps (the last may come sooner), at time step * dt.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include "bench/judge/geometry.h"

namespace {

using namespace judge;
using nlohmann::json;

Vec toVec(const json& j) { return {j.at(0), j.at(1), j.at(2)}; }

Body readBody(const json& j) {
    Body b;
    b.fixed = j.value("static", false);
    b.mass = j.value("mass", 1.0);
    b.start = b.p = toVec(j.value("position", json{0, 0, 0}));
    const auto q = j.value("orientation", std::array<double, 4>{1, 0, 0, 0});
    b.orient(q[0], {q[1], q[2], q[3]});
    const json& shape = j.at("shape");
    const std::string type = shape.at("type");
    if (type == "box") {
        b.kind = Box;
        const Vec h = b.half = 0.5 * toVec(shape.at("size"));
        b.inertia = b.mass / 3 * Vec{h.y * h.y + h.z * h.z, h.x * h.x + h.z * h.z, h.x * h.x + h.y * h.y};
    } else if (type == "sphere" || type == "capsule") {
        b.kind = Round;
        const double r = b.radius = shape.at("radius"), l = type == "sphere" ? 0 : shape.at("length").get<double>();
        b.half.z = l / 2;
        const double tube = b.mass * l / (l + 4 * r / 3), caps = b.mass - tube;
        const double side = tube * (l * l / 12 + r * r / 4) + caps * (0.4 * r * r + l * l / 4 + 3 * l * r / 8);
        b.inertia = {side, side, (tube / 2 + 0.4 * caps) * r * r};
    } else if (type != "plane" || !b.fixed) {
        throw std::runtime_error("unsupported shape: " + type);
    }
    return b;
}

struct Joint {
    int a, b;
    Vec onA, onB;
    double length;
};

struct Frame {  // depth, clearance, speed2 and velocity2 are means over the bodies
    double time = 0, depth = 0, depthMax = 0, clearance = 0, speed2 = 0, velocity2 = 0;
    double drift = 0, energy = 0, jointGap = 0;
};

class Judge {
public:
    explicit Judge(const json& scene)
        : gravity_(toVec(scene.value("gravity", json{0, 0, -9.81}))),
          dt_(scene.value("dt", 1.0 / 60)),
          duration_(scene.value("duration", 10.0)) {
        std::vector<double> bounds;
        for (const json& j : scene.at("bodies")) {
            if (j.contains("name")) index_[j["name"]] = bodies_.size();
            bodies_.push_back(readBody(j));
            if (!bodies_.back().fixed) bounds.push_back(bodies_.back().bound());
        }
        if (bounds.empty()) throw std::runtime_error("the scene has no moving body");
        moving_ = bounds.size();
        std::sort(bounds.begin(), bounds.end());
        gridBound_ = *--std::upper_bound(bounds.begin(), bounds.end(), 2 * bounds[moving_ / 2]);
        for (const json& j : scene.value("joints", json::array())) {
            auto find = [&](const json& name) { return name == "world" ? -1 : index_.at(name); };
            const int a = find(j.at("bodies").at(0)), b = find(j.at("bodies").at(1));
            jointed_.insert(std::minmax(a, b));
            if (!j.contains("anchor") && !j.contains("anchors")) continue;
            const json ends = j.contains("anchors") ? j["anchors"] : json::array({j["anchor"], j["anchor"]});
            const Vec u = toVec(ends.at(0)), v = toVec(ends.at(1));
            joints_.push_back({a, b, body(a).local(u - body(a).p), body(b).local(v - body(b).p), norm(u - v)});
        }
    }

    void read(std::istream& in) {
        std::string line;
        std::getline(in, line);
        if (!line.starts_with("step,time,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz")) {
            throw std::runtime_error("bad trajectory header");
        }
        std::vector<size_t> seen(bodies_.size());
        size_t rows = 0;
        double frameStep = 0, frameTime = 0, stride = 0;
        while (std::getline(in, line)) {
            auto require = [&](bool ok) {
                if (!ok) throw std::runtime_error("bad, missing or repeated row at: " + line);
            };
            size_t at = 0;
            auto field = [&] {
                require(at < line.size());
                const size_t from = at;
                at = std::min(line.find(',', at), line.size()) + 1;
                return line.substr(from, at - 1 - from);
            };
            auto number = [&] {
                const std::string text = field();
                char* end;
                const double x = std::strtod(text.c_str(), &end);
                require(end != text.c_str());
                return x;
            };
            const double step = number(), time = number();
            if (rows == 0) {
                if (frames_.size() == 1) stride = step;
                require(frames_.empty() ? step == 0 : step > frameStep && time > frameTime);
                require(frames_.empty() || (frameStep == (frames_.size() - 1) * stride && step <= frameStep + stride));
                require(std::isfinite(step) && std::abs(time - step * dt_) <= 1e-6 * step * dt_);
                frameStep = step, frameTime = time;
            }
            const auto it = index_.find(field());
            require(time == frameTime && it != index_.end() && !bodies_[it->second].fixed &&
                    seen[it->second]++ == frames_.size());
            Body& b = bodies_[it->second];
            double s[13];
            for (double& x : s) x = number(), b.lost |= !(std::abs(x) < 1e6);
            b.previous = b.p;
            b.p = {s[0], s[1], s[2]}, b.v = {s[7], s[8], s[9]}, b.w = {s[10], s[11], s[12]};
            b.orient(s[3], {s[4], s[5], s[6]});
            b.lost |= !std::isfinite(norm(b.axis[0]));
            if (++rows == moving_) frames_.push_back(measure(time)), rows = 0;
        }
        if (rows || frames_.size() < 2) throw std::runtime_error("the trajectory is incomplete");
    }

    nlohmann::ordered_json report() const {
        const Frame& last = frames_.back();
        auto mean = [&](double Frame::* field, double from) {
            double sum = 0, count = 0;
            for (const Frame& f : frames_)
                if (f.time > from) sum += f.*field, ++count;
            return sum / count;
        };
        auto most = [&](double Frame::* field, double from) {
            double best = 0;
            for (const Frame& f : frames_)
                if (f.time > from) best = std::max(best, f.*field);
            return best;
        };
        double lowest = INFINITY, gain = 0;
        for (const Frame& f : frames_) lowest = std::min(lowest, f.energy), gain = std::max(gain, f.energy - lowest);
        const double tail = 0.75 * last.time * (1 + 1e-7);
        return {{"bodies", moving_},
                {"frames", frames_.size()},
                {"seconds", last.time},
                {"complete", last.time > duration_ - 0.51 * dt_},
                {"pen_mean", mean(&Frame::depth, 0)},
                {"pen_max", most(&Frame::depthMax, 0)},
                {"pen_tail_mean", mean(&Frame::depth, tail)},
                {"pen_tail_max", most(&Frame::depthMax, tail)},
                {"clearance_tail", mean(&Frame::clearance, tail)},
                {"drift_max", most(&Frame::drift, -1)},
                {"drift_last", last.drift},
                {"speed_tail_rms", std::sqrt(mean(&Frame::speed2, tail))},
                {"velocity_tail_rms", std::sqrt(mean(&Frame::velocity2, tail))},
                {"energy_first", frames_[0].energy},
                {"energy_last", last.energy},
                {"energy_max_gain", gain},
                {"joint_gap_max", most(&Frame::jointGap, -1)},
                {"escaped", escaped()},
                {"non_finite", std::count_if(bodies_.begin(), bodies_.end(), [](const Body& b) { return b.lost; })}};
    }

private:
    const Body& body(int i) const { return i < 0 ? world_ : bodies_[i]; }

    // Each body's smallest separation. Small bodies meet through a grid; large ones meet everything.
    std::vector<double> nearest() const {
        std::vector<double> gap(bodies_.size(), kClearanceCap);
        auto meet = [&](int i, int j) {
            if ((bodies_[i].fixed && bodies_[j].fixed) || jointed_.contains(std::minmax(i, j))) return;
            const double d = separation(bodies_[i], bodies_[j]);
            gap[i] = std::min(gap[i], d), gap[j] = std::min(gap[j], d);
        };
        std::unordered_map<uint64_t, std::vector<int>> grid(2 * bodies_.size());
        std::vector<int> large;
        const double cell = 2 * gridBound_ + kClearanceCap;
        for (int i = 0; i < int(bodies_.size()); ++i) {
            const Body& b = bodies_[i];
            if (b.lost) continue;
            if (b.kind == Plane || b.bound() > gridBound_) {
                large.push_back(i);
                continue;
            }
            auto offset = [](uint64_t x, uint64_t y, uint64_t z) { return (x << 42) + (y << 21) + z; };
            auto slot = [&](double x) { return int64_t(std::floor(x / cell)); };
            const uint64_t key = offset(slot(b.p.x), slot(b.p.y), slot(b.p.z));
            for (int n = 0; n < 27; ++n)
                if (auto it = grid.find(key + offset(n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1)); it != grid.end())
                    for (int j : it->second) meet(i, j);
            grid[key].push_back(i);
        }
        for (int i : large)
            for (int j = 0; j < int(bodies_.size()); ++j)
                if (i != j && !bodies_[j].lost) meet(i, j);
        return gap;
    }

    Frame measure(double time) const {
        Frame f{time};
        const std::vector<double> gap = nearest();
        int count = 0;
        for (size_t i = 0; i < bodies_.size(); ++i) {
            const Body& b = bodies_[i];
            if (b.fixed || b.lost) continue;
            ++count;
            f.depth += std::max(0.0, -gap[i]);
            f.depthMax = std::max(f.depthMax, -gap[i]);
            f.clearance += std::max(0.0, gap[i]);
            f.drift = std::max(f.drift, norm(b.p - b.start));
            if (!frames_.empty()) f.speed2 += std::pow(norm(b.p - b.previous) / (time - frames_.back().time), 2);
            f.velocity2 += dot(b.v, b.v);
            const Vec w = b.local(b.w);
            f.energy += b.mass * (dot(b.v, b.v) / 2 - dot(gravity_, b.p)) +
                        dot(b.inertia, {w.x * w.x, w.y * w.y, w.z * w.z}) / 2;
        }
        for (double* sum : {&f.depth, &f.clearance, &f.speed2, &f.velocity2}) *sum /= count;
        for (const Joint& j : joints_)
            if (!body(j.a).lost && !body(j.b).lost) {
                f.jointGap =
                    std::max(f.jointGap, std::abs(norm(body(j.a).world(j.onA) - body(j.b).world(j.onB)) - j.length));
            }
        return f;
    }

    int escaped() const {
        double lo[2] = {INFINITY, INFINITY}, hi[2] = {-INFINITY, -INFINITY};
        std::vector<Body> statics;
        for (const Body& s : bodies_) {
            if (s.fixed) statics.push_back(s);
            for (int k = 0; k < 2 && s.fixed && s.kind != Plane; ++k) {
                const double r = s.reach(world_.axis[k]) + s.radius;
                lo[k] = std::min(lo[k], s.p[k] - r), hi[k] = std::max(hi[k], s.p[k] + r);
            }
        }
        auto within = [&](Vec p) { return p.x >= lo[0] && p.x <= hi[0] && p.y >= lo[1] && p.y <= hi[1]; };
        return std::count_if(bodies_.begin(), bodies_.end(), [&](const Body& b) {
            if (b.fixed || b.lost) return false;
            return (within(b.start) && !within(b.p)) ||
                   std::any_of(statics.begin(), statics.end(), [&](const Body& s) { return s.contains(b.p); });
        });
    }

    Vec gravity_;
    double dt_, duration_;
    Body world_;
    std::vector<Body> bodies_;
    std::unordered_map<std::string, int> index_;
    std::vector<Joint> joints_;
    std::set<std::pair<int, int>> jointed_;
    std::vector<Frame> frames_;
    size_t moving_;
    double gridBound_;
};
}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) throw std::runtime_error("usage: judge SCENE.json TRAJECTORY.csv");
    std::ifstream scene(argv[1]), trajectory(argv[2]);
    if (!scene || !trajectory) throw std::runtime_error(std::string("cannot read ") + argv[scene ? 2 : 1]);
    Judge judge(json::parse(scene));
    judge.read(trajectory);
    std::cout << judge.report().dump() << '\n';
} catch (const std::exception& e) {
    std::cerr << "judge: " << e.what() << '\n';
    return 1;
}
