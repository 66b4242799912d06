#include "engine/learn/drop_tests.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/io/text_file.h"
#include "engine/learn/model_file.h"

namespace jostle {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

const std::string kHeader = "ball,floor,drop_height,bounce_height\n";
const std::string kClean = kHeader + "rubber,wood,0.25,0.16\nrubber,wood,1,0.56\nrubber,wood,2.5,1.2\n";

RestitutionTable fitted(const std::string& bytes, std::vector<std::string>& warnings) {
    RestitutionTable table = shippedModel()->restitution;
    fitDropTests(readDropTests("d.csv", decodeText(bytes).value(), warnings), table, warnings);
    return table;
}

RestitutionTable fitted(const std::string& bytes) {
    std::vector<std::string> warnings;
    return fitted(bytes, warnings);
}

TEST_CASE("Drop tests replace their pair's law and no other") {
    const RestitutionTable table = fitted(kClean), &shipped = shippedModel()->restitution;
    const PairLaw& pair = *table.findPair("wood", "rubber");
    CHECK(pair.measured);
    for (const auto& [drop, bounce] : {std::pair(0.25, 0.16), {1, 0.56}, {2.5, 1.2}}) {
        for (const double share : {0.0, 0.5, 1.0}) {
            CHECK_THAT(pair.law.at(std::sqrt(2 * 9.81 * drop), share), WithinAbs(std::sqrt(bounce / drop), 0.005));
        }
    }
    REQUIRE(table.pairs.size() == shipped.pairs.size());
    for (const PairLaw& other : shipped.pairs)
        CHECK((other.joins("wood", "rubber") || *table.findPair(other.a, other.b) == other));
}

TEST_CASE("Drop tests give one fit however the file is written") {
    const RestitutionTable clean = fitted(kClean);
    for (const char* text :
         {"ball;floor;drop_height;bounce_height\nrubber;wood;0,25;0,16\nrubber;wood;1;0,56\nrubber;wood;2,5;1,2",
          "\xEF\xBB\xBF"
          "Drop tests, hall 2;;;\r\n;;;\r\nBall;Floor;Drop height (cm);Bounce height (cm)\r\n"
          "Rubber;WOOD;25;16\r\n\r\nRubber ; Wood ;100;56\r\nwood;rubber;250;120;\r\n;;;\r\n",
          "note\tbounce_mm\tdrop_m\tmaterial\tsurface\r\"a\t\"\"b\"\"\"\t160\t0.25\trubber\twood\r# warm\r"
          "\t560\t1\trubber\twood\r\t1.2e3\t+2.5\trubber\twood\r",
          "ball,floor,drop,bounce\nrubber,wood,\"0,25\",\"0,16\"\nrubber,wood,1,\"0,56\"\nrubber,wood,,\n"
          "ball,floor,drop,bounce\nrubber,wood,\"2,5\",\"1,2\"\n",
          "ball,floor,speed_before,speed_after\nrubber,wood,-2.214723459,1.771778767\n"
          "rubber,wood,-4.429446918,3.314694556\nrubber,wood,-7.003570518,4.852215989\n"}) {
        CAPTURE(text);
        CHECK(fitted(text) == clean);
    }
}

TEST_CASE("A material that is new becomes a preset, with a warning in case it is a slip") {
    std::vector<std::string> warnings;
    const RestitutionTable table = fitted(kHeader + "Ruber,Aluminum,1,0.25\n", warnings);
    REQUIRE(table.findPair("ruber", "aluminium") != nullptr);
    CHECK_THAT(table.findPair("ruber", "aluminium")->law.at(1, 0), WithinAbs(0.5, 1e-6));
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], ContainsSubstring(R"(Did you mean "rubber"?)"));
}

TEST_CASE("Faulty drop tests are refused with their line and cause") {
    const auto refused = [](const std::string& text, const char* place, const char* cause) {
        CHECK_THROWS_WITH(fitted(text), ContainsSubstring(place) && ContainsSubstring(cause));
    };
    refused("", "d.csv", "empty");
    refused("rubber,wood,1,0.5\n", "d.csv", "no row names the columns");
    refused(kHeader, "d.csv:1", "no measurements");
    refused("ball,floor,drop_height\nrubber,wood,1\n", "d.csv:1", "no column bounce_height");
    refused("ball,floor,drop (yd),bounce\n", "d.csv:1", "unit must be one of m, cm");
    refused(kHeader + "rubber,wood,1,5,0,5\n", "d.csv:2", "Decimal commas");
    refused(kClean + "rubber,wood,1,n/a\n", "d.csv:5", "must be a number");
    refused(kClean + "rubber,wood,1,nan\n", "d.csv:5", "must be a number");
    refused(kClean + "rubber,wood,\"1,200\",0.5\n", "d.csv:5", "decimal mark");
    refused(kHeader + "rubber,wood,1,1.1\n", "d.csv:2", "gain energy");
    refused(kHeader + "rubber,wood,100,60\n", "d.csv:2", "name the unit");
    refused(kHeader + "rubber,wood,0,0\n", "d.csv:2", "impact at 0 m/s");
    refused(kHeader + "rubber,wood,1,-0.5\n", "d.csv:2", "negative");
    refused(kHeader + ",wood,1,0.5\n", "d.csv:2", "name is missing");
}

}  // namespace
}  // namespace jostle
