#include "report/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"

namespace flockfit::report {
namespace {

/// The terminal columns that the text fills. fmt pads by display width, so its padding reveals that width.
std::size_t screen_width(const std::string& text) {
  const std::size_t padded = text.size() + 1;
  return padded - (fmt::formatted_size("{:{}}", text, padded) - text.size());
}

std::string joined_cells(std::vector<std::string> cells, std::string (*escape)(std::string_view),
                         std::string_view separator) {
  for (std::string& cell : cells) cell = escape(cell);
  return join(cells, separator);
}

/// Puts a backslash before each of the `special` characters, and replaces those that have a command. Control
/// characters become spaces, since a line break would end a row or a caption.
std::string markup_text(std::string_view text, std::string_view special,
                        const std::map<char, std::string_view>& commands = {}) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    if (const auto command = commands.find(letter); command != commands.end()) {
      escaped += command->second;
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

std::string latex_text(std::string_view text) {
  static const std::map<char, std::string_view> commands{{'\\', "\\textbackslash{}"},  {'~', "\\textasciitilde{}"},
                                                         {'^', "\\textasciicircum{}"}, {'<', "\\textless{}"},
                                                         {'>', "\\textgreater{}"},     {'|', "\\textbar{}"}};
  return markup_text(text, "&%$#_{}", commands);
}

}  // namespace

std::string figure(double number) {
  if (!std::isfinite(number)) return "-";
  const double size = std::abs(number);
  return size >= 1e3 && size < 1e7 ? fmt::format("{:.0f}", number) : fmt::format("{:.4g}", number + 0.0);
}

std::string percent(double share) {
  return std::isfinite(share) ? fmt::format("{:.0f}%", 100 * share) : "-";
}

bool TextTable::is_numeric(std::size_t column) const {
  return std::all_of(rows.begin() + 1, rows.end(), [&](const std::vector<std::string>& row) {
    return column >= row.size() || row[column].find_first_not_of("0123456789+-.,e% ") == std::string::npos;
  });
}

std::string TextTable::text() const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()), 1);
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], screen_width(row[column]));
    }
  }
  std::vector<bool> numeric(widths.size());
  for (std::size_t column = 0; column < widths.size(); ++column) numeric[column] = is_numeric(column);
  std::string lines;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += numeric[column] ? fmt::format("  {:>{}}", row[column], widths[column])
                              : fmt::format("  {:<{}}", row[column], widths[column]);
    }
    lines += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return lines;
}

std::string markdown_text(std::string_view text) {
  return markup_text(text, "\\`*_[]<>|&~$#");
}

std::string markdown_table(const TextTable& table) {
  std::string text;
  for (const auto& row : table.rows) {
    text += "| " + joined_cells(row, markdown_text, " | ") + " |\n";
    if (&row != &table.rows.front()) continue;
    for (std::size_t column = 0; column < row.size(); ++column) text += table.is_numeric(column) ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

std::string latex_table(const TextTable& table, std::string_view caption) {
  std::string text = "\\begin{table}\n\\centering\n\\footnotesize\n\\caption{" + latex_text(caption) + "}\n";
  text += "\\begin{tabular}{";
  for (std::size_t column = 0; column < table.rows.front().size(); ++column)
    text += table.is_numeric(column) ? 'r' : 'l';
  text += "}\n\\hline\n";
  for (const auto& row : table.rows) {
    text += joined_cells(row, latex_text, " & ") + " \\\\\n";
    if (&row == &table.rows.front() || &row == &table.rows.back()) text += "\\hline\n";
  }
  return text + "\\end{tabular}\n\\end{table}\n";
}

}  // namespace flockfit::report
