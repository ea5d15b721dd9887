#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "host/catalog.hpp"
#include "model/model.hpp"

namespace flockfit::cli {

/// Reads a model's file, and defines its kernels in `catalog`. Throws InputError if it cannot be used.
[[nodiscard]] model::Model load_model(const std::filesystem::path& path, host::Catalog& catalog);

struct PredictionOutput {
  /// Takes the next lines of CSV.
  std::function<void(std::string_view)> write;
  std::function<void(const Notes&)> warn;
};

/// Writes a row for every row of the file, a piece at a time. With a level, each has its interval.
void predict(const model::Model& model, const std::filesystem::path& path, std::optional<double> level,
             const PredictionOutput& output);

}  // namespace flockfit::cli
