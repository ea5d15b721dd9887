#pragma once

#include <flockfit/box.hpp>
#include <functional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "host/instance.hpp"

namespace flockfit::host {

using sdk::Box;

/// The fields are those of flockfit_optimizer_task.
struct OptimizerTask {
  Box box;
  std::size_t objectives = 1;
  std::size_t evaluations = 0;
  std::size_t generations = 0;
  /// Empty: the middle of the box.
  std::vector<double> guess;
  bool refining = false;
  std::vector<double> starts;
  /// May change a point that was drawn uniformly.
  std::function<void(Random&, std::span<double>)> propose_start;
};

[[nodiscard]] bool needs_gradients(const Configured& optimizer);
[[nodiscard]] bool takes_several_objectives(const Configured& optimizer);

/// An instance of an optimizer plugin. Use it from one thread at a time, and call `ask` and `tell` in turn.
class Optimizer {
 public:
  struct Batch {
    /// Concatenated, and valid until the next call. Empty when the optimizer has finished.
    std::span<const double> points;
    bool ends_generation;
  };

  Optimizer(Configured plugin, OptimizerTask task, Random random);

  /// Throws Failure, naming the plugin, for a point that is NaN or outside the box.
  [[nodiscard]] Batch ask();

  void tell(std::span<const double> points, std::span<const double> values, double progress,
            std::span<const double> gradients = {});

 private:
  static void draw_start(void* self, double* point);

  OptimizerTask task_;
  Random random_;
  flockfit_random random_view_;
  flockfit_box box_view_;
  flockfit_optimizer_task task_view_{};
  /// An exception from `propose_start`. It must not unwind through the plugin, so `ask` throws it later.
  std::exception_ptr failure_;
  Instance<flockfit_optimizer> instance_;
};

}  // namespace flockfit::host
