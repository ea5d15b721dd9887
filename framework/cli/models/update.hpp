#pragma once

#include <filesystem>

#include "cli/outcome.hpp"
#include "model/model.hpp"

namespace flockfit::cli {

/// Throws InputError unless `out` is a new file, the model itself, or forced.
void require_model_destination(const std::filesystem::path& out, const std::filesystem::path& model, bool force);

/// The command `update`: learns the table's new rows with the same parameters and scaling, and writes the model to
/// `out`. `read` says how to read this table alone.
[[nodiscard]] Outcome update(const model::Model& model, const std::filesystem::path& path,
                             const data::ReadOptions& read, const std::filesystem::path& out);

}  // namespace flockfit::cli
