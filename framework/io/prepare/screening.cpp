#include "io/prepare/screening.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/groups.hpp"
#include "data/no_value.hpp"
#include "data/samples.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t fewest_rows_of_a_counter = 10;

bool names_quantity(const std::string& name, const std::vector<std::string>& words) {
  const auto is_position = [](const std::string& word) { return word == "x" || word.starts_with("depth"); };
  return mentions_time(name) || std::ranges::any_of(words, is_position);
}

// Whether the name is one of these nouns, alone or with an ending, however the two are joined: "Patient", "patient no."
// or "patientid".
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

// Whether at least 80% of the steps match the change in row number, all upwards or all downwards.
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

// Only a category's commonest levels are learned. The rest have too few rows.
constexpr std::size_t most_levels = 1000;
constexpr std::size_t most_named_columns = 8;
// Products of two sums of squares have to stay finite, and above zero.
constexpr double largest_magnitude = 1e70;

/// `marks` is one value beside empty cells: people often mark some rows with "yes" or 1, and leave the others empty.
enum class Screening { keep, marks, constant, nearly_constant, identifier, free_text };

bool is_used(Screening screening) {
  return screening == Screening::keep || screening == Screening::marks;
}

std::string note_on(Screening screening, const std::vector<std::string>& names) {
  const std::string list = first_few(names, most_named_columns);
  if (screening == Screening::constant)
    return fmt::format("Left out as constant or empty in the training rows: {}.", list);
  if (screening == Screening::marks)
    return fmt::format(R"(An empty cell is taken for "no" or 0 where the other cells have just one value: {}.)", list);
  if (screening == Screening::nearly_constant) {
    return fmt::format(
        R"(Left out as having just one value beside empty cells: {}. If an empty cell means "no" or 0, write that in.)",
        list);
  }
  return fmt::format("Left out as {}: {}. To use such a column, name it in data.features.",
                     screening == Screening::identifier ? "identifiers" : "free text or identifiers", list);
}

void require_workable_magnitude(std::span<const double> cells, const std::string& name) {
  double extreme = 0;
  for (const double cell : cells) extreme = std::abs(cell) > std::abs(extreme) ? cell : extreme;
  if (std::abs(extreme) > largest_magnitude) {
    throw InputError(
        "column '{}' holds {}, and numbers beyond {} are too large to compute with. Rescale the column, or if that "
        "means \"missing\", list it in data.missing.",
        name, extreme, largest_magnitude);
  }
  if (std::abs(extreme) < 1 / largest_magnitude) {
    throw InputError(
        "column '{}' reaches only {}, which is too small to compute with. Rescale it, or list it in data.ignore.", name,
        extreme);
  }
}

// The commonest first, and equally common ones by name, so that the order of the rows does not matter.
Indices levels_by_frequency(const Column& column, const std::vector<double>& cells) {
  Indices counts(column.levels.size());
  for (const double cell : cells) {
    if (!std::isnan(cell)) ++counts[static_cast<std::size_t>(cell)];
  }
  Indices levels = positions(0, counts.size());
  std::erase_if(levels, [&](std::size_t level) { return counts[level] == 0; });
  const auto ranked = levels.begin() + std::min(levels.size(), most_levels);
  std::partial_sort(levels.begin(), ranked, levels.end(), [&](std::size_t a, std::size_t b) {
    return counts[a] != counts[b] ? counts[a] > counts[b] : column.levels[a] < column.levels[b];
  });
  return levels;
}

Screening screen_column(const ColumnRef& predictor, const std::vector<ColumnRef>& predictors,
                        const std::vector<double>& cells, const Indices& rows, Use use) {
  const Column& column = *predictor.column;
  const auto present = [&] { return cells.size() - std::ranges::count_if(cells, is_nan); };
  if (!cells_vary(cells)) {
    if (present() == 0 || present() == cells.size()) return Screening::constant;
    const bool is_mark = has_levels(column) || (column.type == ColumnType::number && std::ranges::count(cells, 0) == 0);
    return is_mark && present() > 1 && is_often_empty(column, rows) ? Screening::marks : Screening::nearly_constant;
  }
  if (predictor.named) return Screening::keep;
  if (has_levels(column)) {
    const std::size_t levels = levels_by_frequency(column, cells).size();
    return is_free_text(levels, present()) ? Screening::free_text : Screening::keep;
  }
  if (predictors.size() == 1 && use == Use::alone) return Screening::keep;
  const auto has_heading = [](const ColumnRef& other) { return !other.column->name.starts_with("column_"); };
  const bool unheaded = column.name == "column_1" && std::ranges::any_of(predictors, has_heading);
  return is_row_identifier(column, rows, unheaded) ? Screening::identifier : Screening::keep;
}

std::vector<std::string> learned_levels(const Column& column, const std::vector<double>& cells, Notes& notes) {
  Indices levels = levels_by_frequency(column, cells);
  if (levels.size() > most_levels) {
    notes.push_back(fmt::format("'{}' has {} categories. The {} commonest are used, and the others count as missing.",
                                column.name, levels.size(), most_levels));
    levels.resize(most_levels);
  }
  std::vector<std::string> names = picked(column.levels, levels);
  std::ranges::sort(names);
  return names;
}

}  // namespace

