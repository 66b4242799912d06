#pragma once

#include "app/commands/output.h"
#include "app/study/journal.h"

namespace jostle::app {

/// The files of a report, which are all named after its page.
class ReportFiles {
public:
    /// By default the page is jostle-KIND.html. Throws InputError if its name will not do.
    ReportFiles(const std::optional<std::string>& page, std::string kind);

    [[nodiscard]] std::vector<std::string> paths() const;

    /// Where that shard, or the whole study, keeps its runs.
    [[nodiscard]] std::string journal(const Shard& shard) const;

    /// Writes them all, and returns the command's result. Throws InputError.
    [[nodiscard]] Json write(const Study& study) const;

private:
    [[nodiscard]] std::vector<std::string> tables() const;
    [[nodiscard]] std::string csvPath(const std::string& table) const;

    std::string kind_, page_, stem_;
};

}  // namespace jostle::app
