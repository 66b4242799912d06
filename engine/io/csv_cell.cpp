#include "engine/io/csv_cell.h"

namespace jostle {

std::string textCell(std::string_view text) {
    constexpr std::string_view kFormulaStarts = "=+-@", kBreaks = ";\t\r\n";
    std::string cell = "\"";
    // A spreadsheet that expects another separator overlooks the quotes, and begins a cell after each of those.
    bool mayStartCell = true;
    for (const char letter : text) {
        const bool breaks = kBreaks.find(letter) != std::string_view::npos;
        if (mayStartCell && kFormulaStarts.find(letter) != std::string_view::npos) cell += '\'';
        cell.append(letter == '"' ? 2 : 1, letter);
        mayStartCell = breaks || (mayStartCell && (letter == ' ' || letter == '"'));
    }
    return cell + '"';
}

}  // namespace jostle
