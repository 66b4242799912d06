// The parts of a report's page. What takes `html` leaves it as it is, and all other text is escaped.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jostle::app {

struct Estimate;
struct Study;

/// Safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);

/// To three digits, or a dash for NaN.
std::string numberText(double value);

/// A share of 0.77 is "−23%".
std::string changeText(double share);

// Each is a whole cell of a table's row.
std::string wordCell(std::string_view text, std::string_view style = "");
std::string numberCell(double value, std::string_view style = "");
std::string estimateCell(const Estimate& estimate, bool isLogarithm = false);
std::string pCell(double p);

/// A heading that begins with '>' is that of a column of numbers. A `long` table scrolls, sorts and can be searched.
std::string tableOf(const std::vector<std::string>& headings, std::span<const std::string> rowsHtml,
                    bool isLong = false);

/// A large figure at the top of the page.
std::string cardOf(std::string_view label, std::string_view valueHtml, std::string_view note);

struct Section {
    std::string_view title;
    std::string introduction, html;
};

/// A file that the page carries, and offers to save.
struct Attachment {
    std::string name, bytes;
};

struct Page {
    std::string title, subtitle;
    std::string topHtml;
    std::vector<Section> sections;
};

/// With a last section that says where the study came from. It needs no other file.
std::string toHtml(const Page& page, const Study& study, std::span<const Attachment> attachments);

}  // namespace jostle::app
