#include "io/prepare/columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/samples.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/prepare/row_times.hpp"
#include "io/prepare/screening.hpp"
#include "io/table/table.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

using ColumnList = std::vector<const Column*>;

constexpr std::ptrdiff_t fewest_wavelengths = 10;

std::string without(std::string name, std::string_view characters) {
  std::erase_if(name, [&](char character) { return characters.find(character) != std::string_view::npos; });
  return name;
}

ColumnList named_like_targets(const Table& table, const ColumnList& candidates) {
  constexpr std::array<std::string_view, 6> names{"target",      "targetvar", "targetvariable",
                                                  "targetvalue", "label",     "response"};
  ColumnList named;
  ColumnList named_y;
  for (const Column* column : candidates) {
    if (column->hidden || column->type == ColumnType::text) continue;
    const std::string name = without(lowercase(column->name), " _-.");
    if (std::ranges::count(names, name) > 0) named.push_back(column);
    if (name == "y") named_y.push_back(column);
  }
  // Beside an x, a y that is not last is more often a coordinate.
  if (!named_y.empty() && named_y.back() != candidates.back() && table.find("x") != nullptr) named_y.clear();
  return named.empty() ? named_y : named;
}

bool is_counter(const Table& table, const Column& column) {
  return is_row_identifier(column, positions(0, table.rows()), table.has_header && column.name == "column_1");
}

// The last of many columns whose names differ only in a number, while another column could be the target.
bool ends_spectrum(const Table& table, const ColumnList& candidates) {
  const auto stem_of = [](const Column* column) { return without(column->name, "0123456789.,"); };
  const std::string stem = stem_of(candidates.back());
  const auto before = std::find_if(candidates.rbegin(), candidates.rend(),
                                   [&](const Column* column) { return stem_of(column) != stem; });
  return before - candidates.rbegin() >= fewest_wavelengths &&
         std::any_of(before, candidates.rend(), [&](const Column* column) {
           return column->type == ColumnType::number && !column->name.starts_with("column_") &&
                  !is_counter(table, *column);
         });
}

[[noreturn]] void ask_for_target(const Table& table, const std::string& doubt) {
  throw InputError("{}: which column is to be predicted? {}. Name the target with --target or data.target.",
                   table.path.string(), doubt);
}

/// The column to predict when none is named: the one that is named like a target, or else the last of `candidates`,
/// which is not empty. Throws InputError, asking for a name, if that is unlikely to be meant.
const Column& guess_target(const Table& table, const ColumnList& candidates) {
  const Column& last = *candidates.back();
  if (const ColumnList named = named_like_targets(table, candidates); !named.empty()) {
    if (named.size() == 1 || named.back() == &last) return *named.back();
    ask_for_target(table,
                   fmt::format("Both {} and {} are named like one", quote(named[0]->name), quote(named[1]->name)));
  }
  const auto doubt_last = [&](std::string_view doubt) {
    ask_for_target(table, fmt::format("The last one, {}, {}", quote(last.name), doubt));
  };
  if (last.hidden) doubt_last("is hidden");
  if (candidates.size() > 1 && is_counter(table, last)) doubt_last("only numbers the rows");
  const NameKind kind = name_kind(last.name);
  if ((kind == NameKind::id || kind == NameKind::subject) && holds_labels(last, positions(0, table.rows()))) {
    doubt_last("is an identifier");
  }
  if (ends_spectrum(table, candidates)) doubt_last("ends a run of numbered columns, such as a spectrum");
  return last;
}

// A name can hold colons itself, as "08:00" does, so each colon is tried as the one between two names.
std::pair<const Column*, const Column*> ends_of_run(const Table& table, std::string_view item, std::string_view key) {
  if (const auto matrix = table.variable(item); !matrix.empty()) return {&matrix.front(), &matrix.back()};
  const std::size_t first_colon = item.find(':');
  if (first_colon == std::string_view::npos || table.find(item) != nullptr) return {&table.at(item, key), nullptr};
  for (std::size_t colon = first_colon; colon != std::string_view::npos; colon = item.find(':', colon + 1)) {
    const Column* first = table.find(item.substr(0, colon));
    const Column* last = table.find(item.substr(colon + 1));
    if (first != nullptr && last != nullptr) return {first, last};
  }
  return {&table.at(item.substr(0, first_colon), key), &table.at(item.substr(first_colon + 1), key)};
}

std::vector<bool> column_mask(const Table& table, const std::vector<std::string>& list, std::string_view key) {
  std::vector<bool> mask(table.columns.size());
  for (const ColumnRef& listed : listed_columns(table, list, key)) mask[listed.column - table.columns.data()] = true;
  return mask;
}

