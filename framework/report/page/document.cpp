#include "report/page/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/installation.hpp"
#include "base/text.hpp"
#include "io/files.hpp"

namespace flockfit::report {
namespace {

constexpr std::array page_scripts{"chart.min.js", "theme.js", "axes.js", "traces.js", "marks.js",
                                  "heat-map.js",  "svg.js",   "save.js", "figures.js"};

/// The policy lets the page load nothing, and send nothing.
constexpr std::string_view page_frame = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<title>{}</title>
<style>
{}</style>
</head>
<body>
<main>
{}</main>
<footer>Written by flockfit {}. Charts are drawn by Chart.js, under the MIT licence.</footer>
{}</body>
</html>
)html";

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    letter == '<' ? safe += "&lt;" : letter == '>' ? safe += "&gt;" : letter == '&' ? safe += "&amp;" : safe += letter;
  }
  return safe;
}

std::string element(std::string_view tag, std::string_view text, std::string_view css_class = "") {
  if (css_class.empty()) return fmt::format("<{0}>{1}</{0}>", tag, escaped(text));
  return fmt::format("<{0} class=\"{2}\">{1}</{0}>", tag, escaped(text), css_class);
}

std::string bullets(const Notes& items) {
  constexpr std::size_t most = 50;
  std::string html = "<ul>";
  for (std::size_t index = 0; index < std::min(items.size(), most); ++index) html += element("li", items[index]);
  if (items.size() > most) html += element("li", fmt::format("and {} more", items.size() - most));
  return html + "</ul>";
}

std::string definitions(std::span<const Fact> facts, std::string_view css_class) {
  std::string html = fmt::format("<dl class=\"{}\">", css_class);
  for (const Fact& fact : facts) html += "<div>" + element("dt", fact.label) + element("dd", fact.text) + "</div>";
  return html + "</dl>\n";
}

}  // namespace

Document::Document(std::string_view kind, std::string_view title)
    : title_(fmt::format("{} {}", kind, title)),
      body_(fmt::format("<header>{}{}</header>\n", element("p", kind), element("h1", title))) {}

void Document::verdict(std::span<const std::string> sentences, bool good) {
  body_ += good ? "<div class=\"verdict\">" : "<div class=\"verdict poor\">";
  for (const std::string& sentence : sentences) body_ += element("p", sentence);
  body_ += "</div>\n";
}

void Document::warnings(const Notes& warnings) {
  if (warnings.empty()) return;
  body_ += fmt::format("<div class=\"warnings\">{}{}</div>\n", element("h3", counted(warnings.size(), "warning")),
                       bullets(warnings));
}

void Document::highlights(std::span<const Fact> figures) {
  if (!figures.empty()) body_ += definitions(figures, "highlights");
}

void Document::section(std::string_view title) {
  pending_ = element("h2", title) + '\n';
}

void Document::chart(const Chart& chart) {
  if (std::ranges::all_of(chart.traces, [](const Trace& trace) { return trace.x.empty(); })) return;
  card(chart.title, "<script type=\"application/json\">" + chart_json(chart) + "</script>", chart.caption, chart.wide);
}

void Document::table(std::string_view title, const TextTable& table, std::string_view caption) {
  if (table.rows.size() < 2) return;
  std::vector<std::string_view> classes;
  for (std::size_t column = 0; column < table.rows[0].size(); ++column) {
    classes.emplace_back(table.is_numeric(column) ? "number" : "");
  }
  std::string html = "<div class=\"scroll\" tabindex=\"0\"><table>";
  for (const auto& row : table.rows) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      html += element(&row == table.rows.data() ? "th" : "td", row[column], classes.at(column));
    }
    html += "</tr>\n";
  }
  card(title, html + "</table></div>", caption, classes.size() > 4);
}

void Document::facts(std::string_view title, std::span<const Fact> facts) {
  card(title, definitions(facts, "facts"));
}

void Document::list(std::string_view title, const Notes& items) {
  if (!items.empty()) card(title, bullets(items));
}

void Document::card(std::string_view title, std::string_view content, std::string_view caption, bool wide) {
  body_ += fmt::format("{}<figure{}>{}{}{}</figure>\n", std::exchange(pending_, ""), wide ? " class=\"wide\"" : "",
                       element("h3", title), content, caption.empty() ? "" : element("figcaption", caption));
}

std::string Document::html() const {
  const std::filesystem::path assets = share_folder() / "report";
  std::string scripts;
  for (const char* name : page_scripts) scripts += "<script>\n" + read_file(assets / name) + "</script>\n";
  return fmt::format(page_frame, escaped(title_), read_file(assets / "page.css"), body_, version(), scripts);
}

}  // namespace flockfit::report
