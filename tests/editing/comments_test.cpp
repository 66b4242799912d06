#include <catch2/catch_test_macros.hpp>
#include <random>

#include "engine/io/writer/json_tree.h"

using jostle::writer::Json;

namespace {

const std::string kCommented = R"(// The head.
{ // After the bracket.
  // Above a.
  "a": 1, // After a.
  /* Above b. */
  "b": [1 /* one */, 2, // two
        3],
  "c": [ // None yet.
  ],
  "d" /* key */ : { "x": 1 } // After d.
  // The last.
} // The tail.
)";

}  // namespace

TEST_CASE("a scene's comments are saved as they were") { CHECK(Json::parse(kCommented).print() == kCommented); }

TEST_CASE("a comment stays with its value when others come and go") {
    Json json = Json::parse(kCommented);
    json.erase("a");
    json.find("b")->children().pop_back();
    json.find("c")->children().push_back(Json::number(7));
    json.put("d", Json::number(4));
    json.put("e", Json::number(5));
    CHECK(json.print() == R"(// The head.
{ // After the bracket.
  /* Above b. */
  "b": [1 /* one */, 2 // two
  ],
  "c": [ // None yet.
    7
  ],
  "d" /* key */ : 4, // After d.
  "e": 5
  // The last.
} // The tail.
)");
}

TEST_CASE("wherever the comments are, no change makes one swallow a value") {
    constexpr std::array kGaps{"", " ", "\n", "// \"x\n", "/* ] */", " /* a */ // b\r\n  ", "\n/*\n*/"};
    const std::string plain = R"({"a":[1,2,[]],"b":{"c":true,"d":{}},"e":null})";
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        std::string text;
        const auto gap = [&] { return std::string(kGaps.at(random() % kGaps.size())); };
        for (const char c : plain) {
            if (std::string_view("{}[]:,").find(c) == std::string_view::npos) {
                text += c;
            } else {
                text += gap() + c;
                text += gap();
            }
        }
        INFO(text);
        Json json = Json::parse(text);
        REQUIRE(json.matches(Json::parse(plain)));
        std::vector<Json>& list = json.find("a")->children();
        list.back().children().push_back(Json::number(3));
        list.erase(list.begin() + round % 3);
        list.insert(list.begin() + round / 3 % 3, Json::number(9));
        json.find("b")->erase(round % 2 == 0 ? "c" : "d");
        json.put("f", Json::string("new"));
        REQUIRE(Json::parse(json.print()).matches(json));
    }
}