std::vector<bool> set_aside_columns(const Table& table, const DatasetSpec& spec) {
  std::vector<bool> mask = column_mask(table, spec.data.ignore, "data.ignore");
  if (!spec.validation.group.empty()) {
    mask[&table.at(spec.validation.group, "validation.group") - table.columns.data()] = true;
  }
  return mask;
}

const Column& default_target(const Table& table, const DatasetSpec& spec) {
  ColumnList candidates = target_candidates(table, spec);
  if (candidates.empty()) {
    throw InputError("{} has no column left to predict. Name one with data.target.", table.path.string());
  }
  // A column that is listed as a feature is no target, whatever its name.
  const std::vector<bool> listed = column_mask(table, spec.data.features, "data.features");
  const Column* last = candidates.back();
  std::erase_if(candidates,
                [&](const Column* column) { return column != last && listed[column - table.columns.data()]; });
  return guess_target(table, candidates);
}

}  // namespace

std::vector<const Column*> target_candidates(const Table& table, const DatasetSpec& spec) {
  std::vector<bool> taken = set_aside_columns(table, spec);
  if (spec.series) {
    const std::vector<bool> known = column_mask(table, spec.series->known, "series.known");
    const std::vector<bool> time = column_mask(table, spec.series->time, "series.time");
    for (std::size_t place = 0; place < taken.size(); ++place)
      taken[place] = taken[place] || known[place] || time[place];
  }
  ColumnList candidates;
  for (std::size_t place = 0; place < taken.size(); ++place) {
    if (!taken[place] && table.columns[place].type != ColumnType::time) candidates.push_back(&table.columns[place]);
  }
  return candidates;
}

std::vector<ColumnRef> listed_columns(const Table& table, const std::vector<std::string>& list, std::string_view key) {
  std::vector<ColumnRef> predictors;
  std::vector<bool> seen(table.columns.size());
  for (const std::string& item : list) {
    const auto [first, last] = ends_of_run(table, item, key);
    if (last != nullptr && last < first) {
      throw InputError("{}: the run '{}' goes backwards. Write '{}:{}'.", key, item, last->name, first->name);
    }
    for (const Column* column = first; column <= (last != nullptr ? last : first); ++column) {
      if (!seen[column - table.columns.data()]) predictors.push_back({column, last == nullptr});
      seen[column - table.columns.data()] = true;
    }
  }
  return predictors;
}

std::vector<const Column*> target_columns(const Table& table, const DatasetSpec& spec) {
  std::vector<const Column*> targets;
  for (const ColumnRef& listed : listed_columns(table, spec.data.target, "data.target"))
    targets.push_back(listed.column);
  if (targets.empty()) targets.push_back(&default_target(table, spec));
  for (const Column* target : targets) {
    if (target->type == ColumnType::number ||
        (target->type == ColumnType::category && spec.data.task != TaskKind::regression))
      continue;
    if (target->type == ColumnType::text && spec.data.task != TaskKind::regression) {
      throw InputError(
          "{}: the target '{}' holds {} different words, which repeat too seldom to be classes. Name another with "
          "data.target.",
          table.path.string(), target->name, target->levels.size());
    }
    throw InputError("{}: the target '{}' holds {}, which cannot be {}. Name another with data.target.",
                     table.path.string(), target->name, has_levels(*target) ? "words" : "times",
                     has_levels(*target) ? "regressed (data.task)" : "predicted");
  }
  return targets;
}

std::vector<ColumnRef> predictor_columns(const Table& table, const DatasetSpec& spec) {
  std::vector<ColumnRef> predictors = listed_columns(table, spec.data.features, "data.features");
  if (predictors.empty()) {
    for (const Column& column : table.columns) predictors.push_back({&column});
  }
  std::vector<bool> taken = set_aside_columns(table, spec);
  for (const Column* target : target_columns(table, spec)) {
    if (std::ranges::any_of(
            predictors, [&](const ColumnRef& predictor) { return predictor.named && predictor.column == target; }) &&
        spec.data.target.empty()) {
      throw InputError("data.features names '{}', which is the target by default. Name the target with data.target.",
                       target->name);
    }
    taken[target - table.columns.data()] = true;
  }
  std::erase_if(predictors, [&](const ColumnRef& predictor) { return taken[predictor.column - table.columns.data()]; });
  return predictors;
}

bool is_unnamed_date(const ColumnRef& predictor) {
  return !predictor.named && predictor.column->type == ColumnType::time && !is_time_of_day(*predictor.column);
}

bool cells_vary(std::span<const double> cells) {
  // Spreadsheets keep 15 digits, so one unit in the last of them is still rounding.
  constexpr double rounding = 2e-14;
  const auto first = std::ranges::find_if(cells, [](double cell) { return !std::isnan(cell); });
  return std::any_of(first, cells.end(),
                     [&](double cell) { return std::abs(cell - *first) > rounding * std::abs(*first); });
}

}  // namespace flockfit::data
