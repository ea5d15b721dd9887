#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "data/input_map.hpp"
#include "host/catalog.hpp"
#include "host/kernel.hpp"
#include "model/parameter_space.hpp"
#include "model/target_map.hpp"

namespace flockfit::model {

class Screen;

/// The choices that a search makes: hyperparameters and features.
struct Candidate {
  /// In the flat order of `Design::parameters`.
  std::vector<double> parameters;
  /// A scaled feature is multiplied by its weight, and 0 drops it.
  std::vector<double> weights;

  bool operator==(const Candidate&) const = default;
  [[nodiscard]] Indices kept_features() const;
};

/// A family of models: everything that is fixed before a search begins.
struct Design {
  std::shared_ptr<const host::Kernel> kernel;
  std::vector<data::Feature> features;
  Scale scale = Scale::standard;
  ModelOptions options;
  ParameterSpace parameters;
  /// If the model is robust, what finds outliers before the search.
  std::shared_ptr<const Screen> screen;

  /// How many searches share the memory budget at once. It limits their threads, and never changes a score.
  std::size_t sharers = 1;
  TargetMap target;
  /// Empty if all classes weigh the same, or if there are none.
  Vector class_weights;
  /// The precision of the prior on the features' own parameters. 0 is none.
  double prior = 0;
  /// If not 0, the evidence is a sum over consecutive blocks of this many rows.
  std::size_t block_rows = 0;
  /// If present, it serves every fit, and none learns a map from its own rows. All features must then be kept.
  std::shared_ptr<const data::InputMap> inputs;

  /// The map for a fit to these rows.
  [[nodiscard]] data::InputMap inputs_for(const Matrix& x) const {
    return inputs ? *inputs : data::learn_input_map(scale, x);
  }

  /// Each parameter's start, and every feature.
  [[nodiscard]] Candidate start() const;
};

/// A candidate expanded from features to columns, as kernels take it.
struct Setting {
  Setting(const Design& design, const Candidate& candidate);

  /// The kept columns, and the weight of each.
  Indices columns;
  std::vector<double> weights;
  double gamma = 1;
  /// For each of the kernel's parameters: one number, or one for each kept column.
  std::vector<std::vector<double>> values;
  /// The position in `Design::parameters` of gamma, and then of each of those numbers.
  Indices sources;
};

/// For each kept column, the inverse of its narrowest width, or 1 if the kernel has no widths for single features.
[[nodiscard]] Vector column_relevance(const Design& design, const Candidate& candidate);

/// Default ranges follow the training rows, and `ranges` override them. `kernel` and `pilot` are labels in the catalog;
/// only a robust model needs a pilot. Throws InputError for a range that includes a forbidden value.
[[nodiscard]] Design make_design(const host::Catalog& catalog, const std::string& kernel, const data::Dataset& dataset,
                                 Scale scale, const ModelOptions& options, const Ranges& ranges,
                                 const std::string& pilot = "");

/// Throws InputError, with the nearest name or another tool's conversion, for a range that none of the designs has.
void require_known_parameters(const Ranges& ranges, const std::vector<const Design*>& designs);

}  // namespace flockfit::model
