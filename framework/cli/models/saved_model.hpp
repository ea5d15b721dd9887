// What the commands that use a saved model share.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "model/model.hpp"

namespace flockfit::cli {

/// Reads the model that an operand names. Throws InputError if it cannot be used.
[[nodiscard]] model::Model load_model(const Invocation& invocation, std::size_t operand = 0);

/// The value of --interval. Throws InputError, naming the option, if the model has no intervals at that level.
[[nodiscard]] std::optional<double> interval_level(const Invocation& invocation, const model::Model& model);

/// Prints the notes unless --quiet is given, then the warnings and the text.
void print_outcome(const Invocation& invocation, const Outcome& outcome);

/// A forecast for each row of a file, or NaN where there is none.
struct RowForecasts {
  model::Bounded rows;
  Notes warnings;
};

/// What `predict` gives for a series, in the file's order. Each row is forecast from one step before it, or from the
/// last known value if it lies after that. Where the target is a block of columns, each cell counts as a row.
[[nodiscard]] RowForecasts forecast_rows(const model::Model& model, const std::filesystem::path& path,
                                         std::optional<double> level);

}  // namespace flockfit::cli
