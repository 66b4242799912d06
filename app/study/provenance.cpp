#include "app/study/provenance.h"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <fstream>
#include <thread>

#include "engine/recording/fields.h"

namespace jostle::app {
namespace {

std::string processorName() {
    std::ifstream facts("/proc/cpuinfo");
    for (std::string line; std::getline(facts, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return "unknown processor";
}

}  // namespace

std::string machineName() {
    utsname system{};
    uname(&system);
    return fmt::format("{}, {} logical cores, {}, {} {}", processorName(), std::thread::hardware_concurrency(),
                       jrec::originOn("cpu").instructionSet, system.sysname, system.machine);
}

std::string buildName() { return jrec::originOn("cpu").build; }

}  // namespace jostle::app
