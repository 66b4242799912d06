#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace jostle::app {

/// A plot of points, as inline SVG. Its text is escaped.
struct Chart {
    struct Axis {
        std::string title;
        bool logarithmic = true;  ///< What is too small for it is drawn hollow, on its edge. Otherwise it starts at 0.
        std::vector<std::string> names{};  ///< For x = 0, 1, ..., instead of numbers.
    };

    struct Point {
        double x = 0, y = 0;
        std::string tip;
        double low = NAN, high = NAN;  ///< Of a whisker along y.
    };

    enum class Mark : std::uint8_t { Dots, Line, DotsAndLine, FaintDots };

    struct Series {
        std::string name;   ///< For the legend; may be empty.
        std::string color;  ///< A class of assets/report/report.css.
        Mark mark = Mark::Dots;
        std::vector<Point> points{};
    };

    std::string title;
    Axis x, y;
    std::vector<Series> series{};
    bool diagonal = false;  ///< Both axes get one scale, and the line y = x.
};

/// As HTML, side by side. A chart without a finite point is left out.
std::string gridOf(const std::vector<Chart>& charts);

}  // namespace jostle::app
