#include "io/table/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace flockfit::data {
namespace {

constexpr std::size_t most_summary_rows = 5;
constexpr std::size_t fewest_summed_rows = 5;

/// From the least to the most telling.
enum class Likeness {
  none,
  possible,  ///< An extreme, a count or a rounded mean, which a sample can equal too.
  certain    ///< A sum, or a mean to many digits.
};

/// Half a unit of the last decimal that the value shows.
double rounding_of(double value) {
  constexpr int most_decimals = 12;
  double scale = 1;
  for (int decimals = 0; decimals < most_decimals && std::round(value * scale) / scale != value; ++decimals)
    scale *= 10;
  return std::max(0.5001 / scale, std::abs(value) * 1e-11);
}

class Statistics {
 public:
  void add(std::span<const double> values) {
    for (const double value : values) {
      if (std::isnan(value)) continue;
      ++count_;
      sum_ += value;
      squares_ += value * value;
      least_ = std::min(least_, value);
      most_ = std::max(most_, value);
    }
  }

  [[nodiscard]] Likeness likeness(double value) const {
    if (count_ == 0) return Likeness::none;
    const double rounding = rounding_of(value);
    const auto is_near = [&](double statistic) { return std::abs(value - statistic) <= rounding; };
    const double mean = sum_ / count_;
    const double spread = std::max(squares_ - sum_ * mean, 0.0);
    const double range = most_ - least_;
    if (count_ >= fewest_summed_rows) {
      const bool stands_out = value > most_ + range / 2 || value < least_ - range / 2;
      if (is_near(sum_) && stands_out && rounding < std::abs(value) / 20) return Likeness::certain;
      if (is_near(mean) && rounding < range * 1e-6) return Likeness::certain;
    }
    const bool possible = is_near(sum_) || is_near(mean) || value == least_ || value == most_ || value == count_ ||
                          is_near(std::sqrt(spread / count_)) || is_near(std::sqrt(spread / (count_ - 1)));
    return possible ? Likeness::possible : Likeness::none;
  }

  [[nodiscard]] bool has_mean(double value) const {
    return most_ > least_ && std::abs(value - sum_ / count_) <= rounding_of(value) &&
           rounding_of(value) < (most_ - least_) / 50;
  }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
};

/// The evidence on whether the rows from `start` on are summaries.
struct FooterCase {
  std::size_t start = 0;
  bool refuted = false;
  bool certain = false;
  std::size_t means = 0;
  bool lacks_label = false;

  void weigh_numbers(const Statistics& above, std::span<const double> values) {
    for (const double value : values.subspan(start)) {
      if (std::isnan(value)) continue;
      const Likeness likeness = above.likeness(value);
      refuted = refuted || likeness == Likeness::none;
      certain = certain || likeness == Likeness::certain;
      means += above.has_mean(value) ? 1 : 0;
    }
  }

  /// The center point of a designed experiment holds means too, but it has its labels.
  [[nodiscard]] bool holds() const { return !refuted && (certain || (means > 0 && lacks_label)); }
};

}  // namespace

std::size_t count_unlabelled_summaries(const std::vector<Column>& columns) {
  const std::size_t rows = columns.front().values.size();
  std::vector<FooterCase> cases;
  for (std::size_t count = std::min(most_summary_rows, rows); count > 0; --count) {
    if (rows - count >= fewest_summed_rows) cases.push_back({.start = rows - count});
  }
  for (const Column& column : columns) {
    const std::span<const double> values = column.values;
    Statistics above;
    std::size_t added = 0;
    for (FooterCase& each : cases) {
      const auto is_missing = [](double value) { return std::isnan(value); };
      each.lacks_label = each.lacks_label ||
                         (is_missing(values[each.start]) && std::ranges::none_of(values.first(each.start), is_missing));
      if (column.type != ColumnType::number) continue;
      above.add(values.subspan(added, each.start - added));
      added = each.start;
      each.weigh_numbers(above, values);
    }
    std::erase_if(cases, [](const FooterCase& each) { return each.refuted; });
  }
  const auto found = std::ranges::find_if(cases, &FooterCase::holds);
  return found == cases.end() ? 0 : rows - found->start;
}

}  // namespace flockfit::data
