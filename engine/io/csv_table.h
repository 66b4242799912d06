#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jostle {

struct CsvRow {
    int line = 0;                    ///< On which it begins, from 1.
    std::vector<std::string> cells;  ///< Without quotes and the spaces around them. Empty ones at the end are left off.
};

/// Without the white space round it, no-break spaces included.
std::string trimmed(std::string text);

/// Whether it begins with #, and is no spreadsheet's error such as #N/A.
bool isComment(std::string_view text);

/// A table as spreadsheets and people write it: with commas, semicolons, tabs or bars, with decimal points or commas,
/// and with titles above the header.
class CsvTable {
public:
    /// The header is the first row that `isHeader` accepts, under any delimiter. Throws InputError with `hint` if there
    /// is none.
    CsvTable(std::string fileName, std::string_view text, const std::function<bool(const CsvRow&)>& isHeader,
             std::string_view hint);

    [[nodiscard]] const CsvRow& header() const { return header_; }

    /// Those below the header and as wide as it, without blank ones, comments (#) and repeats of the header.
    [[nodiscard]] const std::vector<CsvRow>& rows() const { return rows_; }

    /// `file:line: column "name": cause`; without the column if that is negative.
    [[nodiscard]] std::string message(const CsvRow& row, int column, std::string_view cause) const;
    [[noreturn]] void fail(const CsvRow& row, int column, std::string_view cause) const;

    /// A finite one. Throws InputError, also if its decimal mark is not that of the numbers before it.
    double number(const CsvRow& row, int column);

private:
    std::string fileName_;
    CsvRow header_;
    std::vector<CsvRow> rows_;
    std::optional<char> decimalMark_;
};

}  // namespace jostle
