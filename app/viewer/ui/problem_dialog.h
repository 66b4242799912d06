#pragma once

#include <mutex>

#include "app/viewer/physics/background.h"
#include "app/viewer/ui/frame.h"
#include "engine/exact/solve.h"

namespace jostle::app {

/// What is known so far of an FCLIB file.
struct ProblemStudy {
    std::string summary;                     ///< Empty until the file is read.
    std::vector<exact::Solution> solutions;  ///< By exact::Method, without their vectors.
    std::string failure;
};

/// Solves an FCLIB file with each method in the background, and shows how their errors fall.
class ProblemDialog {
public:
    explicit ProblemDialog(std::string path);

    /// Returns false once the user has closed it.
    bool draw(const Frame& frame);

    [[nodiscard]] ProblemStudy study() const;
    [[nodiscard]] bool working() const { return !job_.done(); }

private:
    bool solve(const Cancelled& cancelled);

    std::string path_;
    bool againstTime_ = false;
    mutable std::mutex mutex_;
    ProblemStudy study_;
    Background<bool> job_;  ///< Last, as it uses the rest.
};

}  // namespace jostle::app
