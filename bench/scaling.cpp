// scaling ACROSS THREADS [STEPS]: drops 16 layers of ACROSS x ACROSS spheres into a bin, and prints as JSON what the
// steps cost. The depth is that of `spheres_1k` at any width, so each contact has the same work to do.
#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string>

#include "engine/simulation.h"

using namespace jostle;

namespace {

constexpr int kLayers = 16, kUsualSteps = 60;

Model pile(int across) {
    constexpr double kRadius = 0.05, kPitch = 2.3 * kRadius, kWall = 0.5, kHeight = kLayers * kPitch + 1;
    Model model;
    const auto add = [&](const Shape& shape, double mass, const Vec3& position) {
        model.addBody({"", shape, mass, 0, {position, {}}, {}, {}});
    };
    add(Shape::plane(), 0, {});
    const double inner = (across + 0.5) * kPitch, outer = inner + 2 * kWall;
    for (const double offset : {-(inner + kWall) / 2, (inner + kWall) / 2}) {
        add(Shape::box({kWall, outer, kHeight}), 0, {offset, 0, kHeight / 2});
        add(Shape::box({outer, kWall, kHeight}), 0, {0, offset, kHeight / 2});
    }
    std::mt19937 random(across);
    const auto jitter = [&](double size) { return size * (static_cast<double>(random()) / 0x1p31 - 1); };
    const auto along = [&](int k) { return (k - (across - 1) / 2.0) * kPitch + jitter(kPitch / 2 - kRadius); };
    for (int layer = 0; layer < kLayers; ++layer) {
        const Vec3 shift{jitter(kPitch / 4), jitter(kPitch / 4), (layer + 0.5) * kPitch};
        for (int i = 0; i < across * across; ++i) {
            add(Shape::sphere(kRadius), 0.5, shift + Vec3{along(i / across), along(i % across), 0});
        }
    }
    return model;
}

/// getrusage() would count the parent's peak too.
double peakResidentBytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return 1024 * kibibytes;
    }
    throw std::runtime_error("/proc/self/status does not give the peak memory");
}

int countOf(const std::string& text) {
    if (text.empty() || text.size() > 4 || text.find_first_not_of("0123456789") != std::string::npos ||
        std::stoi(text) == 0) {
        throw std::invalid_argument(fmt::format("\"{}\" is not a whole number from 1 to 9999", text));
    }
    return std::stoi(text);
}

void measure(int across, int steps) {
    const double bytesBefore = peakResidentBytes();
    Simulation world(pile(across));
    double contacts = 0, wallMs = 0, contactSweeps = 0;
    int mostContacts = 0;
    const std::clock_t start = std::clock();
    for (int step = 0; step < steps; ++step) {
        const StepReport report = world.step();
        contacts += report.solve.contacts;
        wallMs += report.totalMs;
        contactSweeps += 1.0 * report.solve.contacts * report.solve.sweeps;
        mostContacts = std::max(mostContacts, report.solve.contacts);
    }
    const double cpuMs = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    const int bodies = kLayers * across * across;
    fmt::println(
        R"({{"bodies":{},"contacts":{},"most_contacts":{},"sweeps":{},"cpu_ms_per_step":{},"wall_ms_per_step":{},"bytes_per_body":{}}})",
        bodies, contacts / steps, mostContacts, contactSweeps / std::max(contacts, 1.0), cpuMs / steps, wallMs / steps,
        (peakResidentBytes() - bytesBefore) / bodies);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3 && argc != 4) throw std::invalid_argument("usage: scaling ACROSS THREADS [STEPS]");
    const int across = countOf(argv[1]), threads = countOf(argv[2]), steps = argc > 3 ? countOf(argv[3]) : kUsualSteps;
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute([&] { measure(across, steps); });
} catch (const std::exception& error) {
    std::fprintf(stderr, "scaling: %s\n", error.what());
    return 1;
}
