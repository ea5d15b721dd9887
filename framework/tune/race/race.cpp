#include "tune/race/race.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>

#include "base/denormals.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "model/memory.hpp"
#include "search/budget.hpp"
#include "tune/evaluations.hpp"
#include "tune/policy.hpp"

namespace flockfit::tune {
namespace {

/// The entrants that are still in the race.
using Field = std::vector<Entrant*>;

std::size_t parameter_count(const Entrant* entrant) {
  return entrant->trial().design.parameters.searched();
}

void drop_unscored(Field& field) {
  std::erase_if(field, [](const Entrant* entrant) { return !entrant->has_score(); });
}

/// The leader goes on, and so does the best of the trials with the most parameters, which gains the most from more
/// rows. While still more rows are to come the order may yet change, so the best trials of a few kernels go on too.
Field survivors_of(Field field, bool more_to_come) {
  std::ranges::stable_sort(field, {}, &Entrant::merit);
  const auto kernel = [](const Entrant* entrant) { return entrant->design.kernel->configured().label; };
  const Entrant* const most_flexible = *std::ranges::max_element(field, {}, parameter_count);
  Field survivors;
  for (Entrant* entrant : field) {
    const bool leads_kernel = std::ranges::count(survivors, kernel(entrant), kernel) == 0;
    const bool has_room = survivors.size() < (more_to_come ? policy::surviving_kernels : 1);
    if (entrant == most_flexible || (leads_kernel && has_room)) survivors.push_back(entrant);
  }
  return survivors;
}

class Race {
 public:
  Race(const FitPlan& plan, const search::Context& context, const Rounds& rounds, Evaluations& evaluations)
      : plan_(plan), context_(context), rounds_(rounds), evaluations_(evaluations), budget_(plan.spec.search.limits) {}

  RaceResult run(std::vector<Entrant> entrants) {
    if (!budget_.covers(entrants.size())) {
      throw InputError("search.evaluations = {} is too few for {} kernels, scalings and forms; raise it",
                       plan_.spec.search.limits.evaluations, entrants.size());
    }
    const auto was_interrupted = [&] { return std::ranges::any_of(entrants, &Entrant::was_interrupted); };
    // `field` has a score on the current round's rows, and `survivors` is the part of it that is searched there.
    Field field(entrants.size());
    std::ranges::transform(entrants, field.begin(), [](Entrant& entrant) { return &entrant; });
    Field survivors = field;

    // A budget that cannot pay for several rounds goes to the last.
    begin_round(budget_.covers(4 * entrants.size() * rounds_.count()) ? 0 : rounds_.count() - 1, field);
    for (;;) {
      search(survivors);
      drop_unscored(survivors);
      if (in_last_round() || survivors.empty() || was_interrupted() || !budget_.covers(2 * survivors.size())) break;
      field = survivors;
      begin_round(round_ + 1, field);
      for_each(field, "rescored", [&](std::size_t place, const search::Context& context, const data::Samples& samples) {
        field[place]->rescore(context, samples);
      });
      survivors = survivors_of(field, !in_last_round() || decides_on_more_rows());
    }

    // MPI ranks agree on why a search stopped, but not on their clocks.
    const bool out_of_time = std::ranges::count(survivors, Stop::seconds, &Entrant::stop) > 0;
    Notes notes;
    if (!rounds_.deciding().empty() && entrants.size() > 1 && !survivors.empty() && !was_interrupted() &&
        !out_of_time) {
      // All entrants of the last round take part, unless the deciding rows are more: then only those searched there do.
      drop_unscored(field);
      if (decides_on_more_rows()) field = survivors;
      notes.push_back(decide(field));
    }
    RaceResult result = result_of(field);
    result.decided = !notes.empty();
    result.notes = std::move(notes);
    if (was_interrupted()) result.winner.stop = Stop::interrupted;
    return result;
  }

 private:
  using Work = std::function<void(std::size_t place, const search::Context& context, const data::Samples& samples)>;

  [[nodiscard]] bool in_last_round() const { return round_ + 1 == rounds_.count(); }
  [[nodiscard]] bool decides_on_more_rows() const { return rounds_.deciding().size() > rounds_.rows(round_).size(); }

  void begin_round(std::size_t round, const Field& field) {
    round_ = round;
    samples_.clear();
    for (const Entrant* entrant : field) {
      const data::Dataset* form = entrant->trial().dataset;
      if (!samples_.contains(form)) samples_.emplace(form, form->train.subset(rounds_.rows(round)));
    }
  }

  // Evaluations are dealt out first, so that it makes no difference whether the entrants go side by side or in turn.
  void search(const Field& field) {
    const search::Budget round(budget_.share(1, in_last_round() ? 1 : 2));
    Indices weights(field.size());
    std::ranges::transform(field, weights.begin(), [](const Entrant* one) { return one->trial().default_evaluations; });
    const Indices evaluations = round.split(weights);
    for_each(field, "search", [&](std::size_t place, const search::Context& context, const data::Samples& samples) {
      Limits own = round.share(weights[place], std::reduce(weights.begin() + place, weights.end()));
      own.evaluations = evaluations[place];
      field[place]->search(context, samples, own);
    });
  }

