#include "engine/io/curve_file.h"

#include <algorithm>
#include <sstream>

#include "engine/io/csv_table.h"
#include "engine/io/input_error.h"
#include "engine/io/names.h"

namespace jostle {
namespace {

constexpr std::array<std::string_view, 3> kColumns{"x", "y", "z"};

int columnOf(const CsvRow& row, std::string_view name) {
    const auto found = std::ranges::find_if(row.cells, [&](const std::string& cell) { return sameWord(cell, name); });
    return found == row.cells.end() ? -1 : static_cast<int>(found - row.cells.begin());
}

bool isHeader(const CsvRow& row) {
    return std::ranges::all_of(kColumns, [&](std::string_view name) { return columnOf(row, name) >= 0; });
}

/// Nothing unless the first line that is not blank or a comment has three numbers.
std::optional<std::vector<Vec3>> readBareLines(const std::string& path, std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == ',' || c == ';'; }, ' ');
    std::istringstream lines(text);
    std::vector<Vec3> points;
    std::string line, rest;
    for (int number = 1; std::getline(lines, line); ++number) {
        const std::size_t mark = std::min(line.find('#'), line.size());
        std::istringstream words(isComment(line.substr(mark)) ? line.substr(0, mark) : line);
        words.imbue(std::locale::classic());
        if ((words >> std::ws).eof()) continue;
        Vec3 point;
        if (words >> point.x >> point.y >> point.z && !(words >> rest)) {
            points.push_back(point);
        } else if (points.empty()) {
            return std::nullopt;
        } else {
            throw InputError(path + ':' + std::to_string(number) + ": a point must be three numbers, x, y and z.");
        }
    }
    return points;
}

}  // namespace

std::vector<Vec3> readCurveFile(const std::string& path, const FileSource& files) {
    const std::string text = readTextFile(path, files);
    if (auto points = readBareLines(path, text)) return *points;
    CsvTable table(path, text, isHeader, "a curve is lines of three numbers, or a table with the columns x, y and z.");
    std::vector<Vec3> points;
    for (const CsvRow& row : table.rows()) {
        Vec3& point = points.emplace_back();
        for (int k = 0; k < 3; ++k) point[k] = table.number(row, columnOf(table.header(), kColumns[k]));
    }
    return points;
}

}  // namespace jostle
