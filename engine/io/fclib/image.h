// HDF5 files in memory. The library is used in child processes only (see runIsolated), because a damaged file can crash
// it, and it never touches the disk, so that saves are atomic.
#pragma once

#include <highfive/H5File.hpp>
#include <string>

#include "engine/io/fclib/fclib.h"

namespace jostle::fclib {

/// From a file's bytes, or a new file for none. It also stops the library from printing its errors.
HighFive::File openImage(const std::string& bytes, bool writable);

std::string bytesOf(HighFive::File& file);

/// What read() does in its child process. Throws InputError, which names `path`.
File parseImage(const std::string& path, const std::string& bytes);

}  // namespace jostle::fclib
