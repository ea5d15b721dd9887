// What the report of one comparison and that of several share.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

#include "report/results.hpp"

namespace flockfit::report {

template <class Value>
[[nodiscard]] Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// Rounded to three significant digits, or from 1000 on as `figure` does.
[[nodiscard]] std::string rough_cell(double number);

/// Whether no contender ranks before it by its mean.
[[nodiscard]] bool is_best(const Comparison& comparison, const Contender& contender);

/// "+", "=" or "−". It is empty for the control.
[[nodiscard]] std::string sign_against_control(const Contender& contender);

/// The sentence that explains those signs.
[[nodiscard]] std::string sign_legend(const Comparison& comparison);

/// A further line for a caption. Empty without a p-value.
[[nodiscard]] std::string friedman_line(std::optional<double> p);

[[nodiscard]] Json comparison_json(const Comparison& comparison);

/// Adds runs.csv, and the report's tables in Markdown and LaTeX. `cases` must outlive the report.
void add_comparison_files(Report& report, std::span<const Comparison> cases);

}  // namespace flockfit::report
