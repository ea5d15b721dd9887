#include "report/table_markup.hpp"

#include <map>

#include "base/text.hpp"

namespace flockfit::report {
namespace {

std::string joined_cells(std::vector<std::string> cells, std::string (*escape)(std::string_view),
                         std::string_view separator) {
  for (std::string& cell : cells) cell = escape(cell);
  return join(cells, separator);
}

/// A line break would end a row, or a caption.
char without_control(char letter) {
  return static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|&~$#").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += without_control(letter);
  }
  return escaped;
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

std::string latex_text(std::string_view text) {
  static const std::map<char, std::string_view> commands{{'\\', "\\textbackslash{}"},  {'~', "\\textasciitilde{}"},
                                                         {'^', "\\textasciicircum{}"}, {'<', "\\textless{}"},
                                                         {'>', "\\textgreater{}"},     {'|', "\\textbar{}"}};
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("&%$#_{}").find(letter) != std::string_view::npos) escaped += '\\';
    if (const auto command = commands.find(letter); command != commands.end()) {
      escaped += command->second;
    } else {
      escaped += without_control(letter);
    }
  }
  return escaped;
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
