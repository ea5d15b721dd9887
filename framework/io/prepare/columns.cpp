#include "io/prepare/columns.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "io/prepare/encoding.hpp"
#include "io/prepare/row_times.hpp"
#include "io/prepare/target_guess.hpp"

namespace flockfit::data {
namespace {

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

std::vector<bool> column_marks(const Table& table, const std::vector<std::string>& list, std::string_view key) {
  std::vector<bool> marks(table.columns.size());
  for (const Offer& listed : listed_columns(table, list, key)) marks[listed.column - table.columns.data()] = true;
  return marks;
}

std::vector<bool> set_aside_columns(const Table& table, const Recipe& recipe) {
  std::vector<bool> marks = column_marks(table, recipe.data.ignore, "data.ignore");
  if (!recipe.validation.group.empty()) {
    marks[&table.at(recipe.validation.group, "validation.group") - table.columns.data()] = true;
  }
  return marks;
}

const Column& default_target(const Table& table, const Recipe& recipe) {
  std::vector<const Column*> candidates = target_candidates(table, recipe);
  if (candidates.empty()) {
    throw InputError("{} has no column left to predict. Name one with data.target.", table.path.string());
  }
  // A column that is listed as a feature is no target, whatever its name.
  const std::vector<bool> listed = column_marks(table, recipe.data.features, "data.features");
  const Column* last = candidates.back();
  std::erase_if(candidates,
                [&](const Column* column) { return column != last && listed[column - table.columns.data()]; });
  return guess_target(table, candidates);
}

}  // namespace

std::vector<const Column*> target_candidates(const Table& table, const Recipe& recipe) {
  std::vector<bool> taken = set_aside_columns(table, recipe);
  if (recipe.series) {
    const std::vector<bool> known = column_marks(table, recipe.series->known, "series.known");
    const std::vector<bool> time = column_marks(table, recipe.series->time, "series.time");
    for (std::size_t place = 0; place < taken.size(); ++place)
      taken[place] = taken[place] || known[place] || time[place];
  }
  std::vector<const Column*> candidates;
  for (std::size_t place = 0; place < taken.size(); ++place) {
    if (!taken[place] && table.columns[place].type != ColumnType::time) candidates.push_back(&table.columns[place]);
  }
  return candidates;
}

std::vector<Offer> listed_columns(const Table& table, const std::vector<std::string>& list, std::string_view key) {
  std::vector<Offer> offers;
  std::vector<bool> seen(table.columns.size());
  for (const std::string& item : list) {
    const auto [first, last] = ends_of_run(table, item, key);
    if (last != nullptr && last < first) {
      throw InputError("{}: the run '{}' goes backwards. Write '{}:{}'.", key, item, last->name, first->name);
    }
    for (const Column* column = first; column <= (last != nullptr ? last : first); ++column) {
      if (!seen[column - table.columns.data()]) offers.push_back({column, last == nullptr});
      seen[column - table.columns.data()] = true;
    }
  }
  return offers;
}

std::vector<const Column*> target_columns(const Table& table, const Recipe& recipe) {
  std::vector<const Column*> targets;
  for (const Offer& listed : listed_columns(table, recipe.data.target, "data.target")) targets.push_back(listed.column);
  if (targets.empty()) targets.push_back(&default_target(table, recipe));
  for (const Column* target : targets) {
    if (target->type == ColumnType::number) continue;
    throw InputError("{}: the target '{}' holds {}, and only numbers can be predicted. Name another with data.target.",
                     table.path.string(), target->name, has_levels(*target) ? "words" : "times");
  }
  return targets;
}

std::vector<Offer> offered_columns(const Table& table, const Recipe& recipe) {
  std::vector<Offer> offers = listed_columns(table, recipe.data.features, "data.features");
  if (offers.empty()) {
    for (const Column& column : table.columns) offers.push_back({&column});
  }
  std::vector<bool> taken = set_aside_columns(table, recipe);
  for (const Column* target : target_columns(table, recipe)) {
    if (std::ranges::any_of(offers, [&](const Offer& offer) { return offer.named && offer.column == target; }) &&
        recipe.data.target.empty()) {
      throw InputError("data.features names '{}', which is the target by default. Name the target with data.target.",
                       target->name);
    }
    taken[target - table.columns.data()] = true;
  }
  std::erase_if(offers, [&](const Offer& offer) { return taken[offer.column - table.columns.data()]; });
  return offers;
}

bool is_unnamed_date(const Offer& offer) {
  return !offer.named && offer.column->type == ColumnType::time && !is_time_of_day(*offer.column);
}

bool cells_vary(std::span<const double> cells) {
  // Spreadsheets keep 15 digits, so one unit in the last of them is still rounding.
  constexpr double rounding = 2e-14;
  const auto first = std::ranges::find_if(cells, [](double cell) { return !std::isnan(cell); });
  return std::any_of(first, cells.end(),
                     [&](double cell) { return std::abs(cell - *first) > rounding * std::abs(*first); });
}

}  // namespace flockfit::data
