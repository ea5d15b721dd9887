// `minimize` and `Minimizer` of the public API.
#include "search/minimize.hpp"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <exception>
#include <flockfit/library.hpp>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "search/integers.hpp"
#include "search/pareto/archive.hpp"
#include "tune/spec_check.hpp"

namespace flockfit {
inline namespace library {
namespace {

class FunctionObjective : public search::Objective {
 public:
  FunctionObjective(const library::Objective& function, const sdk::Box& box) : function_(function), box_(box) {}

  [[nodiscard]] const sdk::Box& box() const override { return box_; }
  [[nodiscard]] std::size_t count() const override { return function_.count; }
  [[nodiscard]] std::size_t constraints() const override { return function_.constraints; }
  [[nodiscard]] bool takes_whole_numbers() const override { return true; }
  [[nodiscard]] search::Dispatch dispatch() const override {
    return function_.vectorized ? search::Dispatch::whole_batches : search::Dispatch::by_cost;
  }

  void score(std::span<const double> points, std::span<double> values, std::span<double> /*gradients*/) const override {
    if (function_.vectorized) return function_.evaluate(points, values);
    const std::size_t each = width();
    for (std::size_t i = 0; i * each < values.size(); ++i) {
      function_.evaluate(points.subspan(i * box_.dimensions(), box_.dimensions()), values.subspan(i * each, each));
    }
  }

 private:
  const library::Objective& function_;
  const sdk::Box& box_;
};

/// Checks the bounds, and fills in the kinds and thresholds if the caller set only `lower` and `upper`.
sdk::Box checked(sdk::Box box) {
  if (box.lower.empty() || box.lower.size() != box.upper.size()) {
    throw InputError("the box has {} lower and {} upper bounds; give one of each for every coordinate",
                     box.lower.size(), box.upper.size());
  }
  box.kinds.resize(box.dimensions(), FLOCKFIT_REAL);
  box.thresholds.resize(box.dimensions());
  for (std::size_t j = 0; j < box.dimensions(); ++j) {
    if (!std::isfinite(box.width(j)) || box.width(j) < 0) {
      throw InputError("coordinate {} runs from {} to {}; give finite bounds, the lower first", j + 1, box.lower[j],
                       box.upper[j]);
    }
    if (box.kinds[j] != FLOCKFIT_REAL && box.kinds[j] != FLOCKFIT_INTEGER) {
      throw InputError("coordinate {} must be of the kind FLOCKFIT_REAL or FLOCKFIT_INTEGER", j + 1);
    }
  }
  return search::with_whole_bounds(box);
}

MinimizeResult result_of(const search::History& history, Stop stop) {
  const auto copy = [](std::span<const double> numbers) { return std::vector(numbers.begin(), numbers.end()); };
  MinimizeResult result{.evaluations = history.evaluations, .stopped_by = stop};
  for (const std::size_t index : search::undominated(history)) {
    result.front.push_back({copy(history.point(index)), copy(history.values_of(index)),
                            copy(history.constraints_of(index)), history.violation(index) == 0});
  }
  return result;
}

/// `goes_on`, if it is set, is asked after each batch whether to continue.
search::Minimum search_function(const Objective& objective, const sdk::Box& box, const MinimizeSpec& spec,
                                const Runtime& runtime, const std::function<bool(const search::History&)>& goes_on) {
  if (!objective.evaluate || objective.count == 0)
    throw InputError("the objective needs a function and at least 1 value");
  const sdk::Box bounds = checked(box);
  const host::Catalog catalog = host::Catalog(runtime.plugin_folders).with_plugins(runtime.plugins).with(spec.labels);
  tune::require_valid({.search = {.optimizer = spec.optimizer, .limits = spec.limits}, .islands = spec.islands},
                      catalog);
  const FunctionObjective function(objective, bounds);
  const search::MinimizePlan plan(spec, catalog, function);

  const Executor executor(objective.thread_safe ? runtime.threads : 1, runtime.stop);
  const search::Context context{.seed = spec.seed, .services = {.progress = runtime.progress}};
  context.expect(plan.spec.limits.evaluations);
  search::Tracking tracking{.keeps_all = false};
  if (goes_on) tracking.watch = [&](const search::History& history, auto, auto) { return goes_on(history); };
  return search::minimize(function, plan, context, tracking);
}

}  // namespace

MinimizeResult minimize(const Objective& objective, const sdk::Box& box, const MinimizeSpec& spec,
                        const Runtime& runtime, const Callback& callback) {
  std::function<bool(const search::History&)> goes_on;
  if (callback) goes_on = [&](const search::History& so_far) { return callback(result_of(so_far, Stop::interrupted)); };
  const auto [history, stop] = search_function(objective, box, spec, runtime, goes_on);
  // A search that was stopped after its first failures has no result, but that is no error.
  if (stop != Stop::interrupted) search::require_finite_score(history, "the objective");
  return result_of(history, stop);
}

/// The caller's thread and the search's thread take turns, so only `turn` needs the mutex.
struct Minimizer::State {
  enum class Turn { caller, search };

  ~State() {
    abandoned = true;
    hand_to(Turn::search);
  }

  void hand_to(Turn next) {
    const std::scoped_lock lock(mutex);
    turn = next;
    changed.notify_one();
  }

  void wait_for(Turn own) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return turn == own; });
  }

  /// The search's objective: hands the batch to the caller, and waits until `tell` has filled `room`.
  void wait_for_values(std::span<const double> batch, std::span<double> room) {
    points = batch;
    values = room;
    hand_to(Turn::caller);
    wait_for(Turn::search);
    if (abandoned) throw search::Cancelled();
  }

  void wait_for_points() {
    wait_for(Turn::caller);
    if (failure) std::rethrow_exception(failure);
  }

  std::mutex mutex;
  std::condition_variable changed;
  Turn turn = Turn::search;
  std::span<const double> points;
  std::span<double> values;
  const search::History* history = nullptr;
  search::Minimum end{.stopped_by = Stop::interrupted};
  std::exception_ptr failure;
  bool abandoned = false;
  std::jthread thread;
};

