#include "io/prepare/identifiers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/groups.hpp"
#include "data/samples.hpp"
#include "io/table/time_names.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t fewest_rows_of_a_counter = 10;

bool names_quantity(const std::string& name, const std::vector<std::string>& words) {
  const auto is_position = [](const std::string& word) { return word == "x" || word.starts_with("depth"); };
  return mentions_time(name) || std::ranges::any_of(words, is_position);
}

// The noun alone or with an ending, however the two are joined: "Patient", "patient no." or "patientid".
bool names_subject(const std::vector<std::string>& words) {
  constexpr std::array<std::string_view, 17> nouns{
      "patient", "subject", "participant", "person", "individual", "animal", "donor", "specimen", "sample",
      "batch",   "lot",     "患者",        "病人",   "样品",       "样本",   "试样",  "批次"};
  constexpr std::array<std::string_view, 11> endings{"",    "id",   "no", "nr", "number", "code",
                                                     "key", "name", "#",  "号", "编号"};
  const std::string joined = join(words, "");
  return std::ranges::any_of(nouns, [&](std::string_view noun) {
    return joined.starts_with(noun) && std::ranges::count(endings, std::string_view(joined).substr(noun.size())) > 0;
  });
}

// Four steps in five go up, or down, by one for each row of the file.
bool counts_rows(const std::vector<double>& cells, const Indices& rows) {
  std::size_t up = 0;
  std::size_t down = 0;
  for (std::size_t place = 1; place < rows.size(); ++place) {
    const double distance = static_cast<double>(rows[place]) - static_cast<double>(rows[place - 1]);
    up += cells[place] - cells[place - 1] == distance ? 1 : 0;
    down += cells[place] - cells[place - 1] == -distance ? 1 : 0;
  }
  return rows.size() >= fewest_rows_of_a_counter && 5 * std::max(up, down) >= 4 * (rows.size() - 1);
}

}  // namespace

Naming naming_of(const std::string& name) {
  constexpr std::array<std::string_view, 6> endings{"no", "nr", "number", "key", "code", "#"};
  constexpr std::array<std::string_view, 8> whole{"index",  "idx",    "row", "unnamed 0",
                                                  "serial", "record", "obs", "case"};
  const std::vector<std::string> words = words_of_name(name);
  if (words.empty()) return Naming::other;
  if (names_subject(words)) return Naming::subject;
  if (names_quantity(name, words)) return Naming::quantity;
  if (words.back() == "id" || words.back() == "uuid" || name.ends_with("编号")) return Naming::id;
  const bool is_number = name.ends_with("号") || std::ranges::count(endings, words.back()) > 0 ||
                         std::ranges::count(whole, join(words, " ")) > 0;
  return is_number ? Naming::number : Naming::other;
}

bool holds_labels(const Column& column, const Indices& rows) {
  const auto has_fraction = [&](std::size_t row) { return column.values[row] > std::floor(column.values[row]); };
  return column.type != ColumnType::time && std::ranges::none_of(rows, has_fraction);
}

bool numbers_rows(const Column& column, const Indices& rows, bool is_unheaded_first) {
  if (column.type != ColumnType::number || !holds_labels(column, rows)) return false;
  const Naming naming = naming_of(column.name);
  if (naming == Naming::quantity) return false;
  const std::vector<double> cells = picked(column.values, rows);
  // pandas and R save a table's row numbers under an empty heading, and shuffled ones give away the earlier order.
  const bool named = naming != Naming::other || is_unheaded_first;
  const bool counts = counts_rows(cells, rows);
  if (!named && !counts) return false;
  // A factor that is swept again and again steps like a counter, but repeats its values. A measurement with a name like
  // "octane number" may well have few repeats, so such a name alone allows none.
  const std::size_t repeats = cells.size() - first_rows(groups_of_labels(cells)).size();
  if (counts || naming == Naming::id || naming == Naming::subject) return 10 * repeats <= cells.size();
  return repeats == 0 && std::ranges::none_of(cells, [](double cell) { return std::isnan(cell); });
}

}  // namespace flockfit::data
