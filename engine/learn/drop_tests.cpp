#include "engine/learn/drop_tests.h"

#include <fmt/format.h>

#include <cstdint>

#include "engine/base/parallel.h"
#include "engine/io/csv_table.h"
#include "engine/io/names.h"

namespace jostle {
namespace {

constexpr double kGravity = 9.81;

/// Closing speeds beyond these [m/s] come from a wrong unit.
constexpr double kSlowest = 1e-3, kFastest = 1e3;

/// A fall that ends faster [m/s] is over 45 m, and more likely in centimetres than in metres.
constexpr double kFastestFall = 30;

enum Column : std::uint8_t { Ball, Floor, DropHeight, BounceHeight, SpeedBefore, SpeedAfter, ColumnCount };

/// The first is the one that messages use. They match in any letter case, with spaces for underscores.
constexpr std::array<std::array<std::string_view, 4>, ColumnCount> kHeadings{
    {{"ball", "material_a", "ball_material", "material"},
     {"floor", "material_b", "floor_material", "surface"},
     {"drop_height", "drop", "height_before", "release_height"},
     {"bounce_height", "bounce", "height_after", "rebound_height"},
     {"speed_before", "v_before", "velocity_before", "impact_speed"},
     {"speed_after", "v_after", "velocity_after", "rebound_speed"}}};

constexpr std::string_view kHint =
    "It needs the columns ball and floor, with drop_height and bounce_height, or speed_before and speed_after.";

struct Unit {
    std::string_view name;
    bool ofSpeed;
    double size;  ///< In m or m/s.
};
constexpr std::array kUnits{Unit{"m", false, 1},       Unit{"cm", false, 0.01},   Unit{"mm", false, 1e-3},
                            Unit{"in", false, 0.0254}, Unit{"ft", false, 0.3048}, Unit{"m/s", true, 1},
                            Unit{"cm/s", true, 0.01},  Unit{"mm/s", true, 1e-3},  Unit{"km/h", true, 1 / 3.6},
                            Unit{"ft/s", true, 0.3048}};

struct Heading {
    Column column;
    std::string unit;  ///< As in "Drop height (cm)" or "drop_height_cm"; may be empty.
};

std::optional<Heading> readHeading(const std::string& cell) {
    std::string name = folded(cell), unit;
    if (name.starts_with('#')) name.erase(0, 1);
    if (const std::size_t open = name.find_first_of("(["); open != std::string::npos) {
        unit = name.substr(open + 1, name.find_first_of(")]", open) - open - 1);
        name.resize(open);
    }
    for (int column = 0; column < ColumnCount; ++column) {
        for (const std::string_view known : kHeadings[column]) {
            if (!name.starts_with(folded(known))) continue;
            const std::string rest = name.substr(folded(known).size());
            const bool isUnit = column >= DropHeight && std::ranges::count(kUnits, rest, &Unit::name) > 0;
            if (rest.empty() || isUnit) return Heading{static_cast<Column>(column), isUnit ? rest : unit};
        }
    }
    return std::nullopt;
}

bool isHeader(const CsvRow& row) {
    return std::ranges::count_if(row.cells, [](const std::string& cell) { return readHeading(cell).has_value(); }) >= 2;
}

class DropReader {
public:
    DropReader(const std::string& fileName, std::string_view text) : table_(fileName, text, isHeader, kHint) {
        places_.fill(-1);
        for (int place = 0; place < sizeOf(table_.header().cells); ++place) {
            if (const auto heading = readHeading(table_.header().cells[place])) addColumn(*heading, place);
        }
        const auto has = [&](Column column) { return places_[column] >= 0; };
        if (has(SpeedBefore) && (has(SpeedAfter) || !has(DropHeight))) {
            before_ = SpeedBefore;
            after_ = SpeedAfter;
        }
        for (const Column column : {Ball, Floor, before_, after_}) {
            if (has(column)) continue;
            table_.fail(table_.header(), -1, fmt::format("there is no column {}. {}", kHeadings[column][0], kHint));
        }
        // A unit on one of the two holds for both.
        if (!units_[before_]) units_[before_] = units_[after_].value_or(1);
        if (!units_[after_]) units_[after_] = units_[before_];
    }

