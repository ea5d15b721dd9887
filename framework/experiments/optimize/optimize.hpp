// Searches the inputs of trained models for the settings that a user wants.
#pragma once

#include <flockfit/spec.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "host/catalog.hpp"
#include "model/model.hpp"

namespace flockfit::experiments {

/// Goals and constraints name quantities: numeric inputs, targets, and a class's probability as "p[LABEL]". Where
/// several models have classes, that is "p[TARGET=LABEL]".
struct OptimizeRequest {
  /// Each is a quantity, or a sum such as "0.1 * cement + slag". Several give a Pareto front.
  std::vector<std::string> maximize;
  std::vector<std::string> minimize;
  /// Of inputs or of predicted quantities. Equal ends fix an input, and an infinite end is left as it was.
  Ranges ranges;
  /// The levels that a category may take. One fixes it.
  std::map<std::string, std::vector<std::string>> levels;
  /// An input that is in neither list is whole if all its training values are whole and not negative.
  std::vector<std::string> whole;
  std::vector<std::string> continuous;
  /// Such as "cement + slag <= 400" or "a + b + c = 100".
  std::vector<std::string> constraints;
  /// Whether answers may lie where the training rows do not support the models.
  bool extrapolate = false;
  /// If not 0, the answers are this many experiments to make next, chosen by expected improvement.
  std::size_t propose = 0;
  /// The most answers from a front.
  std::size_t points = 20;
  double level = model::usual_level;
  /// Its start is not used.
  MinimizeSpec search;
};

/// A number, or NaN where there is none, for each answer.
struct AnswerColumn {
  /// For a category, the values are positions among its levels.
  data::Feature heading;
  std::vector<double> values;
};

struct OptimizeResult {
  /// The inputs, the predictions with their intervals, any goals that are sums, the expected improvement of proposals,
  /// the distance from the data and the nearest real row. There is at least one answer, and the best comes first.
  std::vector<AnswerColumn> columns;
  Notes notes;
  Notes warnings;
};

/// The inputs of all the models, each name once. A category has the levels that all its models know.
[[nodiscard]] std::vector<data::Feature> inputs_of(std::span<const model::Model> models);

/// Runs on the caller's executor. Throws InputError for a request that is wrong, or that no setting was found to meet.
[[nodiscard]] OptimizeResult optimize(std::span<const model::Model> models, const OptimizeRequest& request,
                                      const host::Catalog& catalog);

}  // namespace flockfit::experiments
