#include "app/study/shard.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>
#include <set>

using namespace jostle::app;
using Catch::Matchers::ContainsSubstring;

namespace {

using Environment = std::map<std::string, std::string>;

Shard shardIn(const Environment& environment, const std::optional<std::string>& flag = {}) {
    return chooseShard(
        flag, [&](const char* name) { return environment.contains(name) ? environment.at(name).c_str() : nullptr; });
}

Environment array(int task, int first, int last, int count) {
    return {{"SLURM_ARRAY_TASK_ID", std::to_string(task)},
            {"SLURM_ARRAY_TASK_MIN", std::to_string(first)},
            {"SLURM_ARRAY_TASK_MAX", std::to_string(last)},
            {"SLURM_ARRAY_TASK_COUNT", std::to_string(count)}};
}

}  // namespace

TEST_CASE("a shard comes from the flag, or else from the scheduler") {
    CHECK(shardIn({}).count == 1);
    CHECK(shardIn(array(3, 1, 8, 8)).text() == "3/8");
    CHECK(shardIn(array(3, 1, 8, 8), "1/1").count == 1);
    CHECK(shardIn({{"OMPI_COMM_WORLD_RANK", "2"}, {"OMPI_COMM_WORLD_SIZE", "4"}}, "Auto").text() == "2/4");
    CHECK(shardIn({{"PMI_RANK", "0"}, {"PMI_SIZE", "4"}}).place() == shardIn({}, "4/4").place());
    CHECK(shardIn({{"SLURM_PROCID", "1"}, {"SLURM_STEP_NUM_TASKS", "3"}}).text() == "1/3");
    CHECK(shardIn({{"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "3"}}).count == 1);
}

TEST_CASE("the ranks of an array's tasks cover every shard once") {
    for (const int first : {0, 1}) {
        std::set<int> places;
        for (int task = first; task < first + 3; ++task) {
            for (const char* rank : {"0", "1"}) {
                Environment environment = array(task, first, first + 2, 3);
                environment.insert({{"PMI_RANK", rank}, {"PMI_SIZE", "2"}});
                CHECK(shardIn(environment).count == 6);
                places.insert(shardIn(environment).place());
            }
        }
        CHECK(places == std::set{0, 1, 2, 3, 4, 5});
    }
}

TEST_CASE("a shard is never guessed") {
    for (const char* flag : {"", "2", "3/2", "-1/2", "1/0", "a/b", "1/2/3", "1.5/2", "auto"}) {
        CHECK_THROWS_WITH(shardIn({}, flag), ContainsSubstring("--shard"));
    }
    CHECK_THROWS_WITH(shardIn(array(3, 3, 3, 1)), ContainsSubstring("Slurm array"));
    CHECK_THROWS_WITH(shardIn(array(1, 1, 7, 2)), ContainsSubstring("Slurm array"));
    CHECK_THROWS_WITH(shardIn({{"SLURM_ARRAY_TASK_ID", "1"}}), ContainsSubstring("SLURM_ARRAY_TASK_COUNT"));
    CHECK_THROWS_WITH(shardIn({{"PMI_RANK", "4"}, {"PMI_SIZE", "4"}}), ContainsSubstring("PMI_RANK"));
}
