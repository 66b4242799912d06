#include "engine/io/fclib/fclib.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <highfive/H5File.hpp>
#include <map>
#include <sstream>

#include "engine/io/input_error.h"
#include "engine/io/text_file.h"
#include "tests/exact/generated.h"
#include "tests/io/folder.h"

using namespace jostle;
using Catch::Matchers::ContainsSubstring;
using test::Folder;

namespace {

/// Datasets by their paths, written without the product's code. An empty one is left out.
using Datasets = std::map<std::string, std::vector<double>>;

std::string write(const Folder& folder, const Datasets& datasets, const std::string& root = "/fclib_local/") {
    HighFive::File file(folder / "p.hdf5", HighFive::File::Truncate);
    for (const auto& [path, values] : datasets) {
        if (!values.empty()) file.createDataSet(root + path, values);
    }
    return folder / "p.hdf5";
}

std::vector<double> stored(const std::string& path, const std::string& dataset) {
    return HighFive::File(path).getDataSet(dataset).read<std::vector<double>>();
}

Datasets with(Datasets changes, const Datasets& original) {
    changes.insert(original.begin(), original.end());
    return changes;
}

/// W = [2 0 0; 1 4 0; 0 0 8] and the contact sticks, with r = (1, -0.5, 0.25). W's transpose would give another.
const Datasets kTriplets{{"spacedim", {3}},
                         {"vectors/mu", {0.9}},
                         {"vectors/q", {-2, 1, -2}},
                         {"W/m", {3}},
                         {"W/n", {3}},
                         {"W/nz", {5}},
                         {"W/nzmax", {99}},
                         {"W/i", {2, 1, 0, 1, 2}},
                         {"W/p", {2, 0, 0, 1, 2}},
                         {"W/x", {3, 1, 2, 4, 5}}};

void checkNear(const std::vector<double>& found, const std::vector<double>& expected) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) CHECK(std::abs(found[i] - expected[i]) < 1e-7);
}

/// Returns the solution's file.
std::string solveFile(const Folder& folder, const std::string& path) {
    const fclib::File file = fclib::read(path);
    const exact::Solution solution = solve(file.problem);
    CHECK(solution.converged());
    fclib::writeSolution(folder / "s.hdf5", path, file, solution);
    return folder / "s.hdf5";
}

}  // namespace

TEST_CASE("FCLIB: all three storages, unsorted and with repeats") {
    const Folder folder;
    const Datasets columns{{"W/nz", {-1}}, {"W/p", {0, 2, 3, 4}}, {"W/i", {1, 0, 1, 2, 7}}, {"W/x", {1, 2, 4, 8, 7}}};
    const Datasets rows{{"W/nz", {-2}}, {"W/p", {0, 1, 3, 4}}, {"W/i", {0, 1, 0, 2}}, {"W/x", {2, 4, 1, 8}}};
    for (const Datasets& datasets : {kTriplets, with(columns, kTriplets), with(rows, kTriplets)}) {
        const std::string solved = solveFile(folder, write(folder, datasets));
        checkNear(stored(solved, "/solution/r"), {1, -0.5, 0.25});
        checkNear(stored(solved, "/solution/u"), {0, 0, 0});
        // It is still a problem, and its solution can be replaced in place.
        checkNear(stored(solveFile(folder, solved), "/solution/r"), {1, -0.5, 0.25});
    }
}

TEST_CASE("FCLIB: a 2D problem with an equality") {
    // A particle of 2 kg falls at 1 m/s, and is made to slide at 3 m/s.
    const Folder folder;
    const Datasets datasets{{"spacedim", {2}},     {"vectors/mu", {0.5}}, {"vectors/f", {-2, 0}},
                            {"vectors/w", {0, 0}}, {"vectors/b", {-3}},   {"M/m", {2}},
                            {"M/n", {2}},          {"M/nz", {2}},         {"M/i", {0, 1}},
                            {"M/p", {0, 1}},       {"M/x", {2, 2}},       {"H/m", {2}},
                            {"H/n", {2}},          {"H/nz", {2}},         {"H/i", {0, 1}},
                            {"H/p", {0, 1}},       {"H/x", {1, 1}},       {"G/m", {2}},
                            {"G/n", {1}},          {"G/nz", {1}},         {"G/i", {1}},
                            {"G/p", {0}},          {"G/x", {1}}};
    const std::string solved = solveFile(folder, write(folder, datasets, "/fclib_global/"));
    checkNear(stored(solved, "/solution/r"), {2, -1});
    checkNear(stored(solved, "/solution/u"), {0, 3});
    checkNear(stored(solved, "/solution/v"), {0, 3});
    checkNear(stored(solved, "/solution/l"), {7});
}

