#pragma once

#include <string>
#include <vector>

#include "model/design.hpp"
#include "pipeline/pipeline.hpp"

namespace flockfit::study {

/// One of the families of models among which validation chooses: a kernel, a scaling and a form of the target.
struct Trial {
  const data::Dataset* dataset = nullptr;
  model::Design design;
  /// What sets it apart from the others; the kernel's label if it is the only one.
  std::string name;
  /// How many of its parameters are not fixed.
  std::size_t searched = 0;
  /// Also its share of a budget that the pipeline gives.
  std::size_t default_evaluations = 0;
};

/// Every combination that a settled pipeline lists. Throws InputError for a parameter that none of them has.
[[nodiscard]] std::vector<Trial> plan_trials(const pipeline::Pipeline& pipeline, const host::Catalog& catalog,
                                             const std::vector<data::Dataset>& forms);

}  // namespace flockfit::study
