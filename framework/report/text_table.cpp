#include "report/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace flockfit::report {
namespace {

/// The terminal columns that the text fills. fmt pads by display width, so its padding reveals that width.
std::size_t screen_width(const std::string& text) {
  const std::size_t padded = text.size() + 1;
  return padded - (fmt::formatted_size("{:{}}", text, padded) - text.size());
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

std::string fine_percent(double share) {
  return std::isfinite(share) ? fmt::format("{:.1f}%", 100 * share) : "-";
}

bool TextTable::is_numeric(std::size_t column) const {
  return std::all_of(rows.begin() + 1, rows.end(), [&](const std::vector<std::string>& row) {
    return column >= row.size() || row[column].find_first_not_of("0123456789+-.,e% =/−()±") == std::string::npos;
  });
}

std::string TextTable::text() const {
  auto starred = rows;
  for (const auto& [row, column] : bold) starred[row][column] = fmt::format("*{}", rows[row][column]);
  std::vector<std::size_t> widths;
  for (const auto& row : starred) {
    widths.resize(std::max(widths.size(), row.size()), 1);
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], screen_width(row[column]));
    }
  }
  std::vector<bool> numeric(widths.size());
  for (std::size_t column = 0; column < widths.size(); ++column) numeric[column] = is_numeric(column);
  std::string lines;
  for (const auto& row : starred) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += numeric[column] ? fmt::format("  {:>{}}", row[column], widths[column])
                              : fmt::format("  {:<{}}", row[column], widths[column]);
    }
    lines += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return lines;
}

}  // namespace flockfit::report
