#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "data/schema.hpp"
#include "host/catalog.hpp"
#include "model/intervals.hpp"
#include "model/training.hpp"

namespace flockfit::model {

/// All that prediction needs: the content of model.json.
struct Model {
  /// With the kept features only.
  data::Schema schema;
  Regressor regressor;
  Intervals intervals;
  /// The lowest and highest value that training saw in each of the regressor's columns, before scaling.
  std::vector<Range> extents;

  // What learning more rows takes.
  Robust robust = Robust::none;
  /// The y of each centre. Empty if the centres are not the training rows.
  Vector targets;
  /// For a series, the time of each of `targets`.
  std::vector<double> times;
};

[[nodiscard]] Model assemble(const data::Dataset& dataset, const Design& design, const Candidate& candidate,
                             const Trained& trained);

/// For a series that is modelled by its changes, the name of the value that they are added to. Otherwise empty.
[[nodiscard]] std::string base_name(const data::Schema& schema);

/// Widens `extents`, which may be empty, to hold these rows.
void widen(std::vector<Range>& extents, const Matrix& x);

[[nodiscard]] std::string to_text(const Model& model);

/// Defines the model's kernel in `catalog`. Throws InputError for a file that is damaged or from a later release.
[[nodiscard]] Model load_model(const std::filesystem::path& path, host::Catalog& catalog);

/// As `load_model`, for a file's content. Messages call it `name`.
[[nodiscard]] Model parse_model(std::string_view text, const std::string& name, host::Catalog& catalog);

}  // namespace flockfit::model
