#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/installation.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "report/markup.hpp"
#include "report/report.hpp"

namespace flockfit::report {
namespace {

constexpr std::array page_scripts{"chart.min.js", "theme.js",   "axes.js",  "traces.js", "marks.js",
                                  "heat-map.js",  "tiles.js",   "svg.js",   "save.js",   "zoom.js",
                                  "picker.js",    "figures.js", "tables.js"};

/// The content security policy stops the page from loading or sending anything.
constexpr std::string_view page_opening = R"html(<!DOCTYPE html>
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
)html";

std::string element(std::string_view tag, std::string_view text, std::string_view css_class = "") {
  if (css_class.empty()) return fmt::format("<{0}>{1}</{0}>", tag, xml_text(text));
  return fmt::format("<{0} class=\"{2}\">{1}</{0}>", tag, xml_text(text), css_class);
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
  for (const Fact& fact : facts) {
    if (fact.shown != Shown::on_terminal)
      html += "<div>" + element("dt", fact.label) + element("dd", fact.text) + "</div>";
  }
  return html + "</dl>\n";
}

Json axis_json(const ChartAxis& axis) {
  Json json{
      {"label", axis.label}, {"kind", name_of(axis.kind)}, {"categories", axis.categories}, {"onTop", axis.on_top}};
  if (axis.low) json["low"] = *axis.low;
  if (axis.high) json["high"] = *axis.high;
  return json;
}

/// The chart's numbers as a script element. No "<" is left in them, so that no name can close the element.
std::string chart_script(const Chart& chart) {
  Json json{{"title", chart.title},   {"x", axis_json(chart.x)}, {"y", axis_json(chart.y)},
            {"marks", Json::array()}, {"zooms", chart.zooms},    {"keepsLegend", chart.keeps_legend}};
  for (const Chart::Mark& mark : chart.marks) json["marks"].push_back({{"label", mark.label}, {"x", mark.x}});
  for (const Trace& trace : chart.traces) {
    json["traces"].push_back({{"name", trace.name},
                              {"style", name_of(trace.style)},
                              {"colour", trace.colour},
                              {"box", trace.box},
                              {"details", trace.details},
                              {"x", trace.x},
                              {"y", trace.y},
                              {"more", trace.more}});
  }
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  return "<script type=\"application/json\">" + boost::replace_all_copy(text, "<", "\\u003c") + "</script>";
}

/// Renders each block as a card. The cards of a section flow into as many columns as fit.
class Cards {
 public:
  void operator()(const Heading& heading) { pending_heading_ = element("h2", heading.text) + '\n'; }

  void operator()(const FactList& list) {
    if (!list.facts.empty()) add(list.title, definitions(list.facts, "facts"));
  }

  void operator()(const NoteList& list) {
    if (!list.notes.empty()) add(list.title, bullets(list.notes));
  }

  void operator()(const Charts& charts) {
    for (const Chart& chart : charts()) {
      if (chart.has_points()) add(chart.title, chart_script(chart), chart.caption, chart.wide);
    }
  }

  void operator()(const Table& table) {
    const auto& rows = table.cells.rows;
    if (table.shown == Shown::on_terminal || rows.size() < 2) return;
    std::vector<std::string_view> classes;
    for (std::size_t column = 0; column < rows[0].size(); ++column) {
      classes.emplace_back(table.cells.is_numeric(column) ? "number" : "");
    }
    constexpr std::size_t most_unscrolled_rows = 35;
    constexpr std::size_t longest_unbroken = 16;
    std::string html =
        fmt::format(R"(<div class="table{}><table data-keys="{}"><thead>)",
                    rows.size() > most_unscrolled_rows ? R"( tall" tabindex="0")" : "\"", table.cells.key_columns);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      html += table.cells.starts_group(row) ? "<tr class=\"group\">" : "<tr>";
      for (std::size_t column = 0; column < rows[row].size(); ++column) {
        const std::string& cell = rows[row][column];
        std::string css_class(table.cells.bold.contains({row, column}) ? "number best" : classes.at(column));
        if (cell.size() > longest_unbroken && (row == 0 || css_class.empty())) css_class += " long";
        html += element(row == 0 ? "th" : "td", cell, css_class);
      }
      html += row == 0 ? "</tr></thead>\n" : "</tr>\n";
    }
    const char* const gap = table.caption.empty() || table.hint.empty() ? "" : " ";
    add(table.title, html + "</table></div>", table.caption + gap + table.hint, classes.size() > 6);
  }

  [[nodiscard]] const std::string& html() const { return html_; }

 private:
  void add(std::string_view title, std::string_view content, std::string_view caption = "", bool wide = false) {
    html_ +=
        fmt::format("{}<figure{}>{}{}{}</figure>\n", std::exchange(pending_heading_, ""), wide ? " class=\"wide\"" : "",
                    element("h3", title), content, caption.empty() ? "" : element("figcaption", caption));
  }

  std::string html_;
  /// The heading of a section that has no card yet.
  std::string pending_heading_;
};

}  // namespace

std::string page(const Report& report) {
  std::string body = fmt::format("<header>{}{}</header>\n", element("p", report.kind), element("h1", report.subject));
  body += fmt::format("<div class=\"verdict{}\">", !report.useful           ? " poor"
                                                   : report.trails_baseline ? " trailing"
                                                                            : "");
  for (const std::string& paragraph : report.verdict) body += element("p", paragraph);
  body += "</div>\n";
  if (!report.warnings.empty()) {
    body += fmt::format("<div class=\"warnings\">{}{}</div>\n",
                        element("h3", counted(report.warnings.size(), "warning")), bullets(report.warnings));
  }
  if (!report.highlights.empty()) body += definitions(report.highlights, "highlights");
  Cards cards;
  for (const Block& block : report.blocks) std::visit(cards, block);

  const std::filesystem::path assets = share_folder() / "report";
  const Json look{{"palette", palette}, {"dashes", dashes}, {"heatColours", heat_colours}};
  // The scripts are most of a small page, so they are copied only once.
  constexpr std::size_t room_for_scripts = 1 << 18;
  std::string html;
  html.reserve(cards.html().size() + room_for_scripts);
  fmt::format_to(std::back_inserter(html), page_opening, xml_text(report.kind + " " + report.subject),
                 read_file(assets / "page.css"), body + cards.html(), version());
  html += fmt::format("<script>const LOOK = {};</script>\n", look.dump());
  for (const char* name : page_scripts)
    html.append("<script>\n").append(read_file(assets / name)).append("</script>\n");
  html += "</body>\n</html>\n";
  return html;
}

}  // namespace flockfit::report
