// What a runner for another engine needs: the command line, the scene, the timing loop and the output.
// Covers planes, spheres, boxes, capsules and ball joints; anything else is refused.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace peer {
using V3 = std::array<double, 3>;
using Q4 = std::array<double, 4>;
enum class Shape { Plane, Sphere, Box, Capsule };

struct State {
    V3 p;
    Q4 q;
    V3 v, w;
};

struct Body : State {
    std::string name;
    Shape shape;
    bool fixed;
    double mass, friction, restitution, radius = 0, length = 0;
    V3 half{}, inertia{};
};

struct Joint {
    int a, b;  // -1 is the world
    V3 anchor;
};

struct Scene {
    V3 gravity;
    double dt, duration;
    std::vector<Body> bodies;
    std::vector<Joint> joints;

    // Half width of a slab that can stand in for a plane.
    double slab() const {
        double extent = 0;
        for (const Body& b : bodies) extent = std::max(extent, std::hypot(b.p[0], b.p[1], b.p[2]));
        return 2 * extent + 10;
    }
};

// An engine replaces a zero `substeps` or `iterations` with its own default.
struct Options {
    std::string scene, trajectory;
    int every = 1, threads = 1, substeps = 0, iterations = 0;
    double seconds = 0, cpuLimit = INFINITY;
    bool tight = false;
};

inline Options readOptions(int argc, char** argv) {
    const std::string usage(
        "usage: SCENE.json [--trajectory OUT.csv] [--every N] [--seconds T] [--threads N] "
        "[--substeps N] [--iterations N] [--tight] [--cpu-limit SECONDS]");
    Options o;
    for (int i = 1; i < argc; ++i) {
        const std::string arg = argv[i];
        auto next = [&] { return ++i < argc ? argv[i] : throw std::runtime_error(usage); };
        if (arg == "--trajectory")
            o.trajectory = next();
        else if (arg == "--every")
            o.every = std::stoi(next());
        else if (arg == "--seconds")
            o.seconds = std::stod(next());
        else if (arg == "--threads")
            o.threads = std::stoi(next());
        else if (arg == "--substeps")
            o.substeps = std::stoi(next());
        else if (arg == "--iterations")
            o.iterations = std::stoi(next());
        else if (arg == "--cpu-limit")
            o.cpuLimit = std::stod(next());
        else if (arg == "--tight")
            o.tight = true;
        else if (arg[0] != '-' && o.scene.empty())
            o.scene = arg;
        else
            throw std::runtime_error(usage);
    }
    if (o.scene.empty() || o.every < 1 || o.threads < 1 || o.substeps < 0 || o.iterations < 0) {
        throw std::runtime_error(usage);
    }
    return o;
}

