#include "study/selection/outer_folds.hpp"

#include "base/error.hpp"
#include "study/assessment.hpp"

namespace flockfit::study {

OuterFolds::OuterFolds(const Context& context, const std::vector<data::Dataset>& forms)
    : context_(context), forms_(forms) {
  const data::ValidationOptions& inner = context.pipeline.validation;
  if (inner.outer_folds == 0) return;
  const data::Dataset& dataset = forms.front();
  const std::uint64_t seed = context.pipeline.seed;
  data::ValidationOptions outer = inner;
  outer.folds = inner.outer_folds;
  outer.method = dataset.ordered || inner.method == data::Method::rolling ? data::Method::rolling : data::Method::kfold;
  try {
    folds_ = data::plan_validation(dataset.train, outer, dataset.ordered, Random(seed, "outer folds").bits()).folds;
    for (const data::Fold& fold : folds_) {
      static_cast<void>(data::plan_validation(dataset.train.subset(fold.train), inner, dataset.ordered, seed));
    }
  } catch (const InputError&) {
    throw InputError(
        "validation.outer_folds = {}: {} training rows are too few, or in too few groups, for that many folds with "
        "validation inside each. Use fewer folds or more data.",
        inner.outer_folds, dataset.train.size());
  }
}

void OuterFolds::add_errors(report::RunResult& result) const {
  if (result.search.stopped_by == name_of(search::Stop::interrupted)) return;
  std::vector<model::Errors> errors;
  for (const data::Fold& fold : folds_) {
    std::vector<data::Dataset> forms = forms_;
    for (data::Dataset& form : forms) {
      form.test = form.train.subset(fold.held);
      form.train = form.train.subset(fold.train);
      form.naive.clear();
    }
    const Tuned tuned = tune(context_.part(fmt::format("outer fold {}", errors.size() + 1)), forms);
    if (tuned.was_interrupted()) {
      result.search.stopped_by = tuned.search.stopped_by;
      return;
    }
    errors.push_back(test_errors_of(context_, tuned));
  }
  result.outer = std::move(errors);
}

}  // namespace flockfit::study
