// A journal holds a study's finished runs, as JSON lines: a head, then one line for each run. It lets a study go on
// after an interruption, and is what a shard leaves for merging.
#pragma once

#include "app/study/run_result.h"
#include "app/study/shard.h"

namespace jostle::app {

/// What a study is. Its runs belong together only if all but `commit` agree.
struct StudyHead {
    std::string kind;     ///< "suite" or "sweep".
    std::string command;  ///< With every flag that changes a result, and no other.
    std::string inputs;   ///< A hash of the files that it reads.
    std::string build, commit;
    int runCount = 0;

    /// How `other` differs, as in `comes from another build, "x"`; empty if it does not.
    [[nodiscard]] std::string objectionTo(const StudyHead& other) const;
};

/// All or some of a study's runs.
struct Study {
    StudyHead head;
    Shard shard;
    int shardRunCount = 0;
    std::vector<RunResult> runs;  ///< By index.
};

/// One that is open for writing, which no other process can be at the same time. Its functions throw InputError.
class Journal {
public:
    /// Takes up what the file holds of `study`, unless that is to `restart`. Refuses a file of any other study.
    Journal(std::string path, Study study, bool restart);
    ~Journal();
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    Journal(Journal&&) = delete;
    Journal& operator=(Journal&&) = delete;

    [[nodiscard]] const Study& study() const { return study_; }
    [[nodiscard]] const std::string& path() const { return path_; }

    void add(RunResult run);

    /// Removes the file, once its results are safe elsewhere.
    void remove();

private:
    void takeUp(bool restart);
    void append(std::string_view line);
    [[noreturn]] void fail() const;

    std::string path_;
    Study study_;
    int descriptor_ = -1;
};

/// The whole study, from its shards' journals. Throws InputError, which names every shard that is missing, repeated,
/// unfinished or of another study.
Study mergeJournals(std::span<const std::string> paths);

}  // namespace jostle::app