inline Scene readScene(const std::string& path) {
    using nlohmann::json;
    std::ifstream in(path);
    if (!in) throw std::runtime_error("cannot read " + path);
    const json root = json::parse(in);
    Scene s{root.value("gravity", V3{0, 0, -9.81}), root.value("dt", 1.0 / 60), root.value("duration", 10.0), {}, {}};
    std::map<std::string, int> index{{"world", -1}};
    for (const json& j : root.at("bodies")) {
        Body b;
        b.name = j.at("name"), b.fixed = j.value("static", false), b.mass = j.value("mass", 1.0);
        b.p = j.value("position", V3{}), b.q = j.value("orientation", Q4{1, 0, 0, 0});
        b.v = j.value("velocity", V3{}), b.w = j.value("angular_velocity", V3{});
        const json material =
            j.contains("material") ? root.at("materials").at(j["material"].get<std::string>()) : json::object();
        b.friction = material.value("friction", 0.5), b.restitution = material.value("restitution", 0.0);
        const json& shape = j.at("shape");
        const std::string type = shape.at("type");
        if (type == "plane") {
            b.shape = Shape::Plane;
        } else if (type == "box") {
            b.shape = Shape::Box;
            for (int k = 0; k < 3; ++k) b.half[k] = shape.at("size").at(k).get<double>() / 2;
            for (int k = 0; k < 3; ++k) {
                b.inertia[k] = b.mass / 3 * (std::pow(b.half[(k + 1) % 3], 2) + std::pow(b.half[(k + 2) % 3], 2));
            }
        } else if (type == "sphere" || type == "capsule") {
            b.shape = type == "sphere" ? Shape::Sphere : Shape::Capsule;
            const double r = b.radius = shape.at("radius"), l = b.length = shape.value("length", 0.0);
            const double tube = b.mass * l / (l + 4 * r / 3), caps = b.mass - tube;
            const double side = tube * (l * l / 12 + r * r / 4) + caps * (0.4 * r * r + l * l / 4 + 3 * l * r / 8);
            b.inertia = {side, side, (tube / 2 + 0.4 * caps) * r * r};
        } else {
            throw std::runtime_error("unsupported shape: " + type);
        }
        index[b.name] = s.bodies.size();
        s.bodies.push_back(b);
    }
    for (const json& j : root.value("joints", json::array())) {
        if (j.at("type") != "ball") throw std::runtime_error("unsupported joint: " + j["type"].dump());
        s.joints.push_back({index.at(j.at("bodies").at(0)), index.at(j.at("bodies").at(1)), j.at("anchor")});
    }
    return s;
}

inline double cpuMs() {
    timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return t.tv_sec * 1e3 + t.tv_nsec * 1e-6;
}

// Engine needs: Engine(const Scene&, Options&), void step(), State state(int body).
template <class Engine>
int run(const char* name, int argc, char** argv) try {
    Options o = readOptions(argc, argv);
    const Scene scene = readScene(o.scene);
    Engine engine(scene, o);
    std::ofstream out;
    if (!o.trajectory.empty()) {
        out.exceptions(std::ios::failbit | std::ios::badbit);
        out.open(o.trajectory);
        out << "step,time,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n";
    }
    auto write = [&](long step) {
        for (size_t i = 0; out.is_open() && i < scene.bodies.size(); ++i) {
            if (scene.bodies[i].fixed) continue;
            const State s = engine.state(i);
            char text[40];
            auto put = [&](double x) { out.write(text, std::snprintf(text, sizeof text, ",%.10g", x)); };
            out << step, put(step * scene.dt), out << ',' << scene.bodies[i].name;
            for (double x : s.p) put(x);
            for (double x : s.q) put(x);
            for (double x : s.v) put(x);
            for (double x : s.w) put(x);
            out << '\n';
        }
    };
    write(0);
    const long steps = std::max(1L, std::lround((o.seconds > 0 ? o.seconds : scene.duration) / scene.dt));
    std::vector<double> ms;
    double cpu = 0;
    for (bool done = false; !done;) {
        const double cpuStart = cpuMs();
        const auto start = std::chrono::steady_clock::now();
        engine.step();
        const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - start;
        cpu += cpuMs() - cpuStart;
        ms.push_back(wall.count());
        done = long(ms.size()) == steps || cpu > 1e3 * o.cpuLimit;
        if (done || ms.size() % o.every == 0) write(ms.size());
    }
    std::sort(ms.begin(), ms.end());
    const size_t n = ms.size();
    std::cout << nlohmann::ordered_json{{"engine", name},
                                        {"tight", o.tight},
                                        {"threads", o.threads},
                                        {"substeps", o.substeps},
                                        {"iterations", o.iterations},
                                        {"steps", n},
                                        {"seconds", n * scene.dt},
                                        {"step_ms",
                                         {{"mean", std::accumulate(ms.begin(), ms.end(), 0.0) / n},
                                          {"p50", ms[n / 2]},
                                          {"p99", ms[n * 99 / 100]}}},
                                        {"cpu_ms_per_step", cpu / n}}
                     .dump()
              << '\n';
    return 0;
} catch (const std::exception& e) {
    std::cerr << name << ": " << e.what() << '\n';
    return 1;
}
}  // namespace peer
