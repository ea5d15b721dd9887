#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace flockfit::study {

/// Loads a model to use on new data. Each of `settings` is KEY=VALUE for a key of [data] that says how to read a file,
/// and replaces what the model remembers of its training file. Throws InputError.
[[nodiscard]] model::Model open_model(const std::filesystem::path& path, const std::vector<std::string>& settings,
                                      host::Catalog& catalog);

}  // namespace flockfit::study
