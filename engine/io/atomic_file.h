#pragma once

#include <string>
#include <string_view>

namespace jostle {

/// A file that grows beside its path, as PATH.partial, and takes its place when it is whole. It keeps the permissions
/// of the file that it replaces, and follows symbolic links. A pipe, a device or /dev/stdout is simply written to. Its
/// functions throw InputError.
class AtomicFile {
public:
    explicit AtomicFile(std::string path);

    /// Removes what was neither committed nor kept.
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    AtomicFile(AtomicFile&&) = delete;
    AtomicFile& operator=(AtomicFile&&) = delete;

    /// Unbuffered, so the bytes outlive the process.
    void write(std::string_view bytes);

    /// Where the bytes are for now, for another program to write them.
    [[nodiscard]] const std::string& workingPath() const { return working_.empty() ? path_ : working_; }

    /// For a format that is of use unfinished: it stays without a commit. It moves to its path at once, unless a file
    /// with something in it is there.
    void keep();

    void commit();

    /// Removes it, even if it was kept.
    void discard() noexcept;

private:
    void openBeside();
    [[noreturn]] void fail() const;

    std::string path_;
    std::string target_;   ///< The path with its links followed.
    std::string working_;  ///< Empty if there is nothing to rename or remove.
    int descriptor_ = -1;
    bool kept_ = false;
};

/// Leaves at `path` either all of `bytes` or what was there before. Throws InputError.
void writeFileAtomically(const std::string& path, std::string_view bytes);

/// The same with another file's bytes.
void copyFileAtomically(const std::string& from, const std::string& to);

}  // namespace jostle