NameKind name_kind(const std::string& name) {
  constexpr std::array<std::string_view, 6> endings{"no", "nr", "number", "key", "code", "#"};
  constexpr std::array<std::string_view, 8> whole{"index",  "idx",    "row", "unnamed 0",
                                                  "serial", "record", "obs", "case"};
  const std::vector<std::string> words = words_of_name(name);
  if (words.empty()) return NameKind::other;
  if (names_subject(words)) return NameKind::subject;
  if (names_quantity(name, words)) return NameKind::quantity;
  if (words.back() == "id" || words.back() == "uuid" || name.ends_with("编号")) return NameKind::id;
  const bool is_number = name.ends_with("号") || std::ranges::count(endings, words.back()) > 0 ||
                         std::ranges::count(whole, join(words, " ")) > 0;
  return is_number ? NameKind::number : NameKind::other;
}

bool holds_labels(const Column& column, const Indices& rows) {
  const auto has_fraction = [&](std::size_t row) { return column.values[row] > std::floor(column.values[row]); };
  return column.type != ColumnType::time && std::ranges::none_of(rows, has_fraction);
}

bool is_row_identifier(const Column& column, const Indices& rows, bool is_unheaded_first) {
  if (column.type != ColumnType::number || !holds_labels(column, rows)) return false;
  const NameKind kind = name_kind(column.name);
  if (kind == NameKind::quantity) return false;
  const std::vector<double> cells = picked(column.values, rows);
  // pandas and R save a table's row numbers under an empty heading, and shuffled ones give away the earlier order.
  const bool named = kind != NameKind::other || is_unheaded_first;
  const bool counts = counts_rows(cells, rows);
  if (!named && !counts) return false;
  // A factor of an experiment may step like a counter, but it repeats its values. A measurement such as "octane number"
  // may repeat only seldom, so a name of that kind makes an identifier only if no value repeats.
  const std::size_t repeats = cells.size() - first_rows(groups_of_labels(cells)).size();
  if (counts || kind == NameKind::id || kind == NameKind::subject) return 10 * repeats <= cells.size();
  return repeats == 0 && std::ranges::none_of(cells, is_nan);
}

bool is_often_empty(const Column& column, const Indices& rows) {
  const std::size_t empty =
      std::ranges::count_if(rows, [&](std::size_t row) { return std::isnan(column.values[row]); });
  return empty >= std::max<std::size_t>(5, rows.size() / 100);
}

std::vector<Feature> screen_features(const std::vector<ColumnRef>& predictors, const Indices& rows, Use use,
                                     Notes& notes) {
  std::vector<Feature> features;
  std::map<Screening, std::vector<std::string>> noted;
  std::vector<std::string> gaps;
  for (const ColumnRef& predictor : predictors) {
    const Column& column = *predictor.column;
    const std::vector<double> cells = picked(column.values, rows);
    const std::size_t missing = std::ranges::count_if(cells, is_nan);
    const Screening screening = screen_column(predictor, predictors, cells, rows, use);
    if (screening != Screening::keep) noted[screening].push_back(quote(column.name));
    if (!is_used(screening)) continue;
    Feature feature{.name = column.name,
                    .is_time = column.type == ColumnType::time,
                    .empty_is_zero = screening == Screening::marks};
    if (has_levels(column)) feature.levels = learned_levels(column, cells, notes);
    if (has_levels(column) && feature.empty_is_zero) feature.levels.insert(feature.levels.begin(), "(empty)");
    if (!has_levels(column)) require_workable_magnitude(cells, column.name);
    if (missing > 0 && !feature.empty_is_zero) gaps.push_back(fmt::format("{} in {}", missing, quote(column.name)));
    features.push_back(std::move(feature));
  }
  for (const auto& [screening, names] : noted) notes.push_back(note_on(screening, names));
  if (!gaps.empty()) {
    notes.push_back(fmt::format("Missing training cells are filled with {}: {}.",
                                use == Use::alone ? "the training mean" : "the last value, or else the training mean",
                                first_few(gaps, most_named_columns)));
  }
  return features;
}

std::vector<const Column*> usable_columns(const std::vector<ColumnRef>& predictors, const Indices& rows) {
  std::vector<const Column*> columns;
  for (const ColumnRef& predictor : predictors) {
    if (is_used(screen_column(predictor, predictors, picked(predictor.column->values, rows), rows, Use::alone))) {
      columns.push_back(predictor.column);
    }
  }
  return columns;
}

void require_varying_target(std::span<const double> targets, const Table& table, const std::string& name) {
  if (targets.size() < 2) {
    throw InputError("{}: one training row is too few to learn '{}' from. Give more rows, or lower data.test_fraction.",
                     table.path.string(), name);
  }
  if (!cells_vary(targets)) {
    throw InputError(
        "{}: the target '{}' has one value in all training rows, so there is nothing to learn. Name another "
        "with data.target.",
        table.path.string(), name);
  }
  require_workable_magnitude(targets, name);
}

}  // namespace flockfit::data
