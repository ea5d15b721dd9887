#pragma once

#include <filesystem>
#include <optional>

#include "cli/outcome.hpp"
#include "model/model.hpp"

namespace flockfit::cli {

/// The command `forecast`: CSV for the steps after the history's last value, by default those of the model's horizon.
[[nodiscard]] Outcome forecast(const model::Model& model, const std::filesystem::path& history,
                               std::optional<std::size_t> steps, std::optional<double> level);

/// NaN where there is none.
struct RowForecasts {
  Vector predicted;
  Vector half_widths;
  Notes warnings;
};

/// What `predict` gives for a series: each row's forecast from one step before it, or from the last value for the rows
/// after that. In the file's order, and for a block a row for each cell.
[[nodiscard]] RowForecasts forecast_rows(const model::Model& model, const std::filesystem::path& path,
                                         std::optional<double> level);

}  // namespace flockfit::cli
