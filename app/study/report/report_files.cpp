#include "app/study/report/report_files.h"

#include <fmt/format.h>

#include <filesystem>
#include <list>
#include <nlohmann/json.hpp>

#include "app/study/report/pages.h"
#include "app/study/report/tables.h"
#include "engine/io/atomic_file.h"
#include "engine/io/names.h"

namespace jostle::app {

ReportFiles::ReportFiles(const std::optional<std::string>& page, std::string kind)
    : kind_(std::move(kind)), page_(page.value_or("jostle-" + kind_ + ".html")) {
    const std::string extension = lowerCase(std::filesystem::path(page_).extension());
    if (extension != ".html" && extension != ".htm") {
        throw InputError(fmt::format("--report: must name a file that ends in .html, not {}.", inQuotes(page_)));
    }
    stem_ = page_.substr(0, page_.size() - extension.size());
    for (const std::string& path : paths()) {
        std::error_code ignored;
        if (std::filesystem::is_directory(path, ignored))
            throw InputError(fmt::format("--report: {} is a folder.", path));
    }
}

std::vector<std::string> ReportFiles::tables() const {
    if (kind_ == "suite") return {"runs", "claims", "comparisons", "losses"};
    return {"runs", "settings"};
}

std::string ReportFiles::csvPath(const std::string& table) const {
    return table == "runs" ? stem_ + ".csv" : fmt::format("{}.{}.csv", stem_, table);
}

std::vector<std::string> ReportFiles::paths() const {
    std::vector<std::string> all{page_, stem_ + ".json"};
    for (const std::string& table : tables()) all.push_back(csvPath(table));
    return all;
}

std::string ReportFiles::journal(const Shard& shard) const {
    return shard.count == 1 ? stem_ + ".progress"
                            : fmt::format("{}.shard-{}-of-{}.jsonl", stem_, shard.index, shard.count);
}

Json ReportFiles::write(const Study& study) const {
    Json data = toJson(study);
    std::vector<Attachment> attachments;
    // All are written before any takes its place, so that a full disk leaves no mixture of two reports.
    std::list<AtomicFile> files;
    for (const std::string& table : tables()) {
        attachments.push_back({std::filesystem::path(csvPath(table)).filename(), toCsv(data[table])});
        files.emplace_back(csvPath(table)).write(attachments.back().bytes);
    }
    files.emplace_back(stem_ + ".json").write(data.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
    files.emplace_back(page_).write(toHtml(kind_ == "suite" ? suitePage(study) : sweepPage(study), study, attachments));
    for (AtomicFile& file : files) file.commit();

    // Only the table that answers the command's question is printed.
    for (const std::string& table : tables()) {
        if (table != (kind_ == "suite" ? "claims" : "runs")) data.erase(table);
    }
    data["files"] = paths();
    return data;
}

}  // namespace jostle::app
