#include "engine/io/csv_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "engine/io/input_error.h"
#include "engine/io/names.h"

namespace jostle {
namespace {

/// Rows that are not blank. A quote counts only at the start of a cell, and one that never closes is plain text.
std::vector<CsvRow> split(std::string_view text, char delimiter) {
    std::vector<CsvRow> rows;
    CsvRow row{1, {}};
    std::string cell;
    bool quoted = false;
    int line = 1;
    for (std::size_t i = 0; i <= text.size(); ++i) {
        const char c = i < text.size() ? text[i] : '\n', next = i + 1 < text.size() ? text[i + 1] : '\0';
        const bool endsLine = c == '\n' || (c == '\r' && next != '\n');
        line += endsLine ? 1 : 0;
        if (c == '"' && quoted && next == '"') {
            cell += text[++i];
        } else if (c == '"' && (quoted || (trimmed(cell).empty() && text.find('"', i + 1) != std::string_view::npos))) {
            quoted = !quoted;
        } else if ((quoted && i < text.size()) || (c != delimiter && !endsLine)) {
            cell += c;
        } else {
            row.cells.push_back(trimmed(std::exchange(cell, {})));
            if (!endsLine) continue;
            while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
            if (!row.cells.empty()) rows.push_back(std::move(row));
            row = {line, {}};
        }
    }
    return rows;
}

}  // namespace

std::string trimmed(std::string text) {
    constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
    for (std::size_t at = 0; (at = text.find(kNoBreakSpace)) != std::string::npos;) text.replace(at, 2, " ");
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    return text.erase(0, text.find_first_not_of(" \t\r\n"));
}

bool isComment(std::string_view text) {
    constexpr std::array kErrors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    return text.starts_with('#') &&
           std::ranges::none_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

CsvTable::CsvTable(std::string fileName, std::string_view text, const std::function<bool(const CsvRow&)>& isHeader,
                   std::string_view hint)
    : fileName_(std::move(fileName)) {
    for (const char delimiter : {';', '\t', '|', ','}) {
        const std::vector<CsvRow> all = split(text, delimiter);
        const auto header = std::ranges::find_if(all, isHeader);
        if (header == all.end()) continue;
        header_ = *header;
        for (auto row = header + 1; row != all.end(); ++row) {
            if (isComment(row->cells[0]) || row->cells == header_.cells) continue;
            if (row->cells.size() > header_.cells.size()) {
                fail(*row, -1,
                     fmt::format(
                         "it has {} cells and the header has {}.{}", row->cells.size(), header_.cells.size(),
                         delimiter == ',' ? " Decimal commas need quotes, or semicolons between the cells." : ""));
            }
            rows_.emplace_back(*row).cells.resize(header_.cells.size());
        }
        return;
    }
    const bool empty = trimmed(std::string(text)).empty();
    throw InputError(fmt::format("{}: {} {}", fileName_, empty ? "it is empty." : "no row names the columns.", hint));
}

std::string CsvTable::message(const CsvRow& row, int column, std::string_view cause) const {
    const std::string place = column < 0 ? "" : fmt::format("column {}: ", inQuotes(header_.cells[column]));
    return fmt::format("{}:{}: {}{}", fileName_, row.line, place, cause);
}

void CsvTable::fail(const CsvRow& row, int column, std::string_view cause) const {
    throw InputError(message(row, column, cause));
}

double CsvTable::number(const CsvRow& row, int column) {
    const std::string& cell = row.cells[column];
    std::string text = cell.substr(cell.starts_with('+') ? 1 : 0);
    constexpr std::string_view kMinus = "\xE2\x88\x92";
    if (text.starts_with(kMinus)) text.replace(0, kMinus.size(), "-");
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
        fail(row, column,
             fmt::format("must be a number, with no unit or thousands separator, not {}.", inQuotes(cell)));
    }
    if (const std::size_t mark = cell.find_first_of(".,"); mark != std::string::npos) {
        if (decimalMark_.value_or(cell[mark]) != cell[mark]) {
            fail(row, column,
                 fmt::format(
                     "{} has another decimal mark than the numbers before it. Use one, and no thousands separator.",
                     inQuotes(cell)));
        }
        decimalMark_ = cell[mark];
    }
    return value;
}

}  // namespace jostle
