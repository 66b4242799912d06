#include "app/viewer/ui/file_watch.h"

namespace jostle::app {
namespace {

/// Between two looks. A change counts once the files have rested for that long, so that none is read half written.
constexpr std::chrono::milliseconds kInterval{150};

/// An editor may take a file away, or empty it, a while before it has written the new one.
constexpr std::chrono::milliseconds kAbsence{1500};

}  // namespace

std::vector<FileWatch::Stamp> FileWatch::stampsOf(const std::vector<std::string>& files) {
    std::vector<Stamp> stamps;
    stamps.reserve(files.size());
    for (const std::string& file : files) {
        std::error_code error;
        const auto written = std::filesystem::last_write_time(file, error);
        const std::uintmax_t size = std::filesystem::file_size(file, error);
        stamps.push_back({written, size, error || size == 0});
    }
    return stamps;
}

bool FileWatch::poll(const std::vector<std::string>& files, Clock::time_point now) {
    if (files != files_) {
        files_ = files;
        loaded_ = seen_ = stampsOf(files);
    }
    if (now - looked_ < kInterval) return false;
    looked_ = now;
    if (std::vector<Stamp> stamps = stampsOf(files); stamps != seen_) {
        seen_ = std::move(stamps);
        changed_ = now;
        return false;
    }
    if (seen_ == loaded_ || (std::ranges::any_of(seen_, &Stamp::missing) && now - changed_ < kAbsence)) return false;
    loaded_ = seen_;
    return true;
}

}  // namespace jostle::app
