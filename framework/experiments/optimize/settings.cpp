#include "experiments/optimize/settings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace flockfit::experiments {

Settings::Settings(const Quantities& quantities, const OptimizeRequest& request, std::span<const Support> supports)
    : quantities_(quantities), request_(request), levels_(quantities.inputs.size()) {
  const std::vector<data::Feature>& inputs = quantities.inputs;
  std::vector<std::string> categories;
  for (const data::Feature& input : inputs) {
    if (!input.levels.empty()) categories.push_back(input.name);
  }
  for (const auto& [name, levels] : request.levels) {
    if (std::ranges::count(categories, name) > 0) continue;
    throw InputError("'{}' is no category of the models. {}", name, suggest(name, categories));
  }
  for (const std::string& name : request.whole) {
    if (std::ranges::count(request.continuous, name) > 0) throw InputError("'{}' is both whole and continuous", name);
    static_cast<void>(number_named(name, inputs.size()));
  }
  for (const std::string& name : request.continuous) static_cast<void>(number_named(name, inputs.size()));
  read_constraints();

  std::vector<std::string> found_whole;
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    inputs[j].levels.empty() ? add_number(j) : add_category(j);
    if (inputs[j].type() == data::ColumnType::number && box_.kinds[j] == FLOCKFIT_INTEGER &&
        std::ranges::count(request.whole, inputs[j].name) == 0) {
      found_whole.push_back(inputs[j].name);
    }
  }
  if (!found_whole.empty()) notes_.push_back("Kept whole, as in the training rows: " + first_few(found_whole, 8) + ".");
  if (request.extrapolate) return;
  for (const Support& support : supports) {
    equations_of_rows_.insert(equations_of_rows_.end(), support.equations().begin(), support.equations().end());
  }
}

std::size_t Settings::number_named(const std::string& name, std::size_t end) const {
  std::vector<std::string> names(quantities_.names.begin(), quantities_.names.begin() + end);
  const auto found = std::ranges::find(names, name);
  if (found != names.end() && !name.empty()) return found - names.begin();
  if (std::ranges::count(quantities_.inputs, name, &data::Feature::name) > 0) {
    throw InputError("'{}' is a category, so it can only be fixed at one or more of its levels", name);
  }
  std::erase(names, "");
  throw InputError("the models have no numeric input '{}'. {}", name, suggest(name, names));
}

void Settings::read_constraints() {
  const std::size_t count = quantities_.names.size();
  for (const std::string& text : request_.constraints) {
    constraints_.push_back(parse_constraint(text, quantities_.names));
  }
  for (const auto& [name, range] : request_.ranges) {
    const std::size_t j = number_named(name, count);
    if (!(range.low <= range.high) || range.low == HUGE_VAL || range.high == -HUGE_VAL) {
      throw InputError("the range of '{}' is {} to {}; give the lower end first", name, range.low, range.high);
    }
    if (j < levels_.size()) continue;
    const Vector unit = Vector::Unit(count, j);
    if (std::isfinite(range.low)) {
      constraints_.push_back({-unit, range.low, range.low == range.high, fmt::format("{} >= {}", name, range.low)});
    }
    if (std::isfinite(range.high)) {
      constraints_.push_back({unit, -range.high, false, fmt::format("{} <= {}", name, range.high)});
    }
  }
  for (const Linear& constraint : constraints_) {
    if (!constraint.is_equation) continue;
    if (!constraint.weights.tail(count - levels_.size()).isZero(0)) {
      throw InputError("a prediction cannot be held at one exact value; give it a range instead");
    }
    equations_.push_back(constraint);
  }
}

void Settings::add_category(std::size_t j) {
  const data::Feature& input = quantities_.inputs[j];
  const auto asked = request_.levels.find(input.name);
  for (const std::string& level : asked == request_.levels.end() ? input.levels : asked->second) {
    const auto found = std::ranges::find(input.levels, level);
    if (found == input.levels.end()) {
      throw InputError("'{}' is no level of '{}'. {}", level, input.name, suggest(level, input.levels));
    }
    levels_[j].push_back(static_cast<double>(found - input.levels.begin()));
  }
  if (levels_[j].empty()) throw InputError("'{}' is allowed no level", input.name);
  box_.add(0, static_cast<double>(levels_[j].size() - 1), FLOCKFIT_INTEGER);
}

