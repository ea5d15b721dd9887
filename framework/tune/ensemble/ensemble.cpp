#include "tune/ensemble/ensemble.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "data/series/series.hpp"
#include "model/memory.hpp"
#include "tune/ensemble/member_search.hpp"
#include "tune/ensemble/stacking.hpp"
#include "tune/evaluations.hpp"
#include "tune/policy.hpp"
#include "tune/unseen_folds.hpp"

namespace flockfit::tune {
namespace {

/// One member, with what the folds have shown of it.
struct Tested {
  /// One for each fold, and each has learned every training row.
  std::vector<Part> parts;
  /// A row for each training row, which is NaN unless it was held out.
  Matrix residuals;

  [[nodiscard]] const Trial& trial() const { return *parts.front().choice.trial; }
};

Indices rows_held_by_all(const std::vector<Tested>& members) {
  Indices rows = data::positions(0, members.front().residuals.rows());
  std::erase_if(rows, [&](std::size_t row) {
    return std::ranges::any_of(members, [&](const Tested& member) { return std::isnan(member.residuals(row, 0)); });
  });
  return rows;
}

/// Levels flatten a trend further ahead than any fold looks, so on such a series they have to be clearly better.
double form_penalty(const data::Dataset& form) {
  return form.form == "level" && data::changes_level(form.train.y.col(0)) ? policy::trending_level_penalty : 1;
}

/// The terms of the members that have weight, the heaviest first. The mean of a member's folds predicts better than any
/// one of them, but not by enough to pay for the time if the member is light or has few parameters.
std::vector<Part> weighted_parts(std::vector<Tested> members, const Vector& weights, double terms) {
  Indices order = data::positions(0, members.size());
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t k) { return weights[k]; });
  std::vector<Part> parts;
  for (const std::size_t k : order) {
    std::vector<Part>& own = members[k].parts;
    const bool is_simple = members[k].trial().design.parameters.searched() <= policy::most_simplex_parameters;
    const auto deserved = static_cast<std::size_t>(std::ceil(weights[k] * (is_simple ? 1 : terms)));
    // The last fold is the latest, if the rows are in time order.
    own.erase(own.begin(), own.end() - std::min(deserved, own.size()));
    for (Part& part : own) {
      part.trained.term.weight = weights[k] / static_cast<double>(own.size());
      parts.push_back(std::move(part));
    }
  }
  return parts;
}

class EnsembleFit {
 public:
  EnsembleFit(const FitPlan& plan, const search::Context& context)
      : plan_(plan),
        context_(context),
        validation_(plan.validation(plan.dataset().train)),
        folds_(ensemble_folds(plan, validation_)),
        searches_(plan, context, folds_) {}

  Ensemble run() {
    std::vector<Tested> members = test(first_members(), /*has_model=*/false);
    if (members.empty()) {
      throw InputError(
          "none of the candidates could be solved. Lower the range of gamma under [parameters], or scale the data.");
    }
    const Indices first_rows = rows_held_by_all(members);
    const auto error = [&](const Tested& member) {
      return form_penalty(*member.trial().dataset) * member.residuals(first_rows, Eigen::indexing::all).norm();
    };
    std::swap(members.front(), *std::ranges::min_element(members, {}, error));
    members.resize(1);
    for (Tested& member : test(later_members(members.front().trial()), /*has_model=*/true))
      members.push_back(std::move(member));

    model::HeldOut held_out{members.front().parts.front().trained.held_out.method, rows_held_by_all(members)};
    std::vector<Matrix> residuals;
    residuals.reserve(members.size());
    for (const Tested& member : members) residuals.emplace_back(member.residuals(held_out.rows, Eigen::indexing::all));
    Stack stacked = stack(residuals, data::picked(plan_.dataset().train.weights, held_out.rows), plan_.spec.seed);
    held_out.residuals = std::move(stacked.residuals);

    Ensemble ensemble;
    const Matrix actual = members.front().trial().dataset->train.actual()(held_out.rows, Eigen::indexing::all);
    for (std::size_t k = 0; k < members.size(); ++k) {
      const Trial& trial = members[k].trial();
      ensemble.members.push_back(
          {trial.member, stacked.weights[k],
           model::measure(actual, actual - residuals[k], trial.design.class_weights).headline()});
    }
    const double terms = policy::of(plan_.spec.search.effort).terms;
    ensemble.final =
        finish_model(plan_, weighted_parts(std::move(members), stacked.weights, terms), std::move(held_out));
    const Choice& leader = ensemble.final.choice;
    ensemble.search = {.objective = plan_.spec.search.objectives.front(),
                       .optimizer = plan_.chain.title(),
                       .parameters = named_parameters(leader.trial->design, leader.candidate),
                       .score = leader.score,
                       .stopped_by = searches_.stopped_by(),
                       .evaluations = searches_.take_evaluations()};
    return ensemble;
  }