TEST_CASE("FCLIB: what is written reads back as the same problem") {
    const Folder folder;
    exact::Problem global = test::brickWall({.size = 3, .agitation = 1});
    global.jacobian.entries.push_back({30, global.jacobian.columns++, 1});
    global.offset.push_back(0.05);
    global.bounds.push_back({-HUGE_VAL, HUGE_VAL});
    for (const exact::Problem& problem : {global, test::localForm(global)}) {
        fclib::write(folder / "p.hdf5", {problem, 3, "A wall", "Größe 3"});
        const fclib::File file = fclib::read(folder / "p.hdf5");
        CHECK(file.problem.form == problem.form);
        CHECK(file.title == "A wall");
        CHECK(file.description == "Größe 3");
        CHECK(test::fclibError(problem, solve(file.problem).impulses) < 1.01e-8);
    }
}

TEST_CASE("FCLIB: a file that does not add up is refused with its cause") {
    const Folder folder;
    const auto refused = [&](const Datasets& changes, const std::string& cause) {
        CHECK_THROWS_WITH(fclib::read(write(folder, with(changes, kTriplets))),
                          ContainsSubstring("p.hdf5: ") && ContainsSubstring(cause) && !ContainsSubstring("\n"));
    };
    refused({{"vectors/mu", {}}}, "/fclib_local/vectors/mu is missing");
    refused({{"vectors/mu", {0.5, 0.5}}}, "q has 3 entries, but must have 6");
    refused({{"vectors/mu", {-0.5}}}, "mu[0] is negative");
    refused({{"vectors/q", {0, NAN, 0}}}, "q[1] is not finite");
    refused({{"spacedim", {5}}}, "spacedim is 5");
    refused({{"W/m", {2e9}}}, "W is 2000000000 by 3");
    refused({{"W/nz", {-3}}}, "W/nz is -3");
    refused({{"W/nz", {6}}}, "W/p has 5 entries, but needs 6");
    refused({{"W/i", {2, 1, 0, 3, 2}}}, "entry 3 of /fclib_local/W is in row 3");
    refused({{"W/i", {2, 1, 0.5, 1, 2}}}, "W/i[2] is 0.5");
    refused({{"W/x", {3, 1, HUGE_VAL, 4, 5}}}, "W/x[2] is not finite");
    refused({{"W/nz", {-1}}, {"W/p", {0, 3, 2, 4}}}, "W/p must rise");
    refused({{"W/nz", {-1}}, {"W/p", {0, 1, 2, 2e9}}}, "W/x has 5 entries");
    refused({{"V/m", {3}}}, "vectors/s is missing");
    CHECK_THROWS_WITH(fclib::read(write(folder, kTriplets, "/fclib_global_rolling/")), ContainsSubstring("rolling"));
    CHECK_THROWS_WITH(fclib::read(write(folder, kTriplets, "/other/")), ContainsSubstring("neither /fclib_local"));
}

TEST_CASE("FCLIB: a truncated or foreign file is refused") {
    const Folder folder;
    const std::string bytes = readFile(write(folder, kTriplets));
    for (const std::size_t size : {std::size_t{9}, std::size_t{700}, bytes.size() / 2, bytes.size() - 1}) {
        CHECK_THROWS_WITH(fclib::read(folder.write("cut.hdf5", bytes.substr(0, size))), ContainsSubstring("truncated"));
    }
    CHECK_THROWS_WITH(fclib::read(folder.write("empty.hdf5", "")), ContainsSubstring("empty"));
    CHECK_THROWS_WITH(fclib::read(folder.write("text.hdf5", "{}")), ContainsSubstring("not an HDF5 file"));
    CHECK_THROWS_AS(fclib::read(folder / "absent.hdf5"), InputError);
}

TEST_CASE("FCLIB: Siconos's problems read as their baselines say, and are solved") {
    const char* data = std::getenv("JOSTLE_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
    const std::string folder = std::string(data != nullptr ? data : "") + "/fclib/";
    std::ifstream table(folder + "baselines.csv");
    if (data == nullptr || !table) SKIP("JOSTLE_TEST_DATA does not name a folder with fclib/baselines.csv");
    int count = 0;
    std::string line;
    for (std::getline(table, line); std::getline(table, line); ++count) {
        std::ranges::replace(line, ',', ' ');
        std::string name, form;
        int contacts = 0;
        double sizeOfQ = 0, errorAtZero = 0;
        std::istringstream(line) >> name >> form >> contacts >> sizeOfQ >> errorAtZero;
        INFO(name);
        const exact::Problem problem = fclib::read(folder + name).problem;
        CHECK(problem.contactCount() == contacts);
        const exact::Solution solution = solve(problem, {.keepsCurve = true});
        CHECK(std::abs(solution.curve.front().error / errorAtZero - 1) < 1e-8);
        CHECK(solution.converged());
        CHECK(test::fclibError(problem, solution.impulses) < 1.01e-8);
    }
    CHECK(count == 5);
}
