// An optimizer is a coroutine `Loop name(Search&)` that reads like its paper and says `co_await search.score(...)`
// wherever the paper evaluates. The host owns the budget and stops the loop; returning ends the stage early.
//
// One thread at a time runs a loop, though it may be another one after each `co_await`. Many loops run at once, so keep
// no state in static or thread_local variables. When the host stops a loop, its local variables are destroyed.
#pragma once

#include <flockfit/abi.h>

#include <coroutine>
#include <exception>
#include <flockfit/plugin.hpp>
#include <flockfit/search.hpp>
#include <string_view>
#include <utility>

namespace flockfit::sdk {

/// The return type of an optimizer. One loop can `co_await` another, so a long algorithm can be split into steps.
/// An exception that leaves any of them ends the search.
class [[nodiscard]] Loop {
 public:
  struct promise_type {
    std::exception_ptr failure;
    Loop* inner = nullptr;

    Loop get_return_object() { return Loop(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { failure = std::current_exception(); }
  };

  Loop(Loop&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Loop() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() { return !advance(); }
  void await_suspend(std::coroutine_handle<promise_type> outer) { outer.promise().inner = this; }
  void await_resume() const {}

  /// Runs to the next batch that needs scores. False once the loop has ended.
  bool advance() {
    if (handle_.done()) return false;
    promise_type& promise = handle_.promise();
    if (promise.inner != nullptr && promise.inner->advance()) return true;
    promise.inner = nullptr;
    handle_.resume();
    if (promise.failure) std::rethrow_exception(promise.failure);
    return !handle_.done();
  }

 private:
  explicit Loop(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

/// Implements the C ABI's `ask` and `tell` for a loop. Plugins call `optimizer`, below, and need not use this.
class Driver {
 public:
  using Algorithm = Loop (*)(Search&);

  template <Algorithm algorithm, Abilities abilities>
  static flockfit_status create(const flockfit_optimizer_task* task, void** instance, const flockfit_writer* error) {
    return guarded(error, [&] { *instance = new Driver(copy_of(task), algorithm, abilities); });
  }

  static void destroy(void* instance) { delete static_cast<Driver*>(instance); }

  static flockfit_status ask(void* instance, flockfit_batch* batch, const flockfit_writer* error) {
    Driver& driver = *static_cast<Driver*>(instance);
    return guarded(error, [&] {
      require_whole(batch);
      batch->count = 0;
      // A phase with nothing to score is skipped: to the host, an empty batch means the end.
      while (batch->count == 0 && driver.loop_.advance()) batch->count = driver.search_.waiting_.size();
      batch->points = driver.search_.points_.data();
      batch->ends_generation = driver.search_.ends_generation_ ? 1 : 0;
    });
  }

  static flockfit_status tell(void* instance, const flockfit_scores* scores, const flockfit_writer* error) {
    return guarded(error, [&] { static_cast<Driver*>(instance)->search_.receive(copy_of(scores)); });
  }

 private:
  Driver(const flockfit_optimizer_task& task, Algorithm algorithm, Abilities abilities)
      : search_(task, abilities), loop_(algorithm(search_)) {}

  Search search_;
  Loop loop_;
};

/// Makes a plugin of a loop, for FLOCKFIT_PLUGIN. It adds the option `boundary`, and those of `Abilities::starts`.
template <Driver::Algorithm algorithm, Abilities abilities = Abilities{}>
Plugin optimizer(About about) {
  static constexpr flockfit_optimizer functions{sizeof(flockfit_optimizer), Driver::create<algorithm, abilities>,
                                                Driver::destroy, Driver::ask, Driver::tell};
  static constexpr flockfit_marker marker{sizeof(flockfit_marker)};
  const auto extension = [](const void*, const char* name) -> const void* {
    const std::string_view wanted = name;
    const bool offered = (abilities.gradient && wanted == FLOCKFIT_OPTIMIZER_GRADIENT) ||
                         (abilities.pareto && wanted == FLOCKFIT_OPTIMIZER_PARETO) ||
                         (abilities.blind && wanted == FLOCKFIT_OPTIMIZER_BLIND) ||
                         (abilities.variants && wanted == FLOCKFIT_OPTIMIZER_VARIANTS);
    return offered ? &marker : nullptr;
  };
  if (abilities.starts) {
    about.options.push_back(choice("start", "uniform", "uniform,logistic,tent",
                                   "How the first population is drawn: at random, or by a chaotic map"));
    about.options.push_back(
        flag("opposition", false, "Also score the first population's opposite points, and keep the better half"));
  }
  about.options.push_back(choice("boundary", "clip", "clip,reflect,redraw", "What happens to a point outside the box"));
  return {std::move(about), FLOCKFIT_OPTIMIZER, &functions, extension};
}

}  // namespace flockfit::sdk
