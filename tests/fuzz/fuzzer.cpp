// libFuzzer's entry points. It leaves arguments that begin with two dashes to the harness:
// --reader=NAME, --words=DICTIONARY, and --record=FOLDER, which writes the recording reader's seeds and ends.
#include <oneapi/tbb/global_control.h>
#include <pthread.h>
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <fstream>

#include "tests/fuzz/mutators.h"

// NOLINTBEGIN: the names are libFuzzer's and the sanitizers'.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maxSize);
extern "C" void __sanitizer_set_death_callback(void (*callback)());
// NOLINTEND

namespace jostle::fuzz {
namespace {

/// A longer file that was refused stays out of the corpus: nearly every change to it would stop at the same fault.
constexpr std::size_t kLongestRefusedParent = 200;

/// Of processor time, for one input. libFuzzer's own limit is on the clock, and a busy machine would trip it.
constexpr itimerval kHang{.it_interval = {}, .it_value = {.tv_sec = 15, .tv_usec = 0}};

void reportHang(int /*signal*/) {
    std::fputs("hang: one input has used up its processor time\n", stderr);  // NOLINT(bugprone-signal-handler)
    std::abort();
}

struct Campaign {
    tbb::global_control oneThread{tbb::global_control::max_allowed_parallelism, 1};
    Scratch scratch;
    const Reader* reader = nullptr;
    std::vector<std::string> words;
};

Campaign& campaign() {
    static Campaign only;
    return only;
}

void takeArgument(std::string_view argument) {
    const std::string value(argument.substr(argument.find('=') + 1));
    if (argument.starts_with("--reader=")) campaign().reader = &readerNamed(value);
    if (argument.starts_with("--words=")) {
        std::ifstream file(value);
        for (std::string line; std::getline(file, line);) campaign().words.push_back(line.substr(1, line.size() - 2));
    }
    if (argument.starts_with("--record=")) {
        writeRecordingSeeds(value);
        std::exit(0);
    }
}

std::string textOf(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

std::size_t handBack(std::string_view bytes, std::uint8_t* data, std::size_t room) {
    bytes = bytes.substr(0, room);
    std::ranges::copy(bytes, data);
    return bytes.size();
}

}  // namespace

std::string mutateBytes(std::string bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + 64);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
    return bytes;
}

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    for (const char* argument : std::span(*arguments, *count)) takeArgument(argument);
    if (campaign().reader == nullptr) throw std::invalid_argument("--reader=NAME is missing");
    std::signal(SIGPROF, reportHang);
    // A library that dies in a reader's child process is no finding: the child is there for that.
    return pthread_atfork(nullptr, nullptr, [] { __sanitizer_set_death_callback(nullptr); });
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    setitimer(ITIMER_PROF, &kHang, nullptr);
    const bool refused = !campaign().reader->refusalOf(campaign().scratch, textOf(data, size)).empty();
    return refused && size > kLongestRefusedParent ? -1 : 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    Random random(seed);
    const Syntax syntax = campaign().reader->syntax;
    return handBack(syntax == Syntax::Recording ? mutateRecording(campaign().scratch, textOf(data, size), random)
                                                : mutateText(textOf(data, size), syntax, campaign().words, random),
                    data, room);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size, const std::uint8_t* donor,
                                                 std::size_t donorSize, std::uint8_t* out, std::size_t room,
                                                 unsigned seed) {
    Random random(seed);
    const Syntax syntax = campaign().reader->syntax;
    if (syntax == Syntax::Recording) return 0;
    return handBack(graftText(textOf(data, size), textOf(donor, donorSize), syntax, random), out, room);
}

}  // namespace jostle::fuzz
