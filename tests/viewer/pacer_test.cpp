#include "app/viewer/physics/pacer.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "app/viewer/frame_clock.h"

using namespace jostle::app;
using namespace std::chrono_literals;

namespace {

/// Steps of 20 ms against a clock that the test turns by hand.
struct Paced {
    Paced() { settings.dt = 0.02; }

    /// Returns the steps taken.
    int run(Clock::duration length, Clock::duration stepCost) {
        pacer.follow(settings, now);
        const Clock::time_point end = now + length;
        int steps = 0;
        for (; std::max(now, pacer.due()) < end; ++steps) {
            const Clock::time_point start = std::max(now, pacer.due());
            now = start + stepCost;
            pacer.stepped(start, now);
        }
        now = std::max(now, end);
        return steps;
    }

    Settings settings;
    Pacer pacer;
    Clock::time_point now{1h};
};

}  // namespace

TEST_CASE_METHOD(Paced, "Simulated time follows the clock at every time scale") {
    settings.timeScale = GENERATE(0.01, 1.0, 4.0);
    CHECK(std::abs(run(10s, 1ms) - 500 * settings.timeScale) <= 1);
    CHECK_FALSE(pacer.slowedTo());
}

TEST_CASE_METHOD(Paced, "Slow steps slow time, say so, and are not made up for later") {
    run(10s, 50ms);
    CHECK(std::abs(pacer.slowedTo().value() - 0.4) < 1e-9);
    CHECK(run(2s, 1ms) <= 100 + 6);  // It may owe 100 ms, not 6 s.
    CHECK_FALSE(pacer.slowedTo());
}

TEST_CASE_METHOD(Paced, "The picture moves on smoothly when the time scale changes in mid step") {
    settings.timeScale = 0.01;
    run(500ms, 0ms);
    CHECK(std::abs(pacer.playhead().at(now) - 0.25) < 1e-9);
    settings.timeScale = 1;
    pacer.follow(settings, now);
    CHECK(std::abs(pacer.playhead().at(now + 5ms) - 0.5) < 1e-9);
    CHECK(std::chrono::abs(pacer.due() - (now + 15ms)) < 1us);

    settings.paused = true;
    pacer.follow(settings, now);
    CHECK(pacer.playhead().at(now) == 1);
}

TEST_CASE("The frame rate is a mean and a deviation, and leaves out idle time") {
    FrameClock clock(50);
    Clock::time_point now{1h};
    clock.tick(now);
    CHECK_FALSE(clock.rate());
    CHECK(std::chrono::abs(clock.nextFrame() - (now + 20ms)) < 1us);
    clock.tick(now += 25ms);
    clock.rest();
    clock.tick(now += 1min);
    clock.tick(now += 50ms);
    // 40 a second for a third of the time, and 20 for the rest.
    CHECK(std::abs(clock.rate().value().mean - 80.0 / 3) < 1e-9);
    CHECK(std::abs(clock.rate().value().deviation - 20 * std::sqrt(2.0) / 3) < 1e-9);
}
