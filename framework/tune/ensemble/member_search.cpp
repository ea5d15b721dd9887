#include "tune/ensemble/member_search.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/random.hpp"
#include "data/groups.hpp"
#include "tune/ensemble/blocks.hpp"
#include "tune/evaluations.hpp"
#include "tune/policy.hpp"
#include "tune/race/race.hpp"
#include "tune/unseen_folds.hpp"

namespace flockfit::tune {
namespace {

/// Whether two parameters are the same, apart from the name of a sum that one of them is part of.
bool are_alike(const std::string& a, const std::string& b) {
  return a == b || a.ends_with("." + b) || b.ends_with("." + a);
}

void start_from(const Choice& earlier, model::ParameterSpace& space) {
  for (const model::ParameterBlock& block : space.blocks()) {
    for (const model::ParameterBlock& known : earlier.trial->design.parameters.blocks()) {
      if (!are_alike(block.name, known.name) || block.size != known.size) continue;
      for (std::size_t k = 0; k < block.size; ++k) {
        space.set_start(block.first + k, earlier.candidate.parameters[known.first + k]);
      }
    }
  }
}

/// Coefficients that are all zero are often a saddle point, from which no gradient leads away.
void nudge_zeros(model::ParameterSpace& space, std::uint64_t seed) {
  Random random(seed, "nudges");
  for (std::size_t k = 0; k < space.size(); ++k) {
    if (space[k].start != 0 || !space.block_of(k).per_feature) continue;
    space.set_start(k, policy::nudge * (random.uniform() - 0.5) * (space[k].high - space[k].low));
  }
}

}  // namespace

MemberSearches::MemberSearches(const FitPlan& plan, const search::Context& context,
                               const std::vector<data::Fold>& folds)
    : plan_(plan),
      context_(context),
      budget_(plan.spec.search.limits),
      rows_(plan.forms->size() * folds.size()),
      folds_(folds.size()),
      entrants_(plan.trials.size() * folds.size()) {
  if (!budget_.covers(entrants_.size())) {
    throw InputError(
        "search.evaluations = {} is too few for {} members in {}; raise it, or set search.effort = \"quick\"",
        plan.spec.search.limits.evaluations, plan.trials.size(), counted(folds_, "fold"));
  }
  for (const Trial& trial : plan.trials) weight_left_ += folds_ * trial.default_evaluations;
  for (const data::Fold& fold : folds) pools_.push_back(searched_rows(plan.spec, plan.dataset().train, fold.train));
}

void MemberSearches::search(const std::vector<const Trial*>& trials) {
  if (trials.empty() || stopped_by_ == Stop::interrupted) return;
  Indices weights;
  for (const Trial* trial : trials) weights.insert(weights.end(), folds_, trial->default_evaluations);
  const std::size_t weight = std::reduce(weights.begin(), weights.end());
  // Evaluations are dealt out first, so that it makes no difference whether the searches go side by side or in turn.
  const search::Budget share(budget_.share(weight, weight_left_));
  const Indices evaluations = share.split(weights);
  weight_left_ -= weight;

  const std::size_t rows = std::min(pools_.front().size(), plan_.spec.search.rows.back());
  // Blocks take as much memory as one system of this size.
  const auto equivalent =
      plan_.metric == model::Metric::evidence
          ? static_cast<std::size_t>(std::sqrt(rows * std::min(rows, plan_.spec.ensemble->block_rows)))
          : rows;
  std::atomic<bool> interrupted = false;
  for_each_search(plan_, context_, equivalent, weights.size(), [&](std::size_t k) {
    if (interrupted) return;
    Limits own = share.share(weights[k], std::reduce(weights.begin() + k, weights.end()));
    own.evaluations = evaluations[k];
    search_one(*trials[k / folds_], k % folds_, own);
    if (entrants_[place_of(*trials[k / folds_], k % folds_)]->was_interrupted()) interrupted = true;
  });

  for (std::size_t k = 0; k < weights.size(); ++k) {
    std::optional<Entrant>& entrant = entrants_[place_of(*trials[k / folds_], k % folds_)];
    if (!entrant) continue;
    if (entrant->stop == Stop::seconds) stopped_by_ = Stop::seconds;
    if (entrant->stop == Stop::evaluations && stopped_by_ == Stop::converged) stopped_by_ = Stop::evaluations;
    budget_.spend(entrant->evaluations.list.size());
    const bool hardly_began =
        entrant->stop == Stop::seconds && entrant->evaluations.list.size() < policy::fewest_evaluations;
    append_evaluations(evaluations_, std::exchange(entrant->evaluations, {}));
    if (hardly_began && &entrant->trial() != &first_of(entrant->trial())) entrant.reset();
  }
  if (interrupted) stopped_by_ = Stop::interrupted;
}

const Entrant* MemberSearches::find(const Trial& trial, std::size_t fold) const {
  const std::optional<Entrant>& entrant = entrants_[place_of(trial, fold)];
  return entrant && entrant->has_score() ? &*entrant : nullptr;
}

// Members of one form are scored on the same rows, so their evidences compare unless their transforms differ.
bool MemberSearches::is_outclassed(const Trial& trial) const {
  if (plan_.metric != model::Metric::evidence) return false;
  const bool is_long = trial.dataset->train.size() > policy::of(plan_.spec.search.effort).stacked_rows;
  const auto outclasses = [&](const Trial& other) {
    if (&other == &trial || other.dataset != trial.dataset || other.member.transform != trial.member.transform)
      return false;
    const double margin =
        is_long && &other == &first_of(trial) ? -policy::clearly_better_evidence : policy::hopeless_evidence;
    for (std::size_t fold = 0; fold < folds_; ++fold) {
      const Entrant* const own = find(trial, fold);
      const Entrant* const rival = find(other, fold);
      if (own == nullptr || rival == nullptr || own->best.score < rival->best.score + margin) return false;
    }
    return true;
  };
  return std::ranges::any_of(plan_.trials, outclasses);
}

const Trial& MemberSearches::first_of(const Trial& trial) const {
  return *std::ranges::find(plan_.trials, trial.dataset, &Trial::dataset);
}

void MemberSearches::search_one(const Trial& trial, std::size_t fold, const Limits& limits) {
  const std::string name = folds_ == 1 ? trial.name : fmt::format("{}, fold {}", trial.name, fold + 1);
  Entrant& entrant = entrants_[place_of(trial, fold)].emplace(plan_, trial, name);
  if (const Entrant* earlier = find(first_of(trial), fold); earlier != nullptr && trial.member.builds_on_first) {
    start_from(earlier->best, entrant.design.parameters);
  }
  nudge_zeros(entrant.design.parameters, plan_.spec.seed);

  const search::Context context = context_.part(name);
  search::Budget budget(limits);
  TuningRows& rows = rows_[(trial.dataset - plan_.forms->data()) * folds_ + fold];
  if (rows.chosen.empty()) rows = choose_blocks(entrant, context.part("pilot"), budget, pools_[fold]);
  if (entrant.was_interrupted() || !budget.covers(1)) return;
  entrant.design.block_rows = rows.block_rows;
  entrant.start_again();
  entrant.search(context, trial.dataset->train.subset(rows.chosen), budget.share(1, 1));
}

// Which rows are neighbours depends on the widths, so a short search on one random block finds those roughly.
MemberSearches::TuningRows MemberSearches::choose_blocks(Entrant& entrant, const search::Context& context,
                                                         search::Budget& budget, const Indices& pool) const {
  const data::Samples& samples = entrant.trial().dataset->train;
  const auto drawn = [&](std::size_t count) { return data::subsample_of(pool, count, plan_.spec.seed); };
  const std::size_t most_rows = plan_.spec.search.rows.back();
  const std::size_t block_rows = plan_.spec.ensemble->block_rows;
  const bool repeats_targets = samples.target_count() < samples.size();
  const bool is_one_block = !repeats_targets && std::min(pool.size(), most_rows) <= block_rows;
  if (plan_.metric != model::Metric::evidence || is_one_block) return {drawn(most_rows)};
  entrant.search(context, samples.subset(drawn(block_rows)), budget.share(1, policy::pilot_divisor));
  budget.spend(entrant.evaluations.list.size());

  const Indices candidates = drawn(policy::rows_to_cut_per_row_searched * most_rows);
  Matrix points = (*entrant.design.inputs)(samples.x(candidates, Eigen::indexing::all));
  if (entrant.has_score()) points *= model::column_relevance(entrant.design, entrant.best.candidate).asDiagonal();
  std::vector<double> keys;
  if (repeats_targets || (!samples.groups.empty() && !data::are_mostly_alone(samples.groups))) {
    for (const std::size_t row : candidates) keys.push_back(related_rows_key(samples, row));
  }
  const Blocks blocks = neighbourhoods(points, keys, block_rows, most_rows, plan_.spec.seed);
  return {data::picked(candidates, blocks.rows), blocks.size};
}

std::size_t MemberSearches::place_of(const Trial& trial, std::size_t fold) const {
  return (&trial - plan_.trials.data()) * folds_ + fold;
}

}  // namespace flockfit::tune