 private:
  [[nodiscard]] std::vector<const Trial*> first_members() const {
    std::vector<const Trial*> trials;
    for (const Trial& trial : plan_.trials) {
      if (&searches_.first_of(trial) == &trial) trials.push_back(&trial);
    }
    return trials;
  }

  [[nodiscard]] std::vector<const Trial*> later_members(const Trial& first) const {
    std::vector<const Trial*> trials;
    for (const Trial& trial : plan_.trials) {
      if (&trial != &first && trial.dataset == first.dataset) trials.push_back(&trial);
    }
    return trials;
  }

  [[nodiscard]] Part train(const Choice& choice, const Indices& wanted) const {
    Part part;
    with_first_that_trains({choice}, [&](const Choice& tried) {
      part = {tried, model::train(tried.trial->design, tried.candidate, tried.trial->dataset->train, validation_,
                                  wanted, plan_.spec.seed)};
    });
    return part;
  }

  /// Searches and trains these members on every fold, and leaves out any that cannot be solved. After an interrupt, a
  /// model is wanted at once: one fold of the first member does for that.
  [[nodiscard]] std::vector<Tested> test(const std::vector<const Trial*>& trials, bool has_model) {
    searches_.search(trials);
    const bool interrupted = searches_.stopped_by() == Stop::interrupted;
    const bool is_large = plan_.dataset().train.size() >= policy::large_table;
    std::vector<std::pair<const Entrant*, std::size_t>> jobs;
    for (std::size_t k = 0; k < trials.size() * folds_.size(); ++k) {
      const Entrant* entrant = searches_.find(*trials[k / folds_.size()], k % folds_.size());
      if (entrant == nullptr || (interrupted && (has_model || !jobs.empty()))) continue;
      if (!is_large || !searches_.is_outclassed(entrant->trial())) jobs.emplace_back(entrant, k % folds_.size());
    }

    context_.announce("Training the members");
    std::vector<std::optional<Part>> parts(jobs.size());
    const ModelOptions& options = plan_.spec.model;
    const std::size_t at_once = model::jobs_in_memory(options, model::training_bytes(options, plan_.dataset().train));
    parallel_for_at_most(jobs.size(), at_once, [&](std::size_t k) {
      if (has_model && stop_requested()) return;
      try {
        parts[k] = train(jobs[k].first->best, folds_[jobs[k].second].held);
      } catch (const model::Unsolvable&) {
        // The other members go on without this one.
      }
    });

    std::vector<Tested> members;
    for (std::optional<Part>& part : parts) {
      if (!part) continue;
      const Trial& trial = *part->choice.trial;
      if (members.empty() || &members.back().trial() != &trial)
        members.push_back({{}, data::no_value * trial.dataset->train.y});
      members.back().residuals(part->trained.held_out.rows, Eigen::indexing::all) = part->trained.held_out.residuals;
      members.back().parts.push_back(std::move(*part));
    }
    if (has_model) std::erase_if(members, [&](const Tested& member) { return member.parts.size() < folds_.size(); });
    return members;
  }

  const FitPlan& plan_;
  const search::Context& context_;
  data::Validation validation_;
  std::vector<data::Fold> folds_;
  MemberSearches searches_;
};

}  // namespace

Ensemble fit_ensemble(const FitPlan& plan, const search::Context& context) {
  return EnsembleFit(plan, context).run();
}

}  // namespace flockfit::tune
