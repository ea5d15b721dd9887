#include "study/tuning.hpp"

#include <cmath>
#include <limits>
#include <memory>

#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "search/chain.hpp"
#include "study/bounds.hpp"
#include "study/evaluations.hpp"
#include "study/selection/subset_search.hpp"

namespace flockfit::study {
namespace {

constexpr std::size_t most_widenings = 4;

/// What is left of some limits.
class Allowance {
 public:
  Allowance(const search::Limits& limits, const report::Evaluations& evaluations)
      : limits_(limits), evaluations_(evaluations), before_(evaluations.list.size()) {}

  /// So many parts of it, but never nothing.
  [[nodiscard]] search::Limits share(std::size_t parts, std::size_t whole) const {
    search::Limits share = limits_;
    if (limits_.evaluations > 0) share.evaluations = std::max<std::size_t>(1, left() * parts / whole);
    if (limits_.seconds > 0) share.seconds = std::max(1e-9, (limits_.seconds - watch_.seconds()) * parts / whole);
    return share;
  }

  [[nodiscard]] bool is_spent() const { return limits_.evaluations > 0 && left() == 0; }

 private:
  [[nodiscard]] std::size_t left() const { return limits_.evaluations - (evaluations_.list.size() - before_); }

  search::Limits limits_;
  const report::Evaluations& evaluations_;
  std::size_t before_;
  Stopwatch watch_;
};

/// One trial's best so far.
struct Finalist {
  const Trial* trial = nullptr;
  std::unique_ptr<ModelObjective> objective;
  model::Candidate candidate;
  double score = std::numeric_limits<double>::infinity();
  search::Stop stop = search::Stop::evaluations;
  std::size_t position = 0;
  Front front;

  [[nodiscard]] double merit() const { return front.subsets.empty() ? score : front.merit; }
};

class Tuner {
 public:
  explicit Tuner(const Context& context)
      : options_(*context.pipeline.search),
        chain_(context.catalog, options_.optimizer, context.pipeline.islands.value_or(search::IslandOptions{})) {}

  void race(const Context& context, const std::vector<Trial>& trials, const std::string& suffix) {
    if (options_.limits.evaluations > 0 && options_.limits.evaluations < trials.size()) {
      throw InputError("search.evaluations = {} is too few for {} kernels, scalings and forms; raise it",
                       options_.limits.evaluations, trials.size());
    }
    std::size_t weight_left = 0;
    for (const Trial& trial : trials) weight_left += trial.default_evaluations;
    const Allowance allowance(options_.limits, evaluations_);
    for (const Trial& trial : trials) {
      if (interrupted_ || allowance.is_spent()) return;
      Finalist finalist = search_trial(context.part(trial.name), trial, trial.name + suffix,
                                       allowance.share(trial.default_evaluations, weight_left));
      weight_left -= trial.default_evaluations;
      if (finalist.merit() < best_.merit()) best_ = std::move(finalist);
    }
  }

  Tuned conclude(const Context& context) {
    if (best_.trial == nullptr) {
      throw InputError(
          "none of the {} candidates could be solved. Lower the range of gamma under [parameters], or scale the data.",
          evaluations_.list.size());
    }
    const ModelObjective& objective = *best_.objective;
    Tuned tuned{*best_.trial, best_.candidate};
    tuned.trial.design = objective.design();
    tuned.front = best_.front;
    tuned.search = {.objective = options_.objectives.front(),
                    .optimizer = objective.space().selects_features() ? SubsetSearch(context, objective, chain_).title()
                                                                      : chain_.title(),
                    .parameters = named_parameters(objective.design(), best_.candidate),
                    .score = best_.score,
                    .stopped_by = name_of(interrupted_ ? search::Stop::interrupted : best_.stop),
                    .evaluations = std::move(evaluations_),
                    .landscape = landscape_of(objective, best_.position, context.pipeline.report.grid)};
    if (!interrupted_) tuned.warnings = limiting_bounds(objective, best_.candidate, best_.score);
    return tuned;
  }

 private:
  /// With expand_bounds, a round gets half of what is left, and the one after the last widening all of it.
  Finalist search_trial(const Context& context, const Trial& trial, const std::string& name,
                        const search::Limits& limits) {
    const Allowance allowance(limits, evaluations_);
    Finalist finalist{&trial};
    model::Design design = trial.design;
    bool may_widen = options_.expand_bounds;
    for (std::size_t round = 0;; ++round) {
      const Context part = context.part(std::to_string(round));
      finalist.objective.reset();
      finalist.objective = std::make_unique<ModelObjective>(part, design, trial.dataset->train, trial.dataset->ordered);
      search_round(part, name, allowance.share(1, may_widen ? 2 : 1), finalist);
      if (!may_widen || interrupted_ || allowance.is_spent() || !std::isfinite(finalist.score)) return finalist;
      const bool widened = widen_ranges(design, finalist.candidate);
      if (!widened && (limits.evaluations == 0 || finalist.stop != search::Stop::evaluations)) return finalist;
      may_widen = widened && round + 1 < most_widenings;
    }
  }

  void search_round(const Context& context, const std::string& name, const search::Limits& limits, Finalist& finalist) {
    const ModelObjective& objective = *finalist.objective;
    search::Search search(objective, context.name, context.seed, context.services);
    std::vector<search::Point> starts;
    if (std::isfinite(finalist.score)) starts.push_back(objective.space().encode(finalist.candidate));
    const bool selects = objective.space().selects_features();
    finalist.stop = selects ? SubsetSearch(context, objective, chain_).run(search, limits, finalist.front)
                            : search::run_chain(search, chain_, limits, starts);
    interrupted_ = finalist.stop == search::Stop::interrupted;

    const search::History& history = search.history();
    finalist.position = list_evaluations(evaluations_, name, objective, history);
    if (!finalist.front.subsets.empty()) {
      const Subset& chosen = finalist.front.subsets[finalist.front.chosen];
      finalist.score = chosen.score;
      finalist.candidate = chosen.candidate;
    } else if (history.size() > 0 && history.score(history.best) < finalist.score) {
      finalist.score = history.score(history.best);
      finalist.candidate = objective.space().decode(history.point(history.best));
    }
  }

  const pipeline::SearchOptions& options_;
  search::Chain chain_;
  report::Evaluations evaluations_;
  Finalist best_;
  bool interrupted_ = false;
};

}  // namespace

Tuned tune(const Context& context, const std::vector<data::Dataset>& forms) {
  const std::vector<Trial> trials = plan_trials(context.pipeline, context.catalog, forms);
  // A selection's repeats have folds of their own, and do not compete.
  const pipeline::SearchOptions& options = *context.pipeline.search;
  const std::size_t repeats = pipeline::selects_features(options, context.catalog) ? 1 : options.repeats;
  Tuner tuner(context);
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    tuner.race(context.repeat(repeat), trials, repeats > 1 ? fmt::format(", repeat {}", repeat + 1) : "");
  }
  return tuner.conclude(context);
}

}  // namespace flockfit::study
