// An FCLIB file as text, so that a changed byte reaches jostle's reader and does not stop in the HDF5 library.
// Each line is a dataset, `PATH TYPE VALUE...`, whose type is int, long, float, double, table, text or group.
// `PATH empty COUNT` claims that many numbers and stores none. `damage PLACE BYTE` changes the finished file.
#pragma once

#include "engine/io/fclib/fclib.h"
#include "tests/fuzz/harness.h"

namespace jostle::fuzz {

/// A whole file is parsed in this process, where coverage and sanitizers see it. A damaged one goes to the reader's
/// child process, as every file does in the program. Throws InputError.
fclib::File readListedProblem(const Scratch& scratch, std::string_view listing);

}  // namespace jostle::fuzz
