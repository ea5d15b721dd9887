#include "io/table/csv_writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace flockfit::data {
namespace {

// Spreadsheets skip blanks before a formula. Apostrophes are skipped too, so that guarding can always be undone.
bool needs_formula_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("' \n"), text.size()));
  constexpr std::array<std::string_view, 10> starts{"=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠"};
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

CsvWriter& CsvWriter::cell(double number) {
  if (!std::isfinite(number)) return verbatim({});
  std::array<char, 32> digits;
  return verbatim({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
}

CsvWriter& CsvWriter::cell_or_nan(double number) {
  return std::isfinite(number) ? cell(number) : verbatim("NaN");
}

CsvWriter& CsvWriter::cell(std::string_view text) {
  const bool guarded = needs_formula_guard(text);
  // Semicolons and tabs separate cells in some locales, where the part after one could start a formula.
  if (!guarded && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return verbatim(text);
  verbatim(guarded ? "\"'" : "\"");
  for (const char letter : text) text_.append(letter == '"' ? 2 : 1, letter);
  text_ += '"';
  return *this;
}

CsvWriter& CsvWriter::cells(std::span<const double> numbers) {
  for (const double number : numbers) cell(number);
  return *this;
}

CsvWriter& CsvWriter::cells(std::span<const std::string> texts) {
  for (const std::string& text : texts) cell(text);
  return *this;
}

void CsvWriter::end_row() {
  text_ += '\n';
  row_started_ = false;
}

CsvWriter& CsvWriter::verbatim(std::string_view text) {
  if (row_started_) text_ += ',';
  row_started_ = true;
  text_ += text;
  return *this;
}

std::string_view without_formula_guard(std::string_view text) {
  return text.starts_with('\'') && needs_formula_guard(text) ? text.substr(1) : text;
}

}  // namespace flockfit::data
