#include "app/study/report/html.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "app/study/journal.h"
#include "app/study/statistics.h"
#include "engine/io/names.h"

namespace jostle::app {

/// The files in assets/report.
std::string_view embeddedReportFile(std::string_view name);

namespace {

std::string dataUrl(std::string_view bytes) {
    std::string url = "data:text/plain;charset=utf-8,";
    for (const char byte : bytes) {
        const bool plain =
            byte >= ' ' && byte <= '~' && std::string_view("%#&<>'").find(byte) == std::string_view::npos;
        url += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
    return url;
}

Section originOf(const Study& study, std::span<const Attachment> attachments) {
    std::set<std::string> machines;
    for (const RunResult& run : study.runs) machines.insert(escaped(run.machine));
    std::string links;
    for (const auto& [name, bytes] : attachments) {
        links += fmt::format("<a class='file' download='{0}' href='{1}'>{0}</a>", escaped(name), dataUrl(bytes));
    }
    return {
        "Origin",
        "All but the times and the memory come out the same, bit for bit, whenever this build runs the command.",
        fmt::format("<dl><dt>Command<dd><code>{}</code><dt>Commit<dd><code>{}</code><dt>Build<dd>{}"
                    "<dt>Machine<dd>{}<dt>Times<dd>Processor time of one thread, for a whole step without its metrics"
                    "<dt>Data<dd>{}</dl>",
                    escaped(study.head.command), escaped(study.head.commit), escaped(study.head.build),
                    fmt::join(machines, "<br>"), links)};
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : text) {
        const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
        html += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
    }
    return html;
}

std::string numberText(double value) {
    if (std::isnan(value)) return "–";
    if (value < 0) return "−" + numberText(-value);
    if (value == 0) return "0";
    if (value < 1e-4 || value >= 1e7) {
        std::string text = fmt::format("{:.1e}", value);
        if (const std::size_t sign = text.find_first_of("+-"); sign != std::string::npos) {
            text.replace(sign, text[sign + 1] == '0' ? 2 : 1, text[sign] == '-' ? "−" : "");
        }
        return text;
    }
    if (value < 999.5) return fmt::format("{:.3g}", value);
    std::string digits = fmt::format("{:.0f}", value);
    for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) digits.insert(place, ",");
    return digits;
}

std::string changeText(double share) {
    if (!std::isfinite(share)) return "–";
    if (share >= 3) return "×" + numberText(share);
    // "−100%" would say that nothing is left.
    const int decimals = share > 0 && share < 0.001 ? 3 : share > 0 && share < 0.02 ? 1 : 0;
    return fmt::format("{}{:.{}f}%", share < 1 ? "−" : "+", 100 * std::abs(share - 1), decimals);
}

std::string wordCell(std::string_view text, std::string_view style) {
    return fmt::format("<td class='{}'>{}", style, escaped(text));
}

std::string numberCell(double value, std::string_view style) {
    return fmt::format("<td class='n {}' data-v='{:.6g}'>{}", style, value, numberText(value));
}

std::string estimateCell(const Estimate& estimate, bool isLogarithm) {
    const auto shown = [&](double value) { return isLogarithm ? std::exp(value) : value; };
    if (estimate.freedom < 1) return numberCell(shown(estimate.value));
    return fmt::format("{}<small>{} to {}</small>", numberCell(shown(estimate.value)),
                       numberText(shown(estimate.low())), numberText(shown(estimate.high())));
}

std::string pCell(double p) { return wordCell(p < 1e-15 ? "< 1e−15" : numberText(p), "n"); }

std::string tableOf(const std::vector<std::string>& headings, std::span<const std::string> rowsHtml, bool isLong) {
    std::string html = fmt::format("<div class='table{}'><table><thead><tr>", isLong ? " long" : "");
    for (const std::string_view heading : headings) {
        const bool numbers = heading.starts_with('>');
        html += fmt::format("<th{}>{}", numbers ? " class='n'" : "", escaped(heading.substr(numbers ? 1 : 0)));
    }
    html += "<tbody>\n";
    for (const std::string& row : rowsHtml) html += "<tr>" + row + '\n';
    return html + "</table></div>\n";
}

std::string cardOf(std::string_view label, std::string_view valueHtml, std::string_view note) {
    return fmt::format("<div class='card'><span>{}</span><b>{}</b><span>{}</span></div>\n", escaped(label), valueHtml,
                       escaped(note));
}

std::string toHtml(const Page& page, const Study& study, std::span<const Attachment> attachments) {
    std::vector<Section> sections = page.sections;
    sections.push_back(originOf(study, attachments));
    std::string links, body;
    for (const auto& [title, introduction, html] : sections) {
        links += fmt::format("<a href='#{}'>{}</a>", escaped(folded(title)), escaped(title));
        body += fmt::format("<section id='{}'><h2>{}</h2>\n<p>{}</p>\n{}</section>\n", escaped(folded(title)),
                            escaped(title), escaped(introduction), html);
    }
    return fmt::format(
        "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<link rel='icon' href='data:,'>\n"
        "<title>jostle: {0}</title>\n<style>\n{1}</style></head><body>\n<nav><b>jostle</b>{2}</nav>\n"
        "<main><header><h1>{0}</h1><p>{3}</p></header>\n{4}{5}</main>\n<script>\n{6}</script></body></html>\n",
        escaped(page.title), embeddedReportFile("report.css"), links, escaped(page.subtitle), page.topHtml, body,
        embeddedReportFile("report.js"));
}

}  // namespace jostle::app