bool Settings::is_whole(std::size_t j) const {
  const std::string& name = quantities_.names[j];
  if (std::ranges::count(request_.continuous, name) > 0) return false;
  // Negative whole numbers are mostly the coded levels of a designed experiment, which stand for a continuous factor.
  return std::ranges::all_of(quantities_.parts, [&](const ModelPart& part) {
    const auto place = std::ranges::find(part.inputs, j);
    if (place == part.inputs.end()) return true;
    const auto values = part.rows.col(place - part.inputs.begin()).array();
    return (values.isNaN() || (values >= 0 && values == values.round())).all();
  });
}

void Settings::add_number(std::size_t j) {
  const std::string& name = quantities_.names[j];
  Range range = quantities_.extents[j];
  if (const auto asked = request_.ranges.find(name); asked != request_.ranges.end()) {
    const auto [low, high] = asked->second;
    range = {std::isfinite(low) ? low : std::min(range.low, high),
             std::isfinite(high) ? high : std::max(range.high, low)};
  }
  if (!std::isfinite(range.high - range.low)) throw InputError("the range of '{}' is too wide", name);
  const Range whole{std::ceil(range.low), std::floor(range.high)};
  const bool asked_whole = std::ranges::count(request_.whole, name) > 0;
  if (asked_whole && whole.low > whole.high) {
    throw InputError("'{}' has no whole value from {} to {}", name, range.low, range.high);
  }
  if (asked_whole || (range.low < range.high && whole.low <= whole.high && is_whole(j))) {
    return box_.add(whole.low, whole.high, FLOCKFIT_INTEGER);
  }
  box_.add(range.low, range.high);
}

Vector Settings::decode(std::span<const double> point) const {
  const auto size = std::ssize(point);
  Vector x = Vector::Map(point.data(), size);
  Vector lower = Vector::Map(box_.lower.data(), size);
  Vector upper = Vector::Map(box_.upper.data(), size);
  constexpr int rough_sweeps = 10;
  constexpr int exact_sweeps = 300;
  meet_equations(equations_of_rows_, lower, upper, rough_sweeps, x);
  meet_equations(equations_, lower, upper, exact_sweeps, x);

  // Integer inputs are rounded and fixed one at a time. After each, the others move to meet the equations again.
  const auto in_equation = [&](Eigen::Index j) {
    return std::ranges::any_of(equations_, [j](const Linear& equation) { return equation.weights[j] != 0; });
  };
  for (Eigen::Index j = 0; j < size; ++j) {
    if (box_.kinds[j] != FLOCKFIT_INTEGER) continue;
    lower[j] = upper[j] = x[j] = std::round(x[j]) + 0.0;
    if (in_equation(j)) meet_equations(equations_, lower, upper, exact_sweeps, x);
  }
  for (Eigen::Index j = 0; j < size; ++j) {
    if (!levels_[j].empty()) x[j] = levels_[j][static_cast<std::size_t>(x[j])];
    if (lower[j] == upper[j]) continue;
    // Nobody sets an input more finely than this, and further digits would only hide the ones that matter.
    const int digits = in_equation(j) ? 11 : 4;
    const double scale = std::pow(10.0, digits - std::floor(std::log10(upper[j] - lower[j])));
    x[j] = std::clamp(std::round(x[j] * scale) / scale + 0.0, lower[j], upper[j]);
  }
  return x;
}

search::Point Settings::encode(const Vector& setting) const {
  search::Point point(levels_.size());
  for (std::size_t j = 0; j < point.size(); ++j) {
    double value = std::isnan(setting[j]) ? std::midpoint(box_.lower[j], box_.upper[j]) : setting[j];
    if (!levels_[j].empty()) value = static_cast<double>(std::ranges::find(levels_[j], value) - levels_[j].begin());
    point[j] = std::clamp(box_.kinds[j] == FLOCKFIT_INTEGER ? std::round(value) : value, box_.lower[j], box_.upper[j]);
  }
  return point;
}

}  // namespace flockfit::experiments