    std::vector<DropTests> read(std::vector<std::string>& warnings) {
        std::vector<DropTests> tests;
        for (const CsvRow& row : table_.rows()) {
            if (row.cells[places_[before_]].empty() && row.cells[places_[after_]].empty()) {
                warnings.push_back(table_.message(row, -1, "the row holds no measurement, and is left out."));
                continue;
            }
            const std::string a = nameIn(row, Ball), b = nameIn(row, Floor);
            const auto same = [&](const DropTests& t) {
                return (sameWord(t.a, a) && sameWord(t.b, b)) || (sameWord(t.a, b) && sameWord(t.b, a));
            };
            const auto found = std::ranges::find_if(tests, same);
            (found != tests.end() ? *found : tests.emplace_back(DropTests{a, b, {}})).samples.push_back(sampleIn(row));
        }
        if (tests.empty()) table_.fail(table_.header(), -1, "there are no measurements below the header.");
        return tests;
    }

private:
    void addColumn(const Heading& heading, int place) {
        const Column column = heading.column;
        if (places_[column] >= 0) table_.fail(table_.header(), place, "an earlier column means the same.");
        places_[column] = place;
        if (column < DropHeight || heading.unit.empty()) return;
        std::string known;
        for (const Unit& unit : kUnits) {
            if (unit.ofSpeed != (column >= SpeedBefore)) continue;
            if (unit.name == heading.unit) units_[column] = unit.size;
            known += fmt::format("{}{}", known.empty() ? "" : ", ", unit.name);
        }
        if (!units_[column]) table_.fail(table_.header(), place, fmt::format("the unit must be one of {}.", known));
    }

    [[nodiscard]] std::string nameIn(const CsvRow& row, Column column) const {
        const std::string name = lowerCase(row.cells[places_[column]]);
        if (folded(name).empty()) table_.fail(row, places_[column], "the material's name is missing.");
        return name == "aluminum" ? "aluminium" : name;
    }

    /// Speeds may carry the sign of their direction.
    double speedIn(const CsvRow& row, Column column) {
        const double value = table_.number(row, places_[column]) * *units_[column];
        if (column >= SpeedBefore) return std::abs(value);
        if (value < 0) table_.fail(row, places_[column], "a height cannot be negative.");
        return std::sqrt(2 * kGravity * value);
    }

    BounceSample sampleIn(const CsvRow& row) {
        const BounceSample sample{speedIn(row, before_), speedIn(row, after_)};
        const std::string before = inQuotes(row.cells[places_[before_]]);
        if (sample.closing < kSlowest || sample.closing > (before_ == DropHeight ? kFastestFall : kFastest)) {
            table_.fail(
                row, places_[before_],
                fmt::format("{} means an impact at {:.3g} m/s. Correct it, or name the unit, as in \"{} ({})\".",
                            before, sample.closing, kHeadings[before_][0], before_ == DropHeight ? "cm" : "cm/s"));
        }
        if (sample.parting > sample.closing) {
            table_.fail(row, places_[after_],
                        fmt::format("{} after {} would gain energy. Check the order of the columns and their units, "
                                    "and use no thousands separator.",
                                    inQuotes(row.cells[places_[after_]]), before));
        }
        return sample;
    }

    CsvTable table_;
    std::array<int, ColumnCount> places_{};  ///< -1 for a column that is not there.
    std::array<std::optional<double>, ColumnCount> units_{};
    Column before_ = DropHeight, after_ = BounceHeight;
};

/// The table's spelling of the name.
std::string presetFor(const std::string& name, RestitutionTable& table, std::vector<std::string>& warnings) {
    const auto known = std::ranges::find_if(table.presets, [&](const Preset& p) { return sameWord(p.name, name); });
    if (known != table.presets.end()) return known->name;
    warnings.push_back(fmt::format("{} is a new preset, with laws only for the pairs that were measured.{}",
                                   inQuotes(name), didYouMean(name, table.presetNames())));
    table.presets.push_back({name});
    return name;
}

}  // namespace

std::vector<DropTests> readDropTests(const std::string& fileName, std::string_view text,
                                     std::vector<std::string>& warnings) {
    return DropReader(fileName, text).read(warnings);
}

std::vector<PairLaw> fitDropTests(std::span<const DropTests> tests, RestitutionTable& table,
                                  std::vector<std::string>& warnings) {
    std::vector<PairLaw> laws;
    for (const DropTests& test : tests) {
        const std::string a = presetFor(test.a, table, warnings), b = presetFor(test.b, table, warnings);
        PairLaw& pair = laws.emplace_back(fitPair(a, b, test.samples, test.samples));
        pair.measured = true;
        const auto old = std::ranges::find_if(table.pairs, [&](const PairLaw& other) { return other.joins(a, b); });
        (old != table.pairs.end() ? *old : table.pairs.emplace_back()) = pair;
    }
    return laws;
}

}  // namespace jostle