Minimizer::Minimizer(const sdk::Box& box, const MinimizeSpec& spec, std::size_t objectives, std::size_t constraints,
                     const Runtime& runtime)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  const Objective objective{.evaluate = [&state](auto batch, auto room) { state.wait_for_values(batch, room); },
                            .count = objectives,
                            .constraints = constraints,
                            .vectorized = true};
  state.thread = std::jthread([&state, objective, box, spec, runtime] {
    try {
      state.end = search_function(objective, box, spec, runtime, [&](const search::History& history) {
        state.history = &history;
        return true;
      });
    } catch (...) {
      state.failure = std::current_exception();
    }
    state.history = &state.end.history;
    state.points = {};
    state.hand_to(State::Turn::caller);
  });
  state.wait_for_points();
}

Minimizer::Minimizer(Minimizer&& other) noexcept = default;
Minimizer& Minimizer::operator=(Minimizer&& other) noexcept = default;
Minimizer::~Minimizer() = default;

std::vector<double> Minimizer::ask() const {
  return {state_->points.begin(), state_->points.end()};
}

void Minimizer::tell(std::span<const double> values) {
  if (state_->points.empty()) throw InputError("the search has ended, so no point waits for values");
  if (values.size() != state_->values.size()) {
    throw InputError("the batch needs {} values, and was told {}", state_->values.size(), values.size());
  }
  std::ranges::copy(values, state_->values.begin());
  state_->hand_to(State::Turn::search);
  state_->wait_for_points();
}

MinimizeResult Minimizer::result() const {
  return result_of(state_->history != nullptr ? *state_->history : state_->end.history, state_->end.stopped_by);
}

}  // namespace library
}  // namespace flockfit
