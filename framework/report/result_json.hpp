// The parts that the JSON documents share.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/json.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {

/// Indented, with a final line break. NaN becomes null, and bytes that are not UTF-8 (in a path, say) become U+FFFD.
[[nodiscard]] std::string json_text(const Json& document);

/// Null if there are no errors.
[[nodiscard]] Json errors_json(const std::optional<model::Errors>& errors);

/// An object that maps each name to its value.
[[nodiscard]] Json named_json(std::span<const Named> values);

/// The "data" block. A backtest keeps no dataset, so it gives the parts.
[[nodiscard]] Json data_json(const data::Dataset& dataset);
[[nodiscard]] Json data_json(const data::Schema& schema, std::size_t rows, std::size_t train_rows,
                             std::size_t test_rows, bool ordered, const data::Split& split);

/// Sets "objective", "optimizer", "evaluations" and "stopped_by".
void add_search(Json& document, const SearchResult& search);

/// Sets "baselines" and "strongest_baseline".
void add_baselines(Json& document, std::span<const Baseline> baselines);

/// Sets "notes" and "warnings". A verdict that the model is of no use counts as a warning.
void add_remarks(Json& document, const Notes& notes, const Notes& warnings, const Verdict& verdict);

}  // namespace flockfit::report
