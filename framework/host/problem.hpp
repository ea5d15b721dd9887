#pragma once

#include <flockfit/box.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "host/instance.hpp"

namespace flockfit::host {

/// What is known of a problem's solution. Results are measured by it.
struct KnownSolution {
  /// For a single objective: the lowest feasible value that is known.
  std::optional<double> optimum;
  /// For several: points on the Pareto front, and the hypervolume's reference point. Either may be empty.
  std::vector<std::vector<double>> front;
  std::vector<double> reference_point;
};

/// The problems that one plugin holds.
struct Suite {
  struct Member {
    /// The value of `option` that selects it.
    OptionValue value;
    /// The numbers of dimensions that it allows. Empty: any.
    std::vector<std::size_t> dimensions;
  };

  /// The option that picks a member.
  std::string option;
  std::vector<Member> members;
};

/// Absent if the plugin is a single problem.
[[nodiscard]] std::optional<Suite> suite_of(const Plugin& plugin);

/// An instance of a problem plugin. Safe on many threads. Points, values and gradients of a batch are concatenated.
class Problem {
 public:
  /// With 0 dimensions, the problem chooses.
  Problem(Configured plugin, std::size_t dimensions, Random random);

  [[nodiscard]] const Configured& configured() const { return instance_.configured(); }
  [[nodiscard]] const sdk::Box& box() const { return box_; }
  [[nodiscard]] std::size_t objectives() const { return objectives_; }
  [[nodiscard]] std::size_t constraints() const { return constraints_ ? constraints_->count : 0; }
  [[nodiscard]] KnownSolution solution() const;

  /// A point's values are its objectives, then its constraints.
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
  std::optional<flockfit_problem_constraints> constraints_;
};

}  // namespace flockfit::host
