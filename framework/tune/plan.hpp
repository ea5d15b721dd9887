#pragma once

#include <memory>
#include <optional>

#include "data/dataset.hpp"
#include "data/folds.hpp"
#include "host/catalog.hpp"
#include "model/design.hpp"
#include "model/metric.hpp"
#include "search/chain.hpp"

namespace flockfit::tune {

/// One of the families of models among which validation chooses: a kernel, a scaling and a form of the target.
struct Trial {
  const data::Dataset* dataset = nullptr;
  model::Design design;
  /// What sets it apart from the others; the kernel's label if it is the only one.
  std::string name;
  /// Also its weight when a budget is divided among the trials.
  std::size_t default_evaluations = 0;
  /// Its kernel, scale, transform and prior, as an ensemble lists them.
  Member member;
};

/// What a selection minimizes beside the error: the number of features, or their cost.
enum class Burden { count, cost };

struct SelectionPlan {
  /// Whether the burdens are objectives of a Pareto search. If not, there is one, weighted by `feature_penalty`.
  bool seeks_front = false;
  std::vector<Burden> burdens;
  bool bare = false;
  double feature_penalty = 0;
  /// The stages that follow the chain.
  std::optional<host::Configured> moves;
  std::optional<host::Configured> refine;
};

/// The same rows, with the target in each form that could be modelled. A series has two: its levels and its changes.
using TargetForms = std::shared_ptr<const std::vector<data::Dataset>>;

/// All that is decided before a search begins. Only `resolve` makes one, and nothing changes it afterwards.
struct FitPlan {
  /// With every default filled in and every plugin's options listed, so that it repeats the fit in later releases too.
  FitSpec spec;
  /// Knows the spec's labels.
  host::Catalog catalog;
  TargetForms forms;
  model::Metric metric;
  search::Chain chain;
  /// Present if features are selected.
  std::optional<SelectionPlan> selection;
  std::vector<Trial> trials;

  /// The first form, for questions about the rows.
  [[nodiscard]] const data::Dataset& dataset() const { return forms->front(); }

  /// The spec's folds for these samples, which are some or all of the rows. Throws InputError if they are too few.
  [[nodiscard]] data::Validation validation(const data::Samples& samples) const;
};

/// Fills in what the spec leaves open, from the training rows alone. Throws InputError if it cannot be run.
/// `sharers` is the number of searches that will run at once, and so divide the memory budget.
[[nodiscard]] FitPlan resolve(FitSpec spec, const host::Catalog& installed, TargetForms forms, std::size_t sharers = 1);

/// Whether the chain is a single optimizer that follows gradients.
[[nodiscard]] bool is_descent(const search::Chain& chain);

/// A descent's default budget. Its steps grow only slowly with the number of parameters.
[[nodiscard]] std::size_t descent_evaluations(std::size_t parameters);

/// The evaluations in which Nelder-Mead comes close to the optimum of a few parameters.
[[nodiscard]] inline std::size_t simplex_evaluations(std::size_t parameters) {
  return 1 + 20 * parameters;
}

/// Whether a gradient descent can tune all of the kernel's parameters.
[[nodiscard]] bool can_descend(const host::Kernel& kernel);

/// The default of `fit`: fills in what the spec leaves open, from the size and layout of the training rows. It only
/// sets keys and defines labels, so the resolved spec says all that it does.
void choose_automatically(FitSpec& spec, host::Catalog& catalog, const data::Dataset& dataset);

}  // namespace flockfit::tune
