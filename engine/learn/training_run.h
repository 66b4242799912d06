#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace jostle {

/// Solves the cases of training's stages on the caller's threads, and notes each result in a progress file, so that a
/// run that was killed goes on where it stopped.
class TrainingRun {
public:
    using Result = std::vector<double>;
    using Watcher = std::function<void(std::string_view stage, int done, int count)>;

    /// Takes up what the file holds for this seed. With an empty path, nothing is kept. Throws InputError.
    TrainingRun(std::uint32_t seed, std::string progressPath, Watcher watcher = {});

    [[nodiscard]] std::uint32_t seed() const { return seed_; }

    /// solveCase(i) for each i below `count`. It must depend only on the seed and i, and not throw. `stage` is one
    /// word.
    std::vector<Result> solve(const std::string& stage, int count, const std::function<Result(int)>& solveCase);

    /// How many results have come from the file.
    [[nodiscard]] int resumed() const { return resumed_; }

    /// Removes the file, once the model is safe.
    void finish();

private:
    void read(std::string_view lines);
    void restartFile();
    void append(std::string_view lines);

    std::uint32_t seed_;
    std::string path_;
    Watcher watcher_;
    std::ofstream file_;
    std::map<std::string, std::vector<Result>> stages_;  ///< The first so many results of each.
    int resumed_ = 0;
};

}  // namespace jostle
