#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/charts/chart.hpp"

namespace flockfit::report::svg {

/// Seconds since 1970 in ISO 8601, without the parts that are zero.
[[nodiscard]] std::string time_text(double seconds);

/// An axis with its limits settled, which maps values to pixels.
class Scale {
 public:
  struct Tick {
    double value;
    std::string label;
  };

  /// `values` holds all that it has to cover.
  Scale(const ChartAxis& axis, std::span<const double> values);

  /// The pixels of its low and its high end.
  void place(double from, double to);

  /// 0 at the low end, and 1 at the high one. Not finite for a value that leaves a gap.
  [[nodiscard]] double share(double value) const;
  [[nodiscard]] double pixel(double value) const;

  /// Ticks at round values, no more than about `most`.
  [[nodiscard]] std::vector<Tick> ticks(double most) const;

 private:
  /// The logarithm on a logarithmic axis, and otherwise the value itself.
  [[nodiscard]] double transformed(double value) const;
  [[nodiscard]] std::vector<Tick> even_ticks(double low, double high, double most) const;

  const ChartAxis& axis_;
  /// The limits, transformed.
  double low_;
  double high_;
  double from_ = 0;
  double to_ = 1;
};

}  // namespace flockfit::report::svg
