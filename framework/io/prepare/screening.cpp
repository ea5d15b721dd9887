#include "io/prepare/screening.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/prepare/encoding.hpp"
#include "io/prepare/identifiers.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

// Each level costs a column of the samples.
constexpr std::size_t most_levels = 50;
constexpr std::size_t most_named_columns = 8;
// Products of two sums of squares have to stay finite, and above zero.
constexpr double largest_magnitude = 1e70;

enum class Verdict { keep, constant, identifier, free_text };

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

Verdict verdict_on(const Offer& offer, const std::vector<Offer>& offers, const std::vector<double>& cells,
                   const Indices& rows, Use use) {
  const Column& column = *offer.column;
  if (!cells_vary(cells)) return Verdict::constant;
  if (offer.named) return Verdict::keep;
  if (has_levels(column)) {
    const std::size_t levels = levels_by_frequency(column, cells).size();
    const std::size_t present = std::ranges::count_if(cells, [](double cell) { return !std::isnan(cell); });
    return is_free_text(levels, present) ? Verdict::free_text : Verdict::keep;
  }
  if (offers.size() == 1 && use == Use::alone) return Verdict::keep;
  const auto has_heading = [](const Offer& other) { return !other.column->name.starts_with("column_"); };
  const bool unheaded = column.name == "column_1" && std::ranges::any_of(offers, has_heading);
  return numbers_rows(column, rows, unheaded) ? Verdict::identifier : Verdict::keep;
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

std::vector<Feature> screen_features(const std::vector<Offer>& offers, const Indices& rows, Use use, Notes& notes) {
  std::vector<Feature> features;
  std::map<Verdict, std::vector<std::string>> left_out;
  std::vector<std::string> gaps;
  for (const Offer& offer : offers) {
    const Column& column = *offer.column;
    const std::vector<double> cells = picked(column.values, rows);
    const std::size_t missing = std::ranges::count_if(cells, [](double cell) { return std::isnan(cell); });
    Feature feature{.name = column.name, .is_time = column.type == ColumnType::time};
    if (const Verdict verdict = verdict_on(offer, offers, cells, rows, use); verdict != Verdict::keep) {
      left_out[verdict].push_back(quote(column.name));
      continue;
    }
    if (has_levels(column)) feature.levels = learned_levels(column, cells, notes);
    require_workable_magnitude(cells, column.name);
    if (missing > 0) gaps.push_back(fmt::format("{} in {}", missing, quote(column.name)));
    features.push_back(std::move(feature));
  }
  for (const auto& [verdict, names] : left_out) {
    notes.push_back(verdict == Verdict::constant
                        ? fmt::format("Left out as constant or empty in the training rows: {}.",
                                      first_few(names, most_named_columns))
                        : fmt::format("Left out as {}: {}. To use such a column, name it in data.features.",
                                      verdict == Verdict::identifier ? "identifiers" : "free text or identifiers",
                                      first_few(names, most_named_columns)));
  }
  if (!gaps.empty()) {
    notes.push_back(fmt::format("Missing training cells are filled with {}: {}.",
                                use == Use::alone ? "the training mean" : "the last value, or else the training mean",
                                first_few(gaps, most_named_columns)));
  }
  return features;
}

std::vector<const Column*> usable_columns(const std::vector<Offer>& offers, const Indices& rows) {
  std::vector<const Column*> columns;
  for (const Offer& offer : offers) {
    if (verdict_on(offer, offers, picked(offer.column->values, rows), rows, Use::alone) == Verdict::keep) {
      columns.push_back(offer.column);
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
