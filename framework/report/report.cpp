#include "report/report.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/parallel.hpp"
#include "report/charts/chart_files.hpp"
#include "report/markup.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

/// Wraps the text at spaces. With a label, the text is indented to its right.
std::string wrapped(std::string_view label, std::string_view text) {
  constexpr std::size_t widest_line = 100;
  const std::size_t indent = label.empty() ? 0 : 12;
  std::string lines;
  std::string line = indent == 0 ? "" : fmt::format("{:{}}", label, indent);
  for (const std::string& word : split(text, ' ')) {
    if (line.size() > indent && line.size() + word.size() >= widest_line) {
      lines += line + '\n';
      line.assign(indent, ' ');
    }
    line += (line.size() > indent ? " " : "") + word;
  }
  return lines + line + '\n';
}

std::string fact_lines(const Fact& fact) {
  std::string lines;
  for (const std::string& line : split(fact.text, '\n')) lines += wrapped(lines.empty() ? fact.label : " ", line);
  return lines;
}

/// The tables that are shown in this place or everywhere.
std::vector<Table> text_tables(const Report& report, Shown place) {
  std::vector<Table> tables;
  for (const Block& block : report.blocks) {
    const auto* table = std::get_if<Table>(&block);
    if (table != nullptr && (table->shown == Shown::everywhere || table->shown == place)) tables.push_back(*table);
  }
  return tables;
}

void write_output(const std::filesystem::path& path, const OutputFile& output) {
  std::filesystem::create_directories(path.parent_path());
  File file(path, O_WRONLY | O_CREAT | O_TRUNC);
  const auto* whole = std::get_if<OutputFile::Whole>(&output.content);
  whole != nullptr ? file.write((*whole)()) : std::get<OutputFile::Streamed>(output.content)(file);
  file.sync();
}

/// Computes each chart once, for both the page and its own files.
Report with_charts_computed(Report report) {
  parallel_for(report.blocks.size(), [&](std::size_t index) {
    if (auto* charts = std::get_if<Charts>(&report.blocks[index])) *charts = [all = (*charts)()] { return all; };
  });
  return report;
}

void write_figures(const std::filesystem::path& folder, const Report& report) {
  std::vector<std::pair<std::string, Chart>> figures;
  std::set<std::string> taken;
  for (const Block& block : report.blocks) {
    const auto* charts = std::get_if<Charts>(&block);
    for (Chart& chart : charts != nullptr ? (*charts)() : std::vector<Chart>()) {
      if (!chart.has_points()) continue;
      std::string stem = file_stem(chart);
      for (int copy = 2; !taken.insert(stem).second; ++copy) stem = fmt::format("{}-{}", file_stem(chart), copy);
      figures.emplace_back(stem, std::move(chart));
    }
  }
  if (!figures.empty()) std::filesystem::create_directories(folder);
  parallel_for(figures.size(), [&](std::size_t index) {
    const auto& [stem, chart] = figures[index];
    File(folder / (stem + ".svg"), O_WRONLY | O_CREAT | O_TRUNC).write(chart_svg(chart));
    File(folder / (stem + ".csv"), O_WRONLY | O_CREAT | O_TRUNC).write(chart_csv(chart));
  });
}

/// The page and its figures are not synced to the disk. There can be hundreds, and a resumed run makes them again.
void write_pictures(const std::filesystem::path& folder, const Report& report) {
  const Report drawn = with_charts_computed(report);
  parallel_for(2, [&](std::size_t index) {
    index == 0 ? write_figures(folder / "figures", drawn)
               : File(folder / page_name, O_WRONLY | O_CREAT | O_TRUNC).write(page(drawn));
  });
}

}  // namespace

std::string summary(const Report& report) {
  std::string text;
  for (const Block& block : report.blocks) {
    const auto* list = std::get_if<FactList>(&block);
    if (list == nullptr) continue;
    for (const Fact& fact : list->facts) text += fact.shown == Shown::on_page ? "" : fact_lines(fact);
  }
  if (!text.empty()) text += '\n';
  for (const Table& table : text_tables(report, Shown::on_terminal)) {
    text += (table.caption.empty() ? "" : table.caption + "\n\n") + table.cells.text() + '\n';
  }
  for (const std::string& paragraph : report.verdict) text += wrapped("", paragraph);
  return text;
}

std::string markdown(const Report& report) {
  std::string text;
  for (const Table& table : text_tables(report, Shown::in_files)) {
    text += markdown_text(table.caption) + "\n\n" + markdown_table(table.cells) + '\n';
  }
  return text + markdown_text(join(report.verdict, " ")) + '\n';
}

std::string latex(const Report& report) {
  std::string text = latex_definitions();
  for (const Table& table : text_tables(report, Shown::in_files)) text += latex_table(table.cells, table.caption);
  return text;
}

void write_folder(const std::filesystem::path& folder, const Report& report) {
  std::vector<OutputFile> files = report.files;
  files.push_back({report.document_name, [&] { return json_text(report.document()); }});
  std::filesystem::create_directories(folder);
  // In parallel, so that the charts are computed while the other files wait for the disk.
  parallel_for(files.size() + 1, [&](std::size_t index) {
    index == 0 ? write_pictures(folder, report) : write_output(folder / files[index - 1].name, files[index - 1]);
  });
}

}  // namespace flockfit::report
