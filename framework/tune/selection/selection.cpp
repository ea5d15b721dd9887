#include "tune/selection/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tune/evaluations.hpp"
#include "tune/policy.hpp"
#include "tune/selection/all_features.hpp"
#include "tune/selection/costs.hpp"
#include "tune/selection/finalist.hpp"

namespace flockfit::tune {
namespace {

/// At this gamma the ridge outweighs any kernel, and the model predicts only its bias.
constexpr double constant_model_gamma = 1e-8;

/// The parameters to report, without those of dropped features. Feature weights are listed too if the encoding scales
/// features, which shows in a weight on the front that is neither 0 nor 1.
std::vector<Named> used_parameters(const Choice& choice, const Front& front) {
  const model::Design& design = choice.trial->design;
  Indices used = model::Setting(design, choice.candidate).sources;
  used.erase(std::unique(used.begin(), used.end()), used.end());
  std::vector<Named> named = data::picked(named_parameters(design, choice.candidate), used);
  const bool weights_scale = std::ranges::any_of(front.subsets, [](const Subset& subset) {
    return std::ranges::any_of(subset.candidate.weights, [](double weight) { return weight != 0 && weight != 1; });
  });
  for (const std::size_t feature : weights_scale ? choice.candidate.kept_features() : Indices()) {
    named.push_back(
        {fmt::format("weight[{}]", design.features[feature].name), choice.candidate.weights[feature], "weight"});
  }
  return named;
}

bool keeps_all(const model::Candidate& candidate) {
  return candidate.kept_features().size() == candidate.weights.size();
}

/// Trains the finalists of a selection, and chooses the one that gets the star.
class FinalRound {
 public:
  FinalRound(const FitPlan& plan, const Calibration& calibration, Tuned& tuned)
      : plan_(plan),
        calibration_(calibration),
        tuned_(tuned),
        trial_(tuned.best().trial),
        samples_(trial_->dataset->train.subset(tuned.scored_rows)),
        has_unseen_rows_(plan.spec.validation.calibrate && !calibration.rows().empty()) {}

  Selection run(const search::Context& context) {
    std::optional<AllFeatures> baseline;
    if (!tuned_.was_interrupted()) {
      context.announce("Tuning a model of all features, to compare with");
      if (baseline.emplace(plan_, context, tuned_).was_interrupted()) tuned_.search.stopped_by = Stop::interrupted;
    }
    context.announce(plan_.selection->seeks_front ? "Training a model for each point of the front"
                                                  : "Training the chosen model");
    train_subsets();
    Selection selection;
    if (!tuned_.was_interrupted()) {
      train_all_features(*baseline);
      selection.baseline_plan = baseline->plan;
      selection.payoff = choose();
    }
    const Payoff::Kind kind = selection.payoff ? selection.payoff->kind : Payoff::Kind::pays;
    if (kind != Payoff::Kind::pays) selection.warnings.push_back(why_it_does_not_pay(kind));
    if (plan_.selection->seeks_front) selection.front = points();

    const Finalist& chosen = finalists_[chosen_];
    const Choice& choice = chosen.final.choice;
    tuned_.ranked = {choice};
    if (choice.candidate != chosen.subset.candidate) {
      tuned_.notes.push_back(fallback_note({choice.trial, chosen.subset.candidate}, choice));
    } else if (kind != Payoff::Kind::nothing_helps) {
      append(selection.warnings,
             choice.trial == trial_ ? diagnose(plan_, tuned_) : diagnose(*baseline->plan, baseline->tuned));
    }
    tuned_.search.score = choice.score;
    tuned_.search.parameters = used_parameters(choice, tuned_.front);
    selection.final = std::move(finalists_[chosen_].final);
    return selection;
  }

 private:
  // One at a time: training uses every core, and as much memory as the plan allows.
  void train_subsets() {
    const Front& front = tuned_.front;
    const bool seeks_front = plan_.selection->seeks_front;
    for (const Subset& subset : seeks_front ? std::span(front.subsets) : std::span(&front.subsets[front.chosen], 1)) {
      // A point's validation error comes from each fold search's best subset of at most its burdens. For the point that
      // the search chose, it comes from each fold search's own choice, so that it covers the choice of size too.
      const auto burdens =
          &subset == &front.subsets[front.chosen] ? std::span<const double>() : std::span(subset.burdens);
      with_first_that_trains({{trial_, subset.candidate, subset.score}}, [&](const Choice& choice) {
        finalists_.emplace_back(plan_, subset, train_final(plan_, choice, calibration_, burdens));
      });
    }
    chosen_ = seeks_front ? front.chosen : 0;
  }

