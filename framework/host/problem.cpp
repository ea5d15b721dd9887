#include "host/problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/error.hpp"

namespace flockfit::host {

std::optional<Suite> suite_of(const Plugin& plugin) {
  const auto* declared = static_cast<const flockfit_problem_suite*>(plugin.extension(FLOCKFIT_PROBLEM_SUITE));
  if (declared == nullptr) return std::nullopt;
  Suite suite{sdk::is_whole(declared) && declared->member != nullptr ? text_or_empty(declared->option) : ""};
  const auto option = std::ranges::find(plugin.options, suite.option, &Option::name);
  if (option == plugin.options.end()) {
    throw Failure("problem '{}' is a suite, but lacks the option that picks a member", plugin.name);
  }
  const PluginCall running(plugin.name);
  while (const flockfit_suite_member* listed = declared->member(suite.members.size())) {
    const flockfit_suite_member member = sdk::copy_of(listed);
    const std::string name = text_or_empty(member.name);
    OptionValue value = name;
    if (std::holds_alternative<std::int64_t>(option->default_value)) {
      value = static_cast<std::int64_t>(std::strtoll(name.c_str(), nullptr, 10));
    }
    suite.members.push_back({option->checked(value, "a member of the suite " + plugin.name),
                             {member.dimensions, member.dimensions + member.dimensions_count}});
  }
  if (suite.members.empty()) throw Failure("problem '{}' is a suite with no member", plugin.name);
  return suite;
}

Problem::Problem(Configured plugin, std::size_t dimensions, Random random) : instance_(std::move(plugin)) {
  const flockfit_random stream = random_view(random);
  instance_.create(flockfit_problem_task{sizeof(flockfit_problem_task), instance_.settings(), &stream, dimensions, 1});
  box_ = checked_box(configured(), instance_.query(instance_.functions().box));
  objectives_ = instance_.query(instance_.functions().objectives);
  if (box_.dimensions() == 0 || objectives_ == 0)
    raise(configured(), FLOCKFIT_FAILED, "it has no coordinate or no objective");
  gradient_ = instance_.extension<flockfit_problem_gradient>(FLOCKFIT_PROBLEM_GRADIENT);
  constraints_ = instance_.extension<flockfit_problem_constraints>(FLOCKFIT_PROBLEM_CONSTRAINTS);
  if (constraints_ && constraints_->evaluate == nullptr)
    raise(configured(), FLOCKFIT_FAILED, "it has constraints, but no function for them");
}

KnownSolution Problem::solution() const {
  KnownSolution known;
  const auto declared = instance_.extension<flockfit_problem_solution>(FLOCKFIT_PROBLEM_SOLUTION);
  if (configured().plugin->extension(FLOCKFIT_PROBLEM_TEST_FUNCTION) != nullptr) known.optimum = 0;
  if (!declared) return known;
  if (objectives_ == 1) {
    if (std::isfinite(declared->optimum)) known.optimum = declared->optimum;
    return known;
  }
  for (std::size_t i = 0; declared->front != nullptr && i < declared->front_count; ++i) {
    known.front.emplace_back(declared->front + i * objectives_, declared->front + (i + 1) * objectives_);
  }
  if (const double* corner = declared->reference_point) known.reference_point.assign(corner, corner + objectives_);
  return known;
}

void Problem::evaluate(std::span<const double> points, std::span<double> values) const {
  instance_.call(constraints_ ? constraints_->evaluate : instance_.functions().evaluate, points.data(),
                 points.size() / box_.dimensions(), values.data());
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
