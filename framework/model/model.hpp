#pragma once

#include <filesystem>
#include <string>

#include "data/schema.hpp"
#include "host/catalog.hpp"
#include "model/training.hpp"

namespace flockfit::model {

/// All that prediction needs: the content of model.json.
struct Model {
  /// With the kept features only.
  data::Schema schema;
  Regressor regressor;
};

[[nodiscard]] Model assemble(const data::Dataset& dataset, const Design& design, const Candidate& candidate,
                             const Trained& trained);

[[nodiscard]] std::string to_text(const Model& model);

/// Defines the model's kernel in `catalog`. Throws InputError for a file that is damaged or from a later release.
[[nodiscard]] Model load_model(const std::filesystem::path& path, host::Catalog& catalog);

}  // namespace flockfit::model