  void train_all_features(const AllFeatures& baseline) {
    std::vector<Choice> ranked = baseline.tuned.ranked;
    // The search for subsets may have found better parameters for all features than the baseline's short search did.
    if (const Subset& last = tuned_.front.subsets.back();
        keeps_all(last.candidate) && last.score < ranked.front().score) {
      ranked.insert(ranked.begin(), {trial_, last.candidate, last.score});
    }
    with_first_that_trains(ranked, [&](const Choice& choice) {
      const data::Samples samples = choice.trial->dataset->train.subset(tuned_.scored_rows);
      const model::Score score =
          ModelObjective(*baseline.plan, choice.trial->design, samples).score_of(choice.candidate);
      const std::vector<double> costs = feature_costs(plan_.spec.search, choice.trial->design.features);
      all_.emplace(plan_,
                   Subset{choice.candidate, burdens_of(choice.candidate, *plan_.selection, costs), choice.score,
                          score.standard_error},
                   train_final(plan_, choice, baseline.calibration));
    });
  }

  /// The smallest subset, with a gamma at which it predicts the mean. Absent if the user has fixed gamma, or expects
  /// outliers, which can hide any gain over the mean.
  [[nodiscard]] std::optional<Finalist> constant_model(const ModelObjective& objective) const {
    const std::size_t gamma = trial_->design.parameters.ridge().first;
    if (trial_->design.parameters[gamma].is_fixed() || plan_.spec.model.robust != Robust::none) return {};
    Subset subset = tuned_.front.subsets.front();
    subset.candidate.parameters[gamma] = constant_model_gamma;
    const model::Score score = objective.score_of(subset.candidate);
    subset.score = score.value;
    subset.standard_error = score.standard_error;
    // Nothing in it was tuned, so its own held-out errors are unbiased.
    const data::Samples& train = trial_->dataset->train;
    std::vector<Part> parts{{{trial_, subset.candidate, subset.score},
                             model::train(trial_->design, subset.candidate, train, plan_.validation(train),
                                          calibration_.rows(), plan_.spec.seed)}};
    model::HeldOut held_out = parts.front().trained.held_out;
    return Finalist(plan_, std::move(subset), finish_model(plan_, std::move(parts), std::move(held_out)));
  }

  /// Applies the one-standard-error rule to the errors on unseen rows. Without such rows, the search's choice stands.
  Payoff choose() {
    Payoff payoff{.subset = point_of(finalists_[chosen_]), .all_features = point_of(*all_)};
    if (!has_unseen_rows_ || !std::isfinite(payoff.subset.estimate)) return payoff;
    const ModelObjective objective(plan_, tuned_.design, samples_);
    std::optional<Finalist> constant = constant_model(objective);
    const auto helps = [&](const Finalist& one) {
      return std::isfinite(one.merit) && (!constant || one.beats(*constant));
    };
    std::vector<const Finalist*> useful;
    // The search's scores are biased towards large subsets, so any larger than its choice could only win by luck.
    for (const Finalist& finalist : std::span(finalists_).first(chosen_ + 1)) {
      if (helps(finalist)) useful.push_back(&finalist);
    }
    const bool subsets_help = !useful.empty();
    if (subsets_help) chosen_ = &first_within_one_standard_error(useful) - finalists_.data();
    if (helps(*all_)) useful.push_back(&*all_);
    const Finalist* winner = useful.empty() ? nullptr : &first_within_one_standard_error(useful);
    if (winner == &*all_) {
      // Any subset, even a larger one, is preferred to all features if its error is no higher.
      const auto as_good =
          std::ranges::find_if(finalists_, [&](const Finalist& one) { return one.merit <= all_->merit; });
      if (as_good != finalists_.end()) winner = &*as_good;
    }
    if (winner == &*all_ && search_favours_a_subset()) {
      for (const Finalist& one : finalists_) {
        const bool is_close = helps(one) && one.merit <= all_->merit + all_->estimate_error;
        if (is_close && (winner == &*all_ || one.merit < winner->merit)) winner = &one;
      }
    }
    if (winner != nullptr && winner != &*all_) chosen_ = winner - finalists_.data();
    payoff.subset = point_of(finalists_[chosen_]);

    if (winner == nullptr) {
      payoff.kind = Payoff::Kind::nothing_helps;
    } else if (keeps_all(winner->subset.candidate) && winner->subset.candidate.weights.size() > 1) {
      payoff.kind = Payoff::Kind::all_are_better;
    }
    // All features join the front only if the encoding allows so many. Smaller subsets may dominate them by the
    // search's scores, which are biased by the selection, but none does by the error on unseen rows.
    const CandidateSpace& space = objective.space();
    if (winner == &*all_ && keeps_all(space.decode(objective.guess()))) {
      std::erase_if(finalists_, [](const Finalist& one) { return keeps_all(one.subset.candidate); });
      chosen_ = finalists_.size();
      finalists_.push_back(std::move(*all_));
    } else if (winner == nullptr && constant) {
      finalists_[chosen_ = 0] = std::move(*constant);
    }
    return payoff;
  }

