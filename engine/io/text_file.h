#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace jostle {

/// Returns a file's bytes by its path, or nothing if there is no such file. An empty one stands for the disk.
using FileSource = std::function<std::optional<std::string>(const std::string& path)>;

/// Lists the files that this thread reads from disk while it lives.
class FileLog {
public:
    FileLog();
    ~FileLog();
    FileLog(const FileLog&) = delete;
    FileLog& operator=(const FileLog&) = delete;
    FileLog(FileLog&&) = delete;
    FileLog& operator=(FileLog&&) = delete;

    /// For one that is read by other means than readFile().
    static void note(const std::filesystem::path& path);

    /// Absolute, and each once.
    [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

private:
    FileLog* outer_;
    std::vector<std::string> paths_;
};

/// A file's bytes. Throws InputError.
std::string readFile(const std::string& path, const FileSource& files = {});

bool isFile(const std::filesystem::path& path, const FileSource& files = {});

/// UTF-8 without a byte order mark, from UTF-8, UTF-16, UTF-32 or Windows-1252. Nothing if it is none of those.
std::optional<std::string> decodeText(std::string bytes);

/// Both of those. Throws InputError.
std::string readTextFile(const std::string& path, const FileSource& files = {});

/// The file that another in `folder` means by `reference`. Where none has that very name, it may have been written on
/// Windows: with backslashes, and in other letter case.
std::filesystem::path findFile(const std::filesystem::path& folder, std::string reference);

}  // namespace jostle
