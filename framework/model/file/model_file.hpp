// The text of model.json. docs/reference/files.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "host/catalog.hpp"
#include "model/model.hpp"

namespace flockfit::model {

[[nodiscard]] std::string to_text(const Model& model);

/// Reads format 1 or 2, and defines the model's kernels in `catalog`. Throws InputError, which calls the text `name`,
/// if it is damaged or needs a later release.
[[nodiscard]] Model parse_model(std::string_view text, const std::string& name, host::Catalog& catalog);

}  // namespace flockfit::model
