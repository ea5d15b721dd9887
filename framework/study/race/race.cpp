#include "study/race/race.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/denormals.hpp"
#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "model/memory.hpp"
#include "study/evaluations.hpp"

namespace flockfit::study {
namespace {

Runner* leader_of(const std::vector<Runner*>& field) {
  return *std::ranges::min_element(field, {}, &Runner::merit);
}

/// The leader, and the best of the most flexible trials, which gains the most from more rows. While still more rows are
/// to come the order may yet change, so the best trials of the three best kernels go on too.
std::vector<Runner*> survivors_of(std::vector<Runner*> field, bool more_to_come) {
  std::ranges::stable_sort(field, {}, &Runner::merit);
  const auto searched = [](const Runner* runner) { return runner->trial.searched; };
  const auto kernel = [](const Runner* runner) { return runner->trial.design.kernel->configured().label; };
  const Runner* const challenger = *std::ranges::max_element(field, {}, searched);
  std::vector<Runner*> survivors;
  for (Runner* runner : field) {
    const bool leads_kernel = std::ranges::count(survivors, kernel(runner), kernel) == 0;
    if (runner == challenger || (leads_kernel && survivors.size() < (more_to_come ? 3 : 1)))
      survivors.push_back(runner);
  }
  return survivors;
}

}  // namespace

Race::Result Race::run(const std::vector<Trial>& trials, const std::string& suffix) {
  if (!allowance_.covers(trials.size())) {
    throw InputError("search.evaluations = {} is too few for {} kernels, scalings and forms; raise it",
                     context_.pipeline.search->limits.evaluations, trials.size());
  }
  std::vector<Runner> runners;
  runners.reserve(trials.size());
  Field field(trials.size());
  for (std::size_t k = 0; k < trials.size(); ++k) field[k] = &runners.emplace_back(trials[k], trials[k].name + suffix);
  const auto cut_short = [&] { return std::ranges::any_of(runners, &Runner::was_interrupted); };

  // A budget that cannot pay for several rounds goes to the last.
  begin_round(allowance_.covers(4 * trials.size() * rounds_.count()) ? 0 : rounds_.count() - 1, field);
  Field going_on = field;
  for (;;) {
    search(going_on);
    std::erase_if(going_on, [](const Runner* runner) { return !std::isfinite(runner->score); });
    if (round_ + 1 == rounds_.count() || going_on.empty() || cut_short() || !allowance_.covers(2 * going_on.size())) {
      break;
    }
    field = going_on;
    begin_round(round_ + 1, field);
    for_each(field, "rescored", [&](std::size_t place, const Context& context, const data::Samples& samples) {
      field[place]->move_up(context, samples);
    });
    going_on = survivors_of(field, round_ + 1 < rounds_.count() || rounds_.deciding_size() > rounds_.size(round_));
  }

  // Ranks agree on why a search stopped, but not on their clocks.
  const bool out_of_time = std::ranges::count(going_on, search::Stop::seconds, &Runner::stop) > 0;
  Notes notes;
  if (rounds_.deciding_size() > 0 && trials.size() > 1 && !going_on.empty() && !cut_short() && !out_of_time) {
    // All take part while that costs no more than scoring them did.
    std::erase_if(field, [](const Runner* runner) { return !std::isfinite(runner->score); });
    if (rounds_.deciding_size() > rounds_.size(round_)) field = going_on;
    notes.push_back(decide(field));
  }
  Result result{*leader_of(field), round_, notes};
  if (cut_short()) result.winner.stop = search::Stop::interrupted;
  return result;
}

// One at a time, since each takes all cores and much memory.
std::string Race::decide(Field field) const {
  std::map<const Runner*, double> errors;
  for (Runner* runner : field) {
    if (interrupted() && !errors.empty() && context_.services.cluster == nullptr) {
      runner->stop = search::Stop::interrupted;
      errors[runner] = runner->merit = std::numeric_limits<double>::infinity();
    } else {
      errors[runner] = runner->judge(context_, rounds_.deciding_samples(*runner->trial.dataset));
    }
  }
  std::ranges::stable_sort(field, {}, &Runner::merit);
  std::vector<std::string> best(std::min<std::size_t>(field.size(), 3));
  for (std::size_t k = 0; k < best.size(); ++k)
    best[k] = fmt::format("{:.4g} for {}", errors[field[k]], field[k]->name);
  return fmt::format("The model was chosen by its size and its validation RMSE on {} rows: {}.",
                     rounds_.deciding_size(), join(best, "; "));
}

void Race::begin_round(std::size_t round, const Field& field) {
  round_ = round;
  samples_.clear();
  for (const Runner* runner : field) {
    const data::Dataset* form = runner->trial.dataset;
    if (!samples_.contains(form)) samples_.emplace(form, rounds_.samples(round, *form));
  }
}

// Evaluations are dealt out first, so that it makes no difference whether the runners go side by side or in turn.
void Race::search(const Field& field) {
  const search::Limits limits = allowance_.share(1, round_ + 1 < rounds_.count() ? 2 : 1);
  Indices weights_left(field.size() + 1);
  for (std::size_t k = field.size(); k-- > 0;)
    weights_left[k] = weights_left[k + 1] + field[k]->trial.default_evaluations;
  Indices budgets(field.size());
  for (std::size_t k = 0, left = limits.evaluations; k < field.size() && left > 0; left -= budgets[k++]) {
    const std::size_t after = field.size() - 1 - k;
    left = std::max(left, after + 1);
    budgets[k] = std::clamp<std::size_t>(left * field[k]->trial.default_evaluations / weights_left[k], 1, left - after);
  }

  const Allowance time(limits);
  for_each(field, "search", [&](std::size_t place, const Context& context, const data::Samples& samples) {
    search::Limits own = time.share(field[place]->trial.default_evaluations, weights_left[place]);
    own.evaluations = budgets[place];
    field[place]->search(context, chain_, samples, own);
  });
}

void Race::for_each(const Field& field, const std::string& step, const Work& work) {
  const auto run_one = [&](std::size_t place) {
    // As in a parallel loop, since the number of threads decides whether this is one.
    [[maybe_unused]] const FlushedDenormals flushed;
    // The runner's name tells repeats apart: each may widen its ranges otherwise, and then a point means other values.
    const std::string part = fmt::format("{}/{} {}", field[place]->name, step, rounds_.size(round_));
    work(place, context_.part(part), samples_.at(field[place]->trial.dataset));
  };
  // Small systems keep the cores busier side by side. Ranks and a time limit need the runners in turn.
  const double bytes =
      4 * model::triangle_bytes(rounds_.size(round_)) * static_cast<double>(field.size() * thread_count());
  if (field.size() > 1 && bytes <= model::budget_bytes(context_.pipeline.model) / 4 &&
      context_.services.cluster == nullptr && context_.pipeline.search->limits.seconds == 0) {
    Indices order = data::positions(0, field.size());
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t place) { return field[place]->trial.searched; });
    parallel_for(field.size(), [&](std::size_t turn) { run_one(order[turn]); });
  } else {
    for (std::size_t place = 0; place < field.size(); ++place) {
      run_one(place);
      if (field[place]->was_interrupted()) break;
    }
  }
  for (Runner* runner : field) {
    allowance_.spend(runner->evaluations.list.size());
    append_evaluations(evaluations_, std::exchange(runner->evaluations, {}));
  }
}

}  // namespace flockfit::study
