// scaling ACROSS THREADS [STEPS]: drops 16 layers of ACROSS x ACROSS spheres into a bin, and prints as JSON what the
// steps cost. The depth is that of `spheres_1k` at any width, so each contact has the same work to do.
#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <stdexcept>
#include <string>

#include "engine/model/pile.h"
#include "engine/simulation.h"

using namespace jostle;

namespace {

constexpr int kLayers = 16, kUsualSteps = 60;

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
    const int bodies = kLayers * across * across;
    Simulation world(makePile(bodies, ShapeType::Sphere));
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