  /// Whether a subset has a better score than all features, on so many rows that selection can hardly have biased it.
  [[nodiscard]] bool search_favours_a_subset() const {
    return samples_.size() >= policy::rows_to_trust_a_feature * trial_->design.features.size() &&
           std::ranges::any_of(finalists_, [&](const Finalist& one) {
             return !keeps_all(one.subset.candidate) && one.subset.score < all_->subset.score;
           });
  }

  [[nodiscard]] std::string why_it_does_not_pay(Payoff::Kind kind) const {
    const Finalist& chosen = finalists_[chosen_];
    if (kind == Payoff::Kind::nothing_helps) {
      return fmt::format(
          "Selection does not pay here: on unseen rows, the selected features do not beat {0}. The chosen model "
          "ignores them, and predicts {0}.",
          samples_.has_classes() ? "the classes' shares" : "the mean");
    }
    return fmt::format("Selection does not pay here: on unseen rows, all {} features do better than a subset. {}",
                       trial_->design.features.size(),
                       keeps_all(chosen.subset.candidate) ? "The chosen model keeps them all."
                                                          : "The encoding does not allow so many.");
  }

  /// Leaves the point's model empty.
  [[nodiscard]] FrontPoint point_of(const Finalist& finalist) const {
    const FinalModel& final = finalist.final;
    const Trial& trial = *final.choice.trial;
    FrontPoint point{.parameters = used_parameters(final.choice, tuned_.front),
                     .score = finalist.subset.score,
                     .standard_error = finalist.subset.standard_error,
                     .test_error = final.errors(trial.dataset->test).headline(),
                     .validation_error = finalist.held_out.headline(),
                     .estimate = finalist.estimate,
                     .estimate_error = finalist.estimate_error};
    for (const std::size_t feature : final.choice.candidate.kept_features()) {
      point.features.push_back(trial.design.features[feature].name);
    }
    const std::vector<double> costs = feature_costs(plan_.spec.search, trial.design.features);
    if (!costs.empty()) point.cost = cost_of(final.choice.candidate, costs);
    return point;
  }

  [[nodiscard]] std::vector<FrontPoint> points() const {
    std::vector<FrontPoint> front;
    for (const Finalist& finalist : finalists_) {
      FrontPoint point = point_of(finalist);
      point.chosen = front.size() == chosen_;
      point.model = finalist.final.refitted.value_or(finalist.final.model);
      point.variant = std::ranges::count(front, point.features.size(),
                                         [](const FrontPoint& other) { return other.features.size(); });
      front.push_back(std::move(point));
    }
    return front;
  }

  const FitPlan& plan_;
  const Calibration& calibration_;
  Tuned& tuned_;
  const Trial* trial_;
  /// The rows that the search's scores are from.
  data::Samples samples_;
  bool has_unseen_rows_;
  std::vector<Finalist> finalists_;
  std::optional<Finalist> all_;
  std::size_t chosen_ = 0;
};

}  // namespace

Selection conclude_selection(const FitPlan& plan, const search::Context& context, const Calibration& calibration,
                             Tuned& tuned) {
  if (calibration.was_interrupted()) tuned.search.stopped_by = Stop::interrupted;
  return FinalRound(plan, calibration, tuned).run(context);
}

}  // namespace flockfit::tune
