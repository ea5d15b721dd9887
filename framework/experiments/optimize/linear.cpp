#include "experiments/optimize/linear.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"

namespace flockfit::experiments {
namespace {

constexpr std::string_view sum_advice =
    "Write a sum as 0.5*a + b, and a constraint as two sums around one <=, >= or =.";

class SumReader {
 public:
  SumReader(std::string_view text, std::span<const std::string> names) : text_(text), rest_(text), names_(names) {}

  Linear sum() {
    Linear read{.weights = Vector::Zero(std::ssize(names_)), .text = std::string(text_)};
    double sign = !at_name() && take("-") ? -1 : 1;
    while (true) {
      add_product(sign, read);
      sign = take("+") ? 1 : take("-") ? -1 : 0;
      if (sign == 0) return read;
    }
  }

  bool take(std::string_view symbol) {
    skip_spaces();
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void finish(const Linear& read) {
    skip_spaces();
    if (!rest_.empty()) throw InputError("'{}' cannot be read from '{}' on. {}", text_, rest_, sum_advice);
    if (read.weights.isZero(0)) throw InputError("'{}' depends on no input or target", text_);
    if (!read.weights.allFinite() || !std::isfinite(read.constant)) {
      throw InputError("'{}' has a number that is not finite", text_);
    }
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::optional<std::size_t> at_name() {
    skip_spaces();
    std::optional<std::size_t> longest;
    for (std::size_t k = 0; k < names_.size(); ++k) {
      if (names_[k].empty() || !rest_.starts_with(names_[k])) continue;
      if (rest_.substr(names_[k].size(), 1).find_first_not_of(" +-*<>=") != std::string_view::npos) continue;
      if (!longest || names_[k].size() > names_[*longest].size()) longest = k;
    }
    return longest;
  }

  void add_product(double factor, Linear& read) {
    std::optional<std::size_t> quantity;
    do {
      if (const auto name = at_name()) {
        if (quantity) throw InputError("'{}' multiplies two quantities, so it is not linear", text_);
        quantity = name;
        rest_.remove_prefix(names_[*name].size());
      } else {
        factor *= number();
      }
    } while (take("*"));
    (quantity ? read.weights[*quantity] : read.constant) += factor;
  }

  double number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc{} && std::isfinite(value)) {
      rest_.remove_prefix(end - rest_.data());
      return value;
    }
    std::string_view word = rest_.substr(0, rest_.find_first_of("+-*<>="));
    word = word.substr(0, word.find_last_not_of(' ') + 1);
    if (word.empty()) throw InputError("'{}' lacks a name or a number. {}", text_, sum_advice);
    std::vector<std::string> valid(names_.begin(), names_.end());
    std::erase(valid, "");
    throw InputError("'{}' is no numeric input, target or probability of the models. {}", word, suggest(word, valid));
  }

  std::string_view text_;
  std::string_view rest_;
  std::span<const std::string> names_;
};

/// Returns whether `x` had to move.
bool meet_equation(const Linear& equation, const Vector& lower, const Vector& upper, Vector& x) {
  const auto weights = equation.weights.head(x.size()).array();
  const double tolerance = 1e-13 * ((weights * x.array()).abs().sum() + std::abs(equation.constant));
  // Each step either meets the equation or brings another coordinate to its bound.
  for (Eigen::Index step = 0; step <= x.size(); ++step) {
    const double excess = equation(x);
    if (std::abs(excess) <= tolerance) return step > 0;
    const auto has_room = (excess * weights > 0).select(x - lower, upper - x).array() > 0;
    const Vector direction = has_room.select(weights * (upper - lower).array().square(), 0);
    const double slope = direction.dot(weights.matrix());
    if (slope == 0) return step > 0;
    x = (x - excess / slope * direction).cwiseMax(lower).cwiseMin(upper);
  }
  return true;
}

}  // namespace

Linear parse_sum(std::string_view text, std::span<const std::string> names) {
  SumReader reader(text, names);
  Linear sum = reader.sum();
  reader.finish(sum);
  return sum;
}

Linear parse_constraint(std::string_view text, std::span<const std::string> names) {
  SumReader reader(text, names);
  Linear left = reader.sum();
  const bool at_least = reader.take(">");
  left.is_equation = !at_least && !reader.take("<");
  if (!reader.take("==") && !reader.take("=") && left.is_equation) {
    reader.finish(left);
    throw InputError("the constraint '{}' needs <=, >= or =", text);
  }
  const Linear right = reader.sum();
  const double sign = at_least ? -1 : 1;
  left.weights = sign * (left.weights - right.weights);
  left.constant = sign * (left.constant - right.constant);
  reader.finish(left);
  return left;
}

void meet_equations(std::span<const Linear> equations, const Vector& lower, const Vector& upper, int sweeps,
                    Vector& x) {
  for (bool moved = true; moved && sweeps > 0; --sweeps) {
    moved = false;
    for (const Linear& equation : equations) moved = meet_equation(equation, lower, upper, x) || moved;
  }
}

}  // namespace flockfit::experiments