  void for_each(const Field& field, const std::string& step, const Work& work) {
    const std::size_t rows = rounds_.rows(round_).size();
    // The costliest start first, so that the threads end together. A time limit is shared out in the field's order.
    Indices order = data::positions(0, field.size());
    if (plan_.spec.search.limits.seconds == 0) {
      std::ranges::stable_sort(order, std::greater{}, [&](std::size_t place) { return parameter_count(field[place]); });
    }
    std::atomic<bool> interrupted = false;
    for_each_search(plan_, context_, rows, field.size(), [&](std::size_t turn) {
      if (interrupted) return;
      Entrant& entrant = *field[order[turn]];
      // Each repeat needs its own name in the journal: with other ranges, the same point is another candidate.
      work(order[turn], context_.part(fmt::format("{}/{} {}", entrant.name, step, rows)),
           samples_.at(entrant.trial().dataset));
      if (entrant.was_interrupted()) interrupted = true;
    });
    for (Entrant* entrant : field) {
      budget_.spend(entrant->evaluations.list.size());
      append_evaluations(evaluations_, std::exchange(entrant->evaluations, {}));
    }
  }

  /// Ranks the field by its errors on the deciding rows, one at a time since each takes all cores and much memory.
  /// Returns a sentence that gives the best few.
  [[nodiscard]] std::string decide(Field field) const {
    std::map<const Entrant*, double> errors;
    for (Entrant* entrant : field) {
      if (stop_requested() && !errors.empty() && context_.services.cluster == nullptr) {
        entrant->stop = Stop::interrupted;
        errors[entrant] = entrant->merit = std::numeric_limits<double>::infinity();
      } else {
        errors[entrant] = entrant->train_and_measure(entrant->trial().dataset->train.subset(rounds_.deciding()));
      }
    }
    std::ranges::stable_sort(field, {}, &Entrant::merit);
    std::vector<std::string> best(std::min<std::size_t>(field.size(), 3));
    for (std::size_t k = 0; k < best.size(); ++k)
      best[k] = fmt::format("{:.4g} for {}", errors[field[k]], field[k]->name);
    return fmt::format("The model was chosen by its size and its out-of-sample RMSE when trained on {} rows: {}.",
                       rounds_.deciding().size(), join(best, "; "));
  }

  [[nodiscard]] RaceResult result_of(const Field& field) const {
    const auto rank = [](const Entrant* entrant) { return std::pair(entrant->merit, entrant->best.score); };
    const Entrant& winner = **std::ranges::min_element(field, {}, rank);
    std::vector<Choice> ranked{winner.best};
    // A selection has no fallbacks, since another candidate would not be a point of the winner's front.
    for (const Entrant* entrant : plan_.selection ? Field() : field) {
      if (entrant != &winner && entrant->has_score()) ranked.push_back(entrant->best);
      ranked.insert(ranked.end(), entrant->runners_up.begin(), entrant->runners_up.end());
    }
    std::ranges::stable_sort(ranked.begin() + 1, ranked.end(), {}, &Choice::score);
    return {winner, std::move(ranked), round_};
  }

  const FitPlan& plan_;
  const search::Context& context_;
  const Rounds& rounds_;
  Evaluations& evaluations_;
  search::Budget budget_;
  std::size_t round_ = 0;
  /// The current round's rows, in each form that is still in the race.
  std::map<const data::Dataset*, data::Samples> samples_;
};

}  // namespace

RaceResult race(const FitPlan& plan, const search::Context& context, const Rounds& rounds, const std::string& suffix,
                Evaluations& evaluations) {
  std::vector<Entrant> entrants;
  entrants.reserve(plan.trials.size());
  for (const Trial& trial : plan.trials) entrants.emplace_back(plan, trial, trial.name + suffix);
  return Race(plan, context, rounds, evaluations).run(std::move(entrants));
}

void for_each_search(const FitPlan& plan, const search::Context& context, std::size_t rows, std::size_t count,
                     const std::function<void(std::size_t)>& work) {
  // MPI ranks and a time limit need the searches in turn.
  if (context.services.cluster == nullptr && plan.spec.search.limits.seconds == 0) {
    // Each search may hold four triangles on every thread. Only a quarter of the memory budget goes to those, and the
    // rest is left for the table and its folds.
    const double bytes = 16 * model::triangle_bytes(rows) * static_cast<double>(thread_count());
    return parallel_for_at_most(count, model::jobs_in_memory(plan.spec.model, bytes), work);
  }
  // Threads of a parallel loop flush denormals, so this loop must too, to give the same bits.
  [[maybe_unused]] const FlushedDenormals flushed;
  for (std::size_t index = 0; index < count; ++index) work(index);
}

}  // namespace flockfit::tune
