#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "app/viewer/physics/snapshot.h"
#include "app/viewer/ui/checks_panel.h"
#include "app/viewer/ui/format.h"
#include "app/viewer/ui/message.h"
#include "app/viewer/ui/slider.h"

using namespace jostle;
using namespace jostle::app;

TEST_CASE("Quantities have three digits and an SI prefix") {
    CHECK(quantity(1.234e-5, "m") == "12.3 µm");
    CHECK(quantity(-0.25, "m/s") == "-250 mm/s");
    CHECK(quantity(0.0009999, "m") == "1.00 mm");
    CHECK(quantity(4900, "N", true) == "4.9 kN");
    CHECK(quantity(1e-3, "m", true) == "1 mm");
    CHECK(quantity(100, "%", true) == "100 %");
    CHECK(quantity(0, "m") == "0 m");
    CHECK(quantity(std::nan(""), "m") == "–");
    CHECK(fixed(-1e-9) == "0.0000");
}

TEST_CASE("A check's range and value have the digits that tell pass from fail") {
    const Expectation narrow{"", 0, Quantity::Vx, Moment::End, 4.995, 5.005};
    CHECK(rangeText(narrow) == "4.995 to 5.005 m/s");
    CHECK(valueText(narrow, 4.9946) == "4.9946 m/s");
    CHECK(rangeText({"", 0, Quantity::Z, Moment::End, 0.998, 1.002}) == "998 mm to 1.002 m");
    CHECK(rangeText({"", 0, Quantity::Speed, Moment::End, 0, 2.5e-5}) == "at most 25 µm/s");
    CHECK(rangeText({"", 0, Quantity::Z, Moment::End, 2 - 1e-9, 2 + 1e-9}) == "2 m ± 1 nm");
    CHECK(rangeText({"", 0, Quantity::Z, Moment::Min, -2}) == "at least -2 m");
}

TEST_CASE("A message breaks at spaces and in paths, and loses nothing") {
    using Lines = std::vector<std::string_view>;
    const auto within = [](std::size_t bytes) {
        return [bytes](std::string_view line) { return line.size() <= bytes; };
    };
    CHECK(wrapped(R"(no "link4.dae" here)", within(12)) == Lines{"no", R"("link4.dae")", "here"});
    CHECK(wrapped("at /home/robots/arm.urdf\n\n  why", within(10)) ==
          Lines{"at /home/", "robots/", "arm.urdf", "", "  why"});
    CHECK(wrapped("ééé", within(5)) == Lines{"éé", "é"});
    CHECK(wrapped("ab", within(0)) == Lines{"ab"});
}

TEST_CASE("One end of a limit's slider is no limit") {
    const Range lower{.min = -3, .max = 3, .endless = -HUGE_VAL};
    CHECK(lower.valueAt(0) == -HUGE_VAL);
    CHECK(lower.positionOf(-HUGE_VAL) == 0);
    CHECK(lower.valueAt(1) == 3);
}

TEST_CASE("Every parameter's slider reaches both ends, rises, and can show its default") {
    for (const ParamInfo& param : paramTable()) {
        CAPTURE(param.key);
        const Range range{param.min, param.max, param.logarithmic,
                          !std::holds_alternative<double Params::*>(param.field)};
        CHECK(range.valueAt(0) == param.min);
        CHECK(range.valueAt(1) == param.max);
        for (int i = 0; i < 100; ++i) CHECK(range.valueAt(i / 100.0) <= range.valueAt((i + 1) / 100.0));
        const double standard = param.get({});
        CHECK(std::abs(range.valueAt(range.positionOf(standard)) - standard) <= 0.05 * standard);  // Two digits.
    }
}

TEST_CASE("The panels tile the window and leave room for the view, at any size") {
    const float width = GENERATE(64.0F, 333.0F, 800.0F, 1280.0F, 1601.0F, 3840.0F);
    const float height = GENERATE(64.0F, 477.0F, 720.0F, 2160.0F);
    const Layout layout = arrange(width, height, interfaceScale(width, height, GENERATE(1.0F, 2.0F)), true);
    const std::array parts{layout.toolbar, layout.scenes,   layout.sidebar, layout.caption,
                           layout.view,    layout.timeline, layout.plots,   layout.status};
    double area = 0;
    for (const Rect& a : parts) {
        area += a.width * a.height;
        for (const Rect& b : parts) {
            const bool overlap = a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom();
            CHECK((&a == &b || !overlap));
        }
    }
    CHECK(area == width * height);
    CHECK(layout.view.width > 0.5 * width);
    CHECK(layout.view.height > 0.4 * height);
}

TEST_CASE("Poses are interpolated the short way round") {
    WorldSnapshot world;
    const Quat turned = fromRotationVector({0, 0, 0.4});
    world.before = {{}};
    world.poses = {{{2, 0, 0}, {-turned.w, -turned.v}}};
    Pose half;
    interpolatePoses(world, 0.5, {&half, 1});
    CHECK(half.position == Vec3{1, 0, 0});
    CHECK(norm(rotate(half.orientation, {1, 0, 0}) - Vec3{std::cos(0.2), std::sin(0.2), 0}) < 1e-12);
}
