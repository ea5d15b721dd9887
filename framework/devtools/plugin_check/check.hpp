// What a check of a plugin is, and the assertions that the checks share.
#pragma once

#include <flockfit/box.hpp>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "host/catalog.hpp"

namespace flockfit::devtools {

/// The catalog knows the plugin by its label.
struct PluginUnderTest {
  const host::Catalog& catalog;
  host::Configured plugin;
  /// Those that differ from their defaults.
  OptionValues changed_options;
};

struct Check {
  std::string name;
  /// Returns a sentence on what it found. Throws if the plugin has a defect.
  std::string (*run)(const PluginUnderTest&);
  /// Whether it is repeated for each other value of the plugin's flags and choices.
  bool with_every_choice = true;
};

[[nodiscard]] std::vector<Check> optimizer_checks();
[[nodiscard]] std::vector<Check> kernel_checks();
[[nodiscard]] std::vector<Check> encoding_checks();
[[nodiscard]] std::vector<Check> problem_checks();

// What a check of a gradient reports.
inline constexpr const char* offers_no_gradient = "it offers none, so optimizers that need gradients will refuse it";
inline constexpr const char* gradient_agrees = "it agrees with finite differences";

[[nodiscard]] std::vector<double> uniform_point(const sdk::Box& box, Random& random);

/// The largest absolute value among the finite ones.
[[nodiscard]] double largest_magnitude(std::span<const double> values);

/// Throws Failure, with `message` and the first pair that differs, unless the two agree up to `tolerance` times the
/// largest of them. Values that are not finite agree with each other.
void require_agreement(std::span<const double> expected, std::span<const double> got, double tolerance,
                       const std::string& message);

/// Throws Failure unless `slope` is the derivative of `function` at 0, by central differences. The argument is of the
/// order of 1, and `magnitude` is the size of the terms that make up the function's value.
void require_slope(double slope, const std::function<double(double)>& function, double magnitude,
                   const std::string& by_what);

/// Calls `compute` for a few cases in turn, then for all of them over and over on threads of their own. Throws Failure
/// if that changes a result. Returns a sentence for the report.
std::string require_thread_safety(const std::function<std::vector<double>(std::size_t)>& compute);

}  // namespace flockfit::devtools
