#include <fmt/format.h>

#include "engine/exact/frame.h"
#include "engine/io/fclib/fclib.h"
#include "engine/io/input_error.h"
#include "engine/simulation.h"

namespace jostle::fclib {

WrittenStep writeStep(const std::string& path, const std::string& sceneName, const Simulation& before) {
    exact::FrameProblem frame = exact::problemOfStep(before);
    const WrittenStep written{before.steps() + 1, frame.problem.contactCount(), frame.eliminatedRows, frame.frozenRows};
    if (written.contacts == 0) {
        throw InputError(fmt::format("{}: nothing is written, because step {} has no contacts.", path, written.step));
    }
    const std::string description = frame.description();
    write(path, {std::move(frame.problem), 3, fmt::format("{}, step {}", sceneName, written.step), description});
    return written;
}

std::string WrittenStep::changes() const {
    std::string text;
    if (eliminatedRows > 0) text = fmt::format("{} rows of joints are eliminated", eliminatedRows);
    if (frozenRows == 0) return text;
    return fmt::format("{}{}{} bounded rows are frozen at their solved impulses", text, text.empty() ? "" : ", and ",
                       frozenRows);
}

}  // namespace jostle::fclib
