#include "tune/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "data/groups.hpp"
#include "tune/final_model.hpp"
#include "tune/policy.hpp"
#include "tune/race/race.hpp"
#include "tune/unseen_folds.hpp"

namespace flockfit::tune {
namespace {

Indices unrelated_rows(const FitPlan& plan, Indices seen) {
  const data::Samples& samples = plan.dataset().train;
  // A search on distinct rows has seen their copies too.
  if (plan.spec.search.distinct == true)
    seen = model::with_their_groups({.y = samples.y, .groups = data::first_equal_rows(samples.x)}, seen);
  const std::set<double> keys = related_rows_keys(samples, seen);
  Indices rows = data::positions(0, samples.size());
  std::erase_if(rows, [&](std::size_t row) { return keys.contains(related_rows_key(samples, row)); });
  return rows;
}

bool chooses_anything(const FitPlan& plan) {
  return plan.selection || plan.trials.size() > 1 || plan.trials.front().design.parameters.searched() > 0;
}

/// The fold searches must not cost several times the search itself, which took `spent` evaluations. A descent is cheap
/// enough to run as it is. A swarm gives way to a local optimizer, and a selection gets a quarter of its budget.
FitSpec fold_search_spec(const FitPlan& plan, std::size_t spent, std::size_t fewest_units) {
  FitSpec spec = plan.spec;
  SearchOptions& search = spec.search;
  // A selection lists the evaluations of its first repeat alone.
  spent = std::max(spent / (plan.selection ? 1 : search.repeats), plan.trials.size());
  search.repeats = 1;
  if (plan.selection) {
    constexpr std::size_t small_budget = 400;
    search.limits = {.evaluations = std::max(spent / 4, std::min(spent, small_budget))};
  } else if (const auto [optimizer, needed] = local_search(plan); !is_descent(plan.chain) && needed < spent) {
    search.optimizer = optimizer;
    search.limits = {.evaluations = needed};
    spec.islands.reset();
  }
  search.limits.seconds = plan.spec.search.limits.seconds / (2 * policy::calibration_folds);
  spec.validation.folds = std::clamp<std::size_t>(fewest_units - 1, 2, std::max<std::size_t>(spec.validation.folds, 2));
  return spec;
}

Choice subset_within(const Tuned& tuned, std::span<const double> burdens) {
  const Subset& subset = tuned.front.best_within(burdens);
  return {tuned.best().trial, subset.candidate, subset.score};
}

}  // namespace

std::pair<std::string, std::size_t> local_search(const FitPlan& plan) {
  bool descends = std::ranges::all_of(plan.spec.search.encodings, [&](const std::string& label) {
    return plan.catalog.resolve(PluginKind::encoding, label).plugin->extension(FLOCKFIT_ENCODING_GRADIENT) != nullptr;
  });
  const bool leaves_one_out = plan.spec.validation.method == ValidationMethod::loo;
  if (model::counts_errors(plan.metric) || (plan.metric == model::Metric::log_loss && leaves_one_out)) descends = false;
  std::size_t most_parameters = 0;
  std::size_t by_simplex = 0;
  std::size_t by_descent = 0;
  for (const Trial& trial : plan.trials) {
    const std::size_t parameters = trial.design.parameters.searched();
    descends = descends && can_descend(*trial.design.kernel);
    most_parameters = std::max(most_parameters, parameters);
    by_simplex += simplex_evaluations(parameters);
    by_descent += descent_evaluations(parameters);
  }
  if (descends && most_parameters > policy::most_simplex_parameters) return {policy::gradient_optimizer, by_descent};
  return {policy::local_optimizer, by_simplex};
}

Calibration::Calibration(const FitPlan& plan, const search::Context& context, const Tuned& tuned)
    : plan_(&plan), validation_(plan.validation(plan.dataset().train)) {
  const data::Samples& samples = plan.dataset().train;
  const bool any_row_will_do = !plan.spec.validation.calibrate || !chooses_anything(plan);
  rows_ = model::rows_to_hold_out(samples, validation_,
                                  unrelated_rows(plan, any_row_will_do ? Indices() : tuned.seen_rows), plan.spec.seed);
  if (any_row_will_do || rows_.size() >= policy::enough_held_out_rows) return;

  rows_.clear();
  was_interrupted_ = tuned.was_interrupted();
  try {
    if (!was_interrupted_) search_folds(context, tuned);
  } catch (const InputError& problem) {
    // The model itself is sound, so it is kept.
    obstacle_ = fmt::format("The search could not be run without some of the rows: {}", problem.what());
  }
  if (was_interrupted_) obstacle_ = "The run ended before calibration.";
  if (!obstacle_.empty()) searches_.clear();
  for (const FoldSearch& each : searches_) rows_.insert(rows_.end(), each.held.begin(), each.held.end());
  std::ranges::sort(rows_);
}

void Calibration::search_folds(const search::Context& context, const Tuned& tuned) {
  context.announce("Calibrating on rows that the search has not seen");
  const std::vector<data::Fold> folds = calibration_folds(*plan_, validation_);
  const std::size_t fewest_units = related_rows_keys(plan_->dataset().train, folds.front().train).size();
  fold_plan_ = std::make_unique<const FitPlan>(resolve(
      fold_search_spec(*plan_, tuned.search.evaluations.list.size(), fewest_units), plan_->catalog, plan_->forms));
  searches_.resize(folds.size());
  search::Context quiet = context;
  quiet.services.progress = nullptr;
  const std::size_t rows = std::min(folds.back().train.size(), tuned.seen_rows.size());
  for_each_search(*fold_plan_, quiet, rows, folds.size(), [&](std::size_t k) {
    searches_[k] = {folds[k].held, tune(*fold_plan_, quiet.part(fmt::format("calibration {}", k + 1)), folds[k].train)};
  });
  was_interrupted_ =
      std::ranges::any_of(searches_, [](const FoldSearch& each) { return each.tuned.was_interrupted(); });
}

model::HeldOut Calibration::errors(model::HeldOut own, std::span<const double> burdens) const {
  if (searches_.empty()) return own;
  const data::Samples& samples = plan_->dataset().train;
  Matrix residuals = Matrix::Constant(samples.y.rows(), samples.y.cols(), data::no_value);
  for_each_search(*plan_, {}, samples.size(), searches_.size(), [&](std::size_t k) {
    const auto& [held, tuned] = searches_[k];
    const std::vector<Choice> ranked = burdens.empty() ? tuned.ranked : std::vector{subset_within(tuned, burdens)};
    with_first_that_trains(ranked, [&, &held = held](const Choice& choice) {
      const model::HeldOut errors = model::train(choice.trial->design, choice.candidate, choice.trial->dataset->train,
                                                 validation_, held, plan_->spec.seed)
                                        .held_out;
      residuals(errors.rows, Eigen::indexing::all) = errors.residuals;
    });
  });
  model::HeldOut unseen{own.method, rows_};
  std::erase_if(unseen.rows, [&](std::size_t row) { return residuals.row(row).hasNaN(); });
  unseen.residuals = residuals(unseen.rows, Eigen::indexing::all);
  // The search itself may have done worse than these, which shows in its own errors being the larger ones.
  const auto mean_square = [](const Matrix& errors) {
    return errors.squaredNorm() / static_cast<double>(errors.size());
  };
  const double excess = mean_square(own.residuals) / mean_square(unseen.residuals);
  if (excess > 1 && std::isfinite(excess) && !samples.has_classes()) unseen.residuals *= std::sqrt(excess);
  return unseen;
}

}  // namespace flockfit::tune
