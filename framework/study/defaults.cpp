#include "study/defaults.hpp"

#include <algorithm>

#include "data/folds.hpp"
#include "data/series/layout.hpp"
#include "host/encoding.hpp"
#include "search/chain.hpp"
#include "study/fit/automatic.hpp"
#include "study/race/rounds.hpp"
#include "study/selection/subset_search.hpp"
#include "study/trial.hpp"

namespace flockfit::study {
namespace {

template <class Value>
void fall_back(Value& field, Value preset) {
  if (field.empty()) field = std::move(preset);
}

void settle_chain(Job& job, std::size_t evaluations) {
  pipeline::SearchOptions& search = *job.pipeline.search;
  fall_back<std::string>(search.optimizer, "gwo+nelder-mead");
  if (search.limits.evaluations == 0 && search.limits.generations == 0) search.limits.evaluations = evaluations;
  // This puts each optimizer's options in the saved pipeline.
  static_cast<void>(search::Chain(job.catalog, search.optimizer));
}

void settle_encodings(std::vector<std::string>& encodings, const host::Catalog& catalog) {
  const auto for_features = [&](const std::string& label) {
    return host::decodes_features(catalog.resolve(host::Kind::encoding, label));
  };
  if (std::ranges::all_of(encodings, for_features)) encodings.insert(encodings.begin(), "log-parameter");
  std::ranges::stable_sort(encodings, {}, for_features);
  static_cast<void>(catalog.resolve(host::Kind::encoding, encodings.front()));
}

/// Every row while a search on them is quick, and beyond that growing subsamples.
Indices default_rows(const Job& job, const std::vector<Trial>& trials) {
  constexpr std::size_t most = 3000;
  const pipeline::Pipeline& pipeline = job.pipeline;
  if (std::ranges::none_of(trials, &Trial::searched) && !pipeline::selects_features(*pipeline.search, job.catalog)) {
    return {pipeline.model.exact_rows};
  }
  // Fronts and comparisons need scores that all compare with each other.
  const bool in_one_round = pipeline.compare || pipeline::selects_features(*pipeline.search, job.catalog);
  return in_one_round || trials.front().dataset->train.size() <= most ? Indices{most} : Indices{1000, 2000, most};
}

/// No target is a feature of another, in the saved pipeline either.
void narrow_to_target(data::DataOptions& data, const std::vector<std::string>& targets, const std::string& target) {
  data.target = {target};
  std::ranges::copy_if(targets, std::back_inserter(data.ignore),
                       [&](const std::string& other) { return other != target; });
}

}  // namespace

data::Recipe recipe_of(const pipeline::Pipeline& pipeline) {
  return {pipeline.data, pipeline.validation, pipeline.series, pipeline.seed};
}

std::vector<data::Dataset> settle_target(Job& job, const data::Tables& tables, const std::string& target) {
  pipeline::Pipeline& pipeline = job.pipeline;
  std::vector<data::Dataset> forms = data::prepare(tables, recipe_of(pipeline), target);
  const data::Dataset& dataset = forms.front();
  const std::vector<std::string> targets = data::target_names(tables, recipe_of(pipeline));
  // A name that was made up from a position, or a block of hours, is no column that a pipeline could name.
  if (tables.main.find(target) != nullptr) narrow_to_target(pipeline.data, targets, target);

  if (dataset.schema.is_series()) pipeline::present(pipeline.series).lags = dataset.schema.series->lags;

  pipeline::SearchOptions& search = pipeline::present(pipeline.search);
  if (job.automatic) settle_automatically(job, dataset);
  fall_back(pipeline.data.scale, {data::Scale::standard});
  fall_back(search.kernel, {"rbf"});
  fall_back(search.objectives, {"mse"});
  settle_encodings(search.encodings, job.catalog);
  if (pipeline::selects_features(search, job.catalog)) settle_selection(search, job.catalog);
  if (!pipeline.validation.method) {
    pipeline.validation.method = dataset.ordered ? data::Method::rolling : data::Method::kfold;
  }
  if (!search.distinct && data::leaves_out_single_rows(dataset.train, pipeline.validation)) search.distinct = true;

  const std::vector<Trial> trials = plan_trials(pipeline, job.catalog, forms);
  if (search.rows.empty()) settle_rows(pipeline, default_rows(job, trials));
  std::size_t evaluations = 0;
  for (const Trial& trial : trials) evaluations += trial.default_evaluations;
  settle_chain(job, evaluations);
  return forms;
}

std::unique_ptr<search::ProblemObjective> settle_problem(Job& job) {
  pipeline::ProblemOptions& options = *job.pipeline.problem;
  auto problem = std::make_unique<search::ProblemObjective>(job.catalog.resolve(host::Kind::problem, options.name),
                                                            options.dimensions, job.pipeline.seed);
  pipeline::SearchOptions& search = pipeline::present(job.pipeline.search);
  if (problem->count() > 1) fall_back<std::string>(search.optimizer, "nsga2");
  options.dimensions = problem->box().dimensions();
  settle_chain(job, search::default_evaluations(options.dimensions));
  return problem;
}

}  // namespace flockfit::study
