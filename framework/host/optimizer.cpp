#include "host/optimizer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <numeric>

namespace flockfit::host {
namespace {

/// Takes two coordinates at a time and has no branch on them, since on a cheap problem this check is a large share of
/// the host's work.
bool is_inside(const double* point, const Box& box) {
  using Pair = double __attribute__((vector_size(2 * sizeof(double))));
  const auto pair_at = [](const double* first) {
    Pair pair;
    std::memcpy(&pair, first, sizeof pair);
    return pair;
  };
  const std::size_t last = box.dimensions() - 1;
  auto inside = Pair{} < Pair{1, 1};
  for (std::size_t j = 0; j < last; j += 2) {
    const Pair x = pair_at(point + j);
    inside += x >= pair_at(&box.lower[j]);
    inside += x <= pair_at(&box.upper[j]);
  }
  // A comparison that holds gives -1 in its lane.
  const auto comparisons = static_cast<long>(2 + 4 * (box.dimensions() / 2));
  return inside[0] + inside[1] == -comparisons && point[last] >= box.lower[last] && point[last] <= box.upper[last];
}

}  // namespace

bool needs_gradients(const Configured& optimizer) {
  return optimizer.plugin->extension(FLOCKFIT_OPTIMIZER_GRADIENT) != nullptr;
}

bool takes_several_objectives(const Configured& optimizer) {
  return optimizer.plugin->extension(FLOCKFIT_OPTIMIZER_PARETO) != nullptr;
}

Optimizer::Optimizer(Configured plugin, OptimizerTask task, Random random)
    : task_(std::move(task)),
      random_(random),
      random_view_(random_view(random_)),
      box_view_(task_.box.view()),
      instance_(std::move(plugin)) {
  const Box& box = task_.box;
  for (std::size_t j = task_.guess.size(); j < box.dimensions(); ++j) {
    task_.guess.push_back(std::midpoint(box.lower[j], box.upper[j]));
  }
  task_view_ = {.size = sizeof(flockfit_optimizer_task),
                .settings = instance_.settings(),
                .random = &random_view_,
                .box = &box_view_,
                .objectives = task_.objectives,
                .evaluations = task_.evaluations,
                .generations = task_.generations,
                .guess = task_.guess.data(),
                .refining = task_.refining ? 1 : 0,
                .starts = task_.starts.data(),
                .start_count = task_.starts.size() / box.dimensions(),
                .host = this,
                .draw_start = draw_start};
  instance_.create(task_view_);
}

void Optimizer::draw_start(void* self, double* point) {
  Optimizer& optimizer = *static_cast<Optimizer*>(self);
  const Box& box = optimizer.task_.box;
  for (std::size_t j = 0; j < box.dimensions(); ++j)
    point[j] = box.lower[j] + box.width(j) * optimizer.random_.uniform();
  try {
    if (optimizer.task_.propose_start) optimizer.task_.propose_start(optimizer.random_, {point, box.dimensions()});
  } catch (...) {
    optimizer.failure_ = std::current_exception();
  }
}

Optimizer::Batch Optimizer::ask() {
  flockfit_batch batch{.size = sizeof(flockfit_batch)};
  instance_.call(instance_.functions().ask, &batch);
  if (failure_) std::rethrow_exception(failure_);
  if (batch.count > 0 && batch.points == nullptr)
    raise(instance_.configured(), FLOCKFIT_FAILED, "its batch has no points");

  const Box& box = task_.box;
  for (std::size_t i = 0; i < batch.count; ++i) {
    const double* value = batch.points + i * box.dimensions();
    if (is_inside(value, box)) continue;
    for (std::size_t j = 0; j < box.dimensions(); ++j, ++value) {
      if (*value >= box.lower[j] && *value <= box.upper[j]) continue;
      raise(instance_.configured(), FLOCKFIT_FAILED,
            fmt::format("it proposed {} for coordinate {}, whose bounds are {} and {}",
                        std::isnan(*value) ? "NaN" : fmt::format("{}", *value), j + 1, box.lower[j], box.upper[j]));
    }
  }
  return {{batch.points, batch.count * box.dimensions()}, batch.ends_generation != 0};
}

void Optimizer::tell(std::span<const double> points, std::span<const double> values, double progress,
                     std::span<const double> gradients) {
  const flockfit_scores scores{.size = sizeof(flockfit_scores),
                               .points = points.data(),
                               .values = values.data(),
                               .count = points.size() / task_.box.dimensions(),
                               .progress = progress,
                               .gradients = gradients.empty() ? nullptr : gradients.data()};
  instance_.call(instance_.functions().tell, &scores);
}

}  // namespace flockfit::host
