// What Ctrl-C, a kill and a lost terminal do to the program.
#pragma once

#include <string_view>

namespace jostle::app {

/// From here on each of those ends the program with a message, and a closed pipe or a file size limit makes a write
/// fail instead of ending it.
void handleSignals();

/// What that message adds: how to go on, for example.
void adviseOnInterruption(std::string_view advice);

/// While one lives, an interruption is only noted, so that files can be brought to an end. A second one still ends
/// the program at once, and so does the first after ten seconds.
class InterruptionHold {
public:
    InterruptionHold();
    ~InterruptionHold();
    InterruptionHold(const InterruptionHold&) = delete;
    InterruptionHold& operator=(const InterruptionHold&) = delete;
    InterruptionHold(InterruptionHold&&) = delete;
    InterruptionHold& operator=(InterruptionHold&&) = delete;
};

[[nodiscard]] bool wasInterrupted();

/// Ends the program by the signal that was noted, if any, so that a shell stops its loop or its script too.
void endIfInterrupted();

}  // namespace jostle::app
