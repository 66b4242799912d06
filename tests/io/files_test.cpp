#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/io/curve_file.h"
#include "engine/io/scene.h"
#include "engine/io/text_file.h"
#include "engine/io/trajectory_writer.h"
#include "tests/io/folder.h"

using namespace jostle;
using Catch::Matchers::ContainsSubstring;
using test::encode;
using test::Folder;

TEST_CASE("a scene loads alike in every encoding that editors save") {
    const std::u16string text =
        u"{\r\n\"bodies\": [{\"name\": \"W\u00FCrfel\", \"shape\": {\"type\": \"sphere\", \"radius\": 1}}]}\r\n";
    const std::string utf8 =
        "{\"bodies\": [{\"name\": \"W\xC3\xBCrfel\", \"shape\": {\"type\": \"sphere\", \"radius\": 1}}]}";
    std::vector<std::string> files{utf8, "\xEF\xBB\xBF" + utf8, encode(text, 1, false)};
    for (const int width : {2, 4}) {
        for (const bool bigEndian : {false, true}) {
            files.push_back(encode(text, width, bigEndian));
            files.push_back(encode(u"\uFEFF" + text, width, bigEndian));
        }
    }
    const Folder folder;
    for (const std::string& bytes : files) {
        CHECK(loadScene(folder.write("Scene.JSON", bytes)).model.info.at(0).name == "W\xC3\xBCrfel");
    }
}

TEST_CASE("numbers are read alike where the host program has chosen decimal commas") {
    struct German : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };
    const Folder folder;
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new German));
    const std::vector<Vec3> curve = readCurveFile(folder.write("c.txt", "0 0 1.125\n"));
    const Scene scene = loadScene(folder.write("s.json", R"({"bodies": [], "dt": 0.125})"));
    std::locale::global(before);
    CHECK(curve.at(0).z == 1.125);
    CHECK(scene.model.dt == 0.125);
}

TEST_CASE("a file that is no scene is refused by name") {
    const Folder folder;
    CHECK_THROWS_WITH(loadScene(folder / "gone.json"), ContainsSubstring("gone.json: no such file"));
    CHECK_THROWS_WITH(loadScene(folder / "."), ContainsSubstring("is a directory"));
    CHECK_THROWS_WITH(loadScene(folder.write("a.json", "")), ContainsSubstring("a.json:1:1: the file is empty"));
    CHECK_THROWS_WITH(loadScene(folder.write("b.json", "\xFF\xFE")), ContainsSubstring("the file is empty"));
    CHECK_THROWS_WITH(loadScene(folder.write("c.json", "\x81\x8D\x90")),
                      ContainsSubstring("c.json: this is not a text"));
    CHECK_THROWS_WITH(loadScene(folder.write("d.URDF", "<robot/>")),
                      ContainsSubstring("d.URDF:1: the robot has no <link>"));
    CHECK_THROWS_WITH(loadScene("piramid"), ContainsSubstring("Did you mean \"pyramid\"?"));
    CHECK(loadScene("Card-House").name == "card_house");
}

TEST_CASE("a trajectory has a row for each moving body, with every bit of each number") {
    Model model;
    for (const char* name : {"floor", "plain", "a \"b\", c"}) {
        model.addBody({name, Shape::sphere(1), model.bodies.empty() ? 0.0 : 1.0, 0, {}, {}, {}});
    }
    const std::vector<Pose> poses{{}, {{1.0 / 3, 50000.000000001, -1e-20}, {0.5, {0.1, 0.7, -0.5}}}, {}};
    const std::vector<Twist> velocities{{}, {{1, 2, 3}, {4, 5, 6}}, {}};
    const Folder folder;
    TrajectoryWriter writer(folder / "out.csv");
    writer.write(model, 30, 0.5, poses, velocities);
    CHECK(readTextFile(folder / "out.csv") ==
          "step,time,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n"
          "30,0.5,plain,0.3333333333333333,50000.000000001,-1e-20,0.5,0.1,0.7,-0.5,1,2,3,4,5,6\n"
          "30,0.5,\"a \"\"b\"\", c\",0,0,0,1,0,0,0,0,0,0,0,0,0\n");
}

TEST_CASE("a trajectory that cannot be written is reported with the cause") {
    const Folder folder;
    CHECK_THROWS_WITH(TrajectoryWriter(folder / "no/out.csv"),
                      ContainsSubstring("no/out.csv: cannot write the file: No such file"));
    CHECK_THROWS_WITH(TrajectoryWriter("/dev/full"), ContainsSubstring("No space left"));
}
