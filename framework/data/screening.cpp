#include "data/screening.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/wording.hpp"
#include "data/encoding.hpp"
#include "data/read/words.hpp"

namespace flockfit::data {
namespace {

// Each level costs a column of the samples.
constexpr std::size_t most_levels = 50;
constexpr std::size_t fewest_rows_of_a_counter = 10;
constexpr std::size_t most_named_columns = 8;
constexpr double leak_correlation = 0.999;
// Products of two sums of squares have to stay finite, and above zero.
constexpr double largest_magnitude = 1e70;

enum class Verdict { keep, constant, identifier, free_text };

std::vector<std::string> words_of_name(const std::string& name) {
  std::string spaced;
  for (std::size_t place = 0; place < name.size(); ++place) {
    const auto is_between = [&](std::size_t at, char low, char high) { return low <= name[at] && name[at] <= high; };
    if (place > 0 && is_between(place, 'A', 'Z') && is_between(place - 1, 'a', 'z')) spaced += ' ';
    spaced += std::string_view("_-.:()[]/").find(name[place]) == std::string_view::npos ? name[place] : ' ';
  }
  return split(folded(spaced), ' ');
}

bool is_named_as_identifier(const std::string& name) {
  constexpr std::array<std::string_view, 7> endings{"id", "no", "nr", "number", "key", "code", "#"};
  constexpr std::array<std::string_view, 9> whole{"index",  "idx",    "row", "unnamed 0", "serial",
                                                  "sample", "record", "obs", "case"};
  const std::vector<std::string> words = words_of_name(name);
  return name.ends_with("号") || (!words.empty() && std::ranges::count(endings, words.back()) > 0) ||
         std::ranges::count(whole, join(words, " ")) > 0;
}

// Cycles of a battery or days of curing count the rows too, and are what the target depends on.
bool is_named_as_quantity(const std::string& name) {
  constexpr std::array<std::string_view, 13> stems{"cycle",  "time",   "year", "month", "week",  "day",   "hour",
                                                   "minute", "second", "age",  "step",  "depth", "period"};
  constexpr std::array<std::string_view, 7> parts{"年", "月", "天", "时", "周", "循环", "次数"};
  const auto is_quantity = [&](const std::string& word) {
    return word == "t" || word == "x" ||
           std::ranges::any_of(stems, [&](std::string_view stem) { return word.starts_with(stem); });
  };
  return std::ranges::any_of(words_of_name(name), is_quantity) ||
         std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

bool counts_rows(const std::vector<double>& cells, const Indices& rows) {
  const auto advances_by = [&](double direction) {
    for (std::size_t place = 1; place < rows.size(); ++place) {
      const double distance = static_cast<double>(rows[place]) - static_cast<double>(rows[0]);
      if (cells[place] - cells[0] != direction * distance) return false;
    }
    return true;
  };
  return rows.size() >= fewest_rows_of_a_counter && (advances_by(1) || advances_by(-1));
}

// pandas and R save a table's row numbers under an empty heading, and shuffled ones give away the earlier order.
bool is_unheaded_index(const std::string& name, const std::vector<Offer>& offers) {
  const auto has_heading = [](const Offer& offer) { return !offer.column->name.starts_with("column_"); };
  return name == "column_1" && std::ranges::any_of(offers, has_heading);
}

bool is_identifier(const std::string& name, const std::vector<Offer>& offers, const std::vector<double>& cells,
                   const Indices& rows) {
  if (std::ranges::any_of(cells, [](double cell) { return cell != std::floor(cell); })) return false;
  if (is_named_as_quantity(name)) return false;
  if (counts_rows(cells, rows)) return true;
  if (!is_named_as_identifier(name) && !is_unheaded_index(name, offers)) return false;
  std::vector<double> sorted = cells;
  std::ranges::sort(sorted);
  return std::ranges::adjacent_find(sorted) == sorted.end();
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

Verdict screen_levels(const Offer& offer, const std::vector<double>& cells, std::size_t present, Feature& feature,
                      Notes& notes) {
  Indices levels = levels_by_frequency(*offer.column, cells);
  if (!offer.named && (levels.size() == present || (levels.size() > 10 && 2 * levels.size() > present))) {
    return Verdict::free_text;
  }
  if (levels.size() > most_levels) {
    notes.push_back(fmt::format("'{}' has {} categories. The {} commonest are used, and the others count as missing.",
                                feature.name, levels.size(), most_levels));
    levels.resize(most_levels);
  }
  feature.levels = picked(offer.column->levels, levels);
  std::ranges::sort(feature.levels);
  return Verdict::keep;
}

double correlation_with(const double* values, const Vector& target) {
  double count = 0, sum_x = 0, sum_y = 0, xx = 0, yy = 0, xy = 0, first_x = 0, first_y = 0;
  for (Eigen::Index row = 0; row < target.size(); ++row) {
    if (std::isnan(values[row])) continue;
    if (++count == 1) std::tie(first_x, first_y) = std::pair(values[row], target[row]);
    const double x = values[row] - first_x;
    const double y = target[row] - first_y;
    sum_x += x, sum_y += y, xx += x * x, yy += y * y, xy += x * y;
  }
  if (count < 5) return 0;
  return (count * xy - sum_x * sum_y) / std::sqrt((count * xx - sum_x * sum_x) * (count * yy - sum_y * sum_y));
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
    Verdict verdict = Verdict::keep;
    if (!cells_vary(cells)) {
      verdict = Verdict::constant;
    } else if (has_levels(column)) {
      verdict = screen_levels(offer, cells, cells.size() - missing, feature, notes);
    } else if (!offer.named && !feature.is_time && (offers.size() > 1 || use == Use::beside_lags) &&
               is_identifier(column.name, offers, cells, rows)) {
      verdict = Verdict::identifier;
    }
    if (verdict != Verdict::keep) {
      left_out[verdict].push_back(quote(column.name));
      continue;
    }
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

void warn_of_leaks(const std::vector<Feature>& features, const Indices& suspects, const Samples& samples,
                   Notes& warnings) {
  const Vector target = samples.actual();
  std::vector<std::string> names;
  const Indices owners = column_features(features);
  for (const std::size_t suspect : suspects) {
    const Feature& feature = features[suspect];
    const auto column = std::ranges::lower_bound(owners, suspect) - owners.begin();
    if (feature.levels.empty() && std::abs(correlation_with(samples.x.col(column).data(), target)) > leak_correlation) {
      names.push_back(quote(feature.name));
    }
  }
  if (names.empty()) return;
  warnings.push_back(
      fmt::format("{} all but equals the target (correlation above {}). If it is not known when you "
                  "predict, it leaks the answer: add it to data.ignore.",
                  (names.size() > 1 ? "Each of " : "") + first_few(names, most_named_columns), leak_correlation));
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
