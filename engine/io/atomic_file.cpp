#include "engine/io/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <optional>
#include <utility>

#include "engine/io/input_error.h"

namespace jostle {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;
constexpr std::size_t kLongestStem = 230;  ///< Leaves room for the suffix within a name's 255 bytes.

/// The open descriptor that a path such as /dev/fd/1 stands for.
std::optional<int> descriptorNamedBy(const fs::path& path) {
    if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd") return {};
    const std::string name = path.filename();
    int descriptor = -1;
    std::from_chars(name.data(), name.data() + name.size(), descriptor);
    return descriptor;
}

/// Also where the last link leads to no file yet.
fs::path withLinksFollowed(fs::path path) {
    std::error_code ignored;
    for (int i = 0; i < kMostLinks && !descriptorNamedBy(path) && fs::is_symlink(path, ignored); ++i) {
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return path;
}

/// Makes a rename in it last through a power cut, where the file system can.
void syncFolderOf(const fs::path& file) {
    const int folder = open((file.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

}  // namespace

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)), target_(withLinksFollowed(path_)) {
    if (path_.empty()) throw InputError("the file to write has no name.");
    struct stat old{};
    if (const auto descriptor = descriptorNamedBy(target_)) {
        descriptor_ = fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
    } else if (stat(target_.c_str(), &old) != 0) {
        if (errno == ENOENT) openBeside();
    } else if (!S_ISREG(old.st_mode)) {
        descriptor_ = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (access(target_.c_str(), W_OK) == 0) {
        openBeside();
        // Only root may give a file away, and some file systems have no permissions at all.
        std::ignore = fchown(descriptor_, old.st_uid, old.st_gid);
        fchmod(descriptor_, old.st_mode & ALLPERMS);
    }
    if (descriptor_ < 0) fail();
}

AtomicFile::~AtomicFile() {
    if (kept_) working_.clear();
    discard();
}

void AtomicFile::openBeside() {
    const fs::path target = target_;
    const std::string stem = target.parent_path() / target.filename().string().substr(0, kLongestStem);
    for (int copy = 1; descriptor_ < 0; ++copy) {
        working_ = copy == 1 ? stem + ".partial" : fmt::format("{}.{}.partial", stem, copy);
        descriptor_ = open(working_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        if (descriptor_ < 0 && errno != EEXIST) fail();
    }
}

void AtomicFile::write(std::string_view bytes) {
    for (std::string_view rest = bytes; !rest.empty();) {
        const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
        if (written < 0 && errno != EINTR) {
            const int cause = errno;
            if (!working_.empty()) std::ignore = ftruncate(descriptor_, static_cast<off_t>(size_));
            errno = cause;
            fail();
        }
        if (written > 0) rest.remove_prefix(written);
    }
    size_ += bytes.size();
}

void AtomicFile::keep() {
    kept_ = true;
    struct stat old{};
    if (working_.empty() || (stat(target_.c_str(), &old) == 0 && old.st_size > 0)) return;
    if (rename(working_.c_str(), target_.c_str()) != 0) fail();
    working_ = target_;
}

void AtomicFile::commit() {
    if (!working_.empty() && fsync(descriptor_) != 0 && errno != EINVAL) fail();
    if (close(std::exchange(descriptor_, -1)) != 0) fail();
    if (working_.empty()) return;
    if (rename(working_.c_str(), target_.c_str()) != 0) fail();
    working_.clear();
    syncFolderOf(target_);
}

std::string AtomicFile::commitUnlessBeside() {
    if (isBeside()) return working_;
    commit();
    return {};
}

void AtomicFile::discard() noexcept {
    if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
    if (!working_.empty()) unlink(working_.c_str());
    working_.clear();
}

void AtomicFile::fail() const {
    std::string message = fmt::format("{}: cannot write the file: {}.", path_, std::generic_category().message(errno));
    if (kept_ && isBeside()) {
        message += fmt::format(" The older file is as it was, and what was written is in {}.", working_);
    } else if (kept_ && !working_.empty()) {
        message += " It holds what was written until then.";
    }
    throw InputError(message);
}

void writeFileAtomically(const std::string& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void copyFileAtomically(const std::string& from, const std::string& to) {
    std::ifstream source(from, std::ios::binary);
    AtomicFile file(to);
    std::string block(1 << 20, '\0');
    while (source) {
        source.read(block.data(), std::ssize(block));
        file.write(std::string_view(block).substr(0, source.gcount()));
    }
    if (!source.eof() || source.bad()) throw InputError(fmt::format("{}: cannot read the file.", from));
    file.commit();
}

}  // namespace jostle
