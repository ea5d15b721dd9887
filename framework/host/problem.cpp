#include "host/problem.hpp"

namespace flockfit::host {

Problem::Problem(Configured plugin, std::size_t dimensions, Random random) : instance_(std::move(plugin)) {
  const flockfit_random stream = random_view(random);
  instance_.create(flockfit_problem_task{sizeof(flockfit_problem_task), instance_.settings(), &stream, dimensions});
  box_ = checked_box(configured(), instance_.query(instance_.functions().box));
  objectives_ = instance_.query(instance_.functions().objectives);
  if (box_.dimensions() == 0 || objectives_ == 0)
    raise(configured(), FLOCKFIT_FAILED, "it has no coordinate or no objective");
  gradient_ = instance_.extension<flockfit_problem_gradient>(FLOCKFIT_PROBLEM_GRADIENT);
}

void Problem::evaluate(std::span<const double> points, std::span<double> values) const {
  instance_.call(instance_.functions().evaluate, points.data(), points.size() / box_.dimensions(), values.data());
}

void Problem::differentiate(std::span<const double> points, std::span<double> gradients) const {
  instance_.call(gradient_->differentiate, points.data(), points.size() / box_.dimensions(), gradients.data());
}

Notes Problem::warnings() const {
  std::string text;
  const flockfit_writer writer = writer_view(text);
  if (const auto warning = instance_.extension<flockfit_problem_warning>(FLOCKFIT_PROBLEM_WARNING)) {
    instance_.call(warning->write, &writer);
  }
  return text.empty() ? Notes() : Notes{text};
}

}  // namespace flockfit::host
