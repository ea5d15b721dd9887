#include "experiments/compare/attempt.hpp"

#include <bit>
#include <string>

namespace flockfit::experiments {

void AdvanceLog::add(std::size_t evaluation, std::span<const double> values) {
  if (front_.offer(values, evaluation)) advances_.push_back({evaluation, {values.begin(), values.end()}});
}

std::vector<double> packed(const Attempt& attempt) {
  const Repeat& repeat = attempt.repeat;
  std::vector<double> numbers{std::bit_cast<double>(repeat.seed), static_cast<double>(repeat.evaluations), repeat.score,
                              repeat.seconds};
  const auto add_list = [&](const std::vector<double>& list) {
    numbers.push_back(static_cast<double>(list.size()));
    numbers.insert(numbers.end(), list.begin(), list.end());
  };
  add_list(repeat.test ? std::vector{repeat.test->rmse, repeat.test->mae, repeat.test->r2, repeat.test->mape}
                       : std::vector<double>());
  add_list(repeat.parameters);
  numbers.push_back(static_cast<double>(attempt.warnings.size()));
  for (const std::string& warning : attempt.warnings) add_list({warning.begin(), warning.end()});
  for (const Advance& advance : attempt.advances) {
    numbers.push_back(static_cast<double>(advance.evaluation));
    add_list(advance.values);
  }
  return numbers;
}

Attempt unpacked(std::span<const double> numbers) {
  auto next = numbers.begin();
  const auto take_count = [&] { return static_cast<std::size_t>(*next++); };
  const auto take_list = [&] {
    std::vector<double> list(take_count());
    for (double& number : list) number = *next++;
    return list;
  };
  Attempt attempt{{.seed = std::bit_cast<std::uint64_t>(*next++),
                   .evaluations = take_count(),
                   .score = *next++,
                   .seconds = *next++}};
  if (const auto test = take_list(); !test.empty()) attempt.repeat.test = {test[0], test[1], test[2], test[3]};
  attempt.repeat.parameters = take_list();
  attempt.warnings.resize(take_count());
  for (std::string& warning : attempt.warnings) {
    for (const double letter : take_list()) warning += static_cast<char>(letter);
  }
  while (next != numbers.end()) attempt.advances.push_back({take_count(), take_list()});
  return attempt;
}

}  // namespace flockfit::experiments
