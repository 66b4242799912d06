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

    /// Unbuffered, so the bytes outlive the process. A kept file gets all of them or none.
    void write(std::string_view bytes);

    /// Where the bytes are for now, for another program to write them.
    [[nodiscard]] const std::string& workingPath() const { return working_.empty() ? path_ : working_; }

    /// For a format that is of use unfinished: it stays without a commit. It moves to its path at once, unless a file
    /// with something in it is there.
    void keep();

    void commit();

    /// For a kept file that must not replace an older one. Returns where it then stays, or else nothing.
    std::string commitUnlessBeside();

    /// Removes it, even if it was kept.
    void discard() noexcept;

private:
    [[nodiscard]] bool isBeside() const { return !working_.empty() && working_ != target_; }
    void openBeside();
    [[noreturn]] void fail() const;

    std::string path_;
    std::string target_;   ///< The path with its links followed.
    std::string working_;  ///< Empty if there is nothing to rename or remove.
    int descriptor_ = -1;
    std::size_t size_ = 0;  ///< After the last whole write.
    bool kept_ = false;
};

/// Leaves at `path` either all of `bytes` or what was there before. Throws InputError.
void writeFileAtomically(const std::string& path, std::string_view bytes);

/// The same with another file's bytes.
void copyFileAtomically(const std::string& from, const std::string& to);

}  // namespace jostle
