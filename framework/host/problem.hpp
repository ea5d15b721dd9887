#pragma once

#include <flockfit/box.hpp>
#include <optional>
#include <span>

#include "base/text.hpp"
#include "host/instance.hpp"

namespace flockfit::host {

/// Safe on many threads. Points, values and gradients of a batch are concatenated.
class Problem {
 public:
  /// With 0 dimensions, the problem chooses.
  Problem(Configured plugin, std::size_t dimensions, Random random);

  [[nodiscard]] const Configured& configured() const { return instance_.configured(); }
  [[nodiscard]] const sdk::Box& box() const { return box_; }
  [[nodiscard]] std::size_t objectives() const { return objectives_; }

  void evaluate(std::span<const double> points, std::span<double> values) const;

  [[nodiscard]] bool has_gradient() const { return gradient_.has_value(); }
  void differentiate(std::span<const double> points, std::span<double> gradients) const;

  /// What a reader of the results must know about this instance.
  [[nodiscard]] Notes warnings() const;

 private:
  Instance<flockfit_problem> instance_;
  sdk::Box box_;
  std::size_t objectives_ = 0;
  std::optional<flockfit_problem_gradient> gradient_;
};

}  // namespace flockfit::host
