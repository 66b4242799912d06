#include "app/study/report/chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/study/report/html.h"

namespace jostle::app {
namespace {

constexpr double kWidth = 400, kHeight = 300, kLeft = 62, kRight = 374, kTop = 10, kBottom = 256;
constexpr double kMostDecades = 8;
constexpr std::size_t kMostTicks = 6;

/// Maps values to places in the drawing.
class Scale {
public:
    Scale(const Chart::Axis& axis, std::vector<double> values, double from, double to)
        : logarithmic_(axis.logarithmic && axis.names.empty()), from_(from), to_(to) {
        std::erase_if(values, [](double value) { return !std::isfinite(value) || value <= 0; });
        if (values.empty()) values = {1};
        const auto [least, most] = std::ranges::minmax(values);
        if (!axis.names.empty()) {
            low_ = -0.5;
            high_ = static_cast<double>(axis.names.size()) - 0.5;
            for (const std::string& name : axis.names) ticks_.emplace_back(static_cast<double>(ticks_.size()), name);
        } else if (logarithmic_) {
            spanDecades(std::max(least, most * std::pow(10, -kMostDecades)), most);
        } else {
            spanFromZero(most);
        }
    }

    [[nodiscard]] double operator()(double value) const {
        value = std::clamp(value, low_, high_);
        const double share =
            logarithmic_ ? std::log(value / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_);
        return from_ + share * (to_ - from_);
    }

    [[nodiscard]] bool isBelow(double value) const { return value < low_; }
    [[nodiscard]] const auto& ticks() const { return ticks_; }

private:
    void spanDecades(double least, double most) {
        const auto decadeOf = [](double value) { return static_cast<int>(std::floor(std::log10(value))); };
        const std::vector<double> parts = most > 30 * least    ? std::vector<double>{1}
                                          : most > 2.5 * least ? std::vector<double>{1, 2, 5}
                                                               : std::vector<double>{1, 1.5, 2, 3, 4, 5, 6, 8};
        std::vector<double> marks;
        for (int decade = decadeOf(least) - 1; decade <= decadeOf(most) + 2; ++decade) {
            for (const double part : parts) marks.push_back(part * std::pow(10, decade));
        }
        marks.erase(std::ranges::upper_bound(marks, most) + 1, marks.end());
        marks.erase(marks.begin(), std::ranges::lower_bound(marks, least) - 1);
        low_ = marks.front();
        high_ = marks.back();
        const std::size_t stride = parts.size() == 1 ? (marks.size() + kMostTicks - 1) / kMostTicks : 1;
        for (std::size_t i = 0; i < marks.size(); i += stride) addTick(marks[i]);
    }

    void spanFromZero(double most) {
        const double decade = std::pow(10, std::floor(std::log10(most)) - 1);
        double step = decade;
        for (const double part : {20, 10, 5, 2}) step = most <= 8 * part * decade ? part * decade : step;
        const int steps = static_cast<int>(most / step) + 1;
        high_ = steps * step;
        for (int i = 0; i <= steps; ++i) addTick(i * step);
    }

    void addTick(double value) {
        std::string text = numberText(value);
        if (const std::size_t zero = text.find(".0e"); zero != std::string::npos) text.erase(zero, 2);
        ticks_.emplace_back(value, std::move(text));
    }

    bool logarithmic_;
    double from_, to_, low_ = 0, high_ = 1;
    std::vector<std::pair<double, std::string>> ticks_;
};

bool isDrawn(const Chart::Point& point) { return std::isfinite(point.x + point.y); }

std::string lineOf(std::string_view style, double x1, double y1, double x2, double y2) {
    return fmt::format("<path class='{}' d='M{:.1f} {:.1f}L{:.1f} {:.1f}'/>", style, x1, y1, x2, y2);
}

std::string textOf(std::string_view style, double x, double y, std::string_view text) {
    return fmt::format("<text class='{}' x='{:.1f}' y='{:.1f}'>{}</text>", style, x, y, escaped(text));
}

std::string axesOf(const Chart& chart, const Scale& x, const Scale& y) {
    std::string svg;
    for (const auto& [value, text] : x.ticks()) {
        if (chart.x.names.empty()) svg += lineOf("grid", x(value), kTop, x(value), kBottom);
        svg += textOf("middle", x(value), kBottom + 16, text);
    }
    for (const auto& [value, text] : y.ticks()) {
        svg += lineOf("grid", kLeft, y(value), kRight, y(value)) + textOf("end", kLeft - 6, y(value) + 4, text);
    }
    if (chart.diagonal) svg += lineOf("level", kLeft, kBottom, kRight, kTop);
    return svg + lineOf("axis", kLeft, kBottom, kRight, kBottom) +
           textOf("middle name", (kLeft + kRight) / 2, kHeight - 6, chart.x.title) + "<g transform='rotate(-90)'>" +
           textOf("middle name", -(kTop + kBottom) / 2, 12, chart.y.title) + "</g>\n";
}

std::string marksOf(const Chart::Series& series, const Scale& x, const Scale& y) {
    using enum Chart::Mark;
    std::string path, dots;
    for (const Chart::Point& point : series.points) {
        if (!isDrawn(point)) continue;
        path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x(point.x), y(point.y));
        if (series.mark == Line) continue;
        if (std::isfinite(point.low + point.high))
            dots += lineOf("whisker", x(point.x), y(point.low), x(point.x), y(point.high));
        dots += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}'{}><title>{}</title></circle>\n", x(point.x),
                            y(point.y), series.mark == FaintDots ? 2 : 3.5,
                            x.isBelow(point.x) || y.isBelow(point.y) ? " class='hollow'" : "", escaped(point.tip));
    }
    const bool joined = series.mark == Line || series.mark == DotsAndLine;
    return fmt::format("<g class='{}{}'>{}{}</g>\n", series.color, series.mark == FaintDots ? " faint" : "",
                       joined ? fmt::format("<path class='curve' d='{}'/>", path) : "", dots);
}

std::string figureOf(const Chart& chart) {
    std::vector<double> xs, ys;
    std::string legend;
    for (const Chart::Series& series : chart.series) {
        for (const Chart::Point& point : series.points) {
            if (!isDrawn(point)) continue;
            xs.push_back(point.x);
            ys.insert(ys.end(), {point.y, point.high});
        }
        if (series.name.empty() || std::ranges::none_of(series.points, isDrawn)) continue;
        legend += fmt::format("<span><i class='{}{}'></i>{}</span>", series.color,
                              series.mark == Chart::Mark::Line ? " dash" : "", escaped(series.name));
    }
    if (xs.empty()) return "";
    if (chart.diagonal) {
        xs.insert(xs.end(), ys.begin(), ys.end());
        ys = xs;
    }
    const Scale x(chart.x, xs, kLeft, kRight), y(chart.y, ys, kBottom, kTop);
    std::string svg = axesOf(chart, x, y);
    for (const Chart::Series& series : chart.series) svg += marksOf(series, x, y);
    return fmt::format(
        "<figure><figcaption>{0}</figcaption><svg viewBox='0 0 {1} {2}' role='img' aria-label='{0}'>\n{3}</svg>"
        "<div class='legend'>{4}</div></figure>\n",
        escaped(chart.title), kWidth, kHeight, svg, legend);
}

}  // namespace

std::string gridOf(const std::vector<Chart>& charts) {
    std::string html;
    for (const Chart& chart : charts) html += figureOf(chart);
    return html.empty() ? "" : "<div class='charts'>\n" + html + "</div>\n";
}

}  // namespace jostle::app
