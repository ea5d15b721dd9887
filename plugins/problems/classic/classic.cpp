#include <bit>
#include <cstdint>
#include <flockfit/problem.hpp>
#include <iterator>
#include <string>
#include <vector>

#include "../description.hpp"
#include "../dimensions.hpp"
#include "fixed.hpp"
#include "scalable.hpp"

using namespace flockfit;
using namespace flockfit::problems;
using namespace flockfit::problems::classic;

namespace {

struct Function {
  const char* name;
  double (*value)(Coordinates x);
  sdk::Range range;
  const char* formula;
  /// 0 if it takes any number.
  std::size_t dimensions = 0;
  /// The lowest value. For a function of any number of dimensions, it is multiplied by that number.
  double minimum = 0;
  /// The range of the last coordinate, which differs from the others' only in Branin's function.
  sdk::Range last_range = range;
};

constexpr std::size_t noisy_function = 7;

const Function functions[] = {
    {"Sphere", Sphere::value, {-100, 100}, Sphere::formula},
    {"Schwefel 2.22", schwefel_2_22, {-10, 10}, "sum |z_i| + prod |z_i|"},
    {"Schwefel 1.2", Schwefel12::value, {-100, 100}, Schwefel12::formula},
    {"Schwefel 2.21", schwefel_2_21, {-100, 100}, "max |z_i|"},
    {"Rosenbrock", value_as_printed<Rosenbrock>, {-30, 30}, "sum_{i<n} 100 (z_{i+1} - z_i^2)^2 + (z_i - 1)^2"},
    {"Step", step, {-100, 100}, "sum (z_i + 0.5)^2"},
    {"Quartic", quartic, {-1.28, 1.28}, "sum i z_i^4 + noise, uniform in [0, 1)"},
    {"Schwefel 2.26", schwefel_2_26, {-500, 500}, "-sum z_i sin(sqrt |z_i|)", 0, -418.9828872724338},
    {"Rastrigin", Rastrigin::value, {-5.12, 5.12}, Rastrigin::formula},
    {"Ackley", Ackley::value, {-32, 32}, Ackley::formula},
    {"Griewank", Griewank::value, {-600, 600}, Griewank::formula},
    {"Penalized 1",
     penalized_1,
     {-50, 50},
     "pi/n (10 sin^2(pi y_1) + sum_{i<n} (y_i - 1)^2 (1 + 10 sin^2(pi y_{i+1})) + (y_n - 1)^2) + u(10)"},
    {"Penalized 2",
     penalized_2,
     {-50, 50},
     "0.1 (sin^2(3 pi z_1) + sum_{i<n} (z_i - 1)^2 (1 + sin^2(3 pi z_{i+1})) + (z_n - 1)^2 (1 + sin^2(2 pi z_n))) + "
     "u(5)"},
    {"Shekel's foxholes",
     foxholes,
     {-65.536, 65.536},
     "1 / (1/500 + sum_{k<=25} 1 / (k + sum_i (z_i - a_ik)^6))",
     2,
     0.9980038377944498},
    {"Kowalik",
     kowalik,
     {-5, 5},
     "sum_{k<=11} (a_k - z_1 (b_k^2 + b_k z_2) / (b_k^2 + b_k z_3 + z_4))^2",
     4,
     3.074859878056e-4},
    {"Six-hump camel",
     six_hump_camel,
     {-5, 5},
     "4 z_1^2 - 2.1 z_1^4 + z_1^6 / 3 + z_1 z_2 - 4 z_2^2 + 4 z_2^4",
     2,
     -1.031628453489877},
    {"Branin",
     branin,
     {-5, 10},
     "(z_2 - 5.1 z_1^2 / (4 pi^2) + 5 z_1 / pi - 6)^2 + 10 (1 - 1 / (8 pi)) cos z_1 + 10",
     2,
     0.3978873577297384,
     {0, 15}},
    {"Goldstein-Price",
     goldstein_price,
     {-2, 2},
     "(1 + (s + 1)^2 (19 - 14 s + 3 s^2)) (30 + t^2 (18 - 16 t + 3 t^2)), with s = z_1 + z_2, t = 2 z_1 - 3 z_2",
     2,
     3},
    {"Hartmann 3", hartmann_3, {0, 1}, "-sum_{k<=4} c_k exp(-sum_i a_ki (z_i - p_ki)^2)", 3, -3.862782147820756},
    {"Hartmann 6", hartmann_6, {0, 1}, "-sum_{k<=4} c_k exp(-sum_i a_ki (z_i - p_ki)^2)", 6, -3.321995171584242},
    {"Shekel 5", shekel<5>, {0, 10}, "-sum_{k<=5} 1 / (|z - a_k|^2 + c_k)", 4, -10.15319967905823},
    {"Shekel 7", shekel<7>, {0, 10}, "-sum_{k<=7} 1 / (|z - a_k|^2 + c_k)", 4, -10.40294056681866},
    {"Shekel 10", shekel<10>, {0, 10}, "-sum_{k<=10} 1 / (|z - a_k|^2 + c_k)", 4, -10.53640981669205}};

/// In [0, 1). A value must depend on its point alone, so the noise is a hash of the point, by SplitMix64's mixer.
double noise_at(Coordinates x, std::uint64_t hash) {
  for (const double coordinate : x) {
    hash += std::bit_cast<std::uint64_t>(coordinate) + 0x9e3779b97f4a7c15;
    hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
    hash ^= hash >> 31;
  }
  return static_cast<double>(hash >> 11) * 0x1p-53;
}

class Classic {
 public:
  explicit Classic(const sdk::ProblemTask& task)
      : number_(task.options.count("function")),
        function_(functions[number_ - 1]),
        dimensions_(function_.dimensions > 0 ? function_.dimensions : dimensions_of(task, 2)),
        noise_seed_(std::bit_cast<std::uint64_t>(task.random().uniform())) {
    require_dimensions(task, dimensions_, text_of("function ", number_, " (", function_.name, ")"));
  }

  static std::vector<sdk::SuiteMember> suite() {
    std::vector<sdk::SuiteMember> members;
    for (const Function& function : functions) {
      members.push_back({std::to_string(members.size() + 1)});
      if (function.dimensions > 0) members.back().dimensions = {function.dimensions};
    }
    return members;
  }

  [[nodiscard]] double optimum() const {
    return function_.minimum * (function_.dimensions > 0 ? 1 : static_cast<double>(dimensions_));
  }

  [[nodiscard]] sdk::Box box() const {
    sdk::Box box(dimensions_ - 1, function_.range.minimum, function_.range.maximum);
    box.add(function_.last_range.minimum, function_.last_range.maximum);
    return box;
  }

  [[nodiscard]] double evaluate(Coordinates x) const {
    return function_.value(x) + (number_ == noisy_function ? noise_at(x, noise_seed_) : 0);
  }

 private:
  std::size_t number_;
  const Function& function_;
  std::size_t dimensions_;
  std::uint64_t noise_seed_;
};

std::string box_text(const Function& function) {
  const auto text = [](sdk::Range range) { return text_of("[", range.minimum, ", ", range.maximum, "]"); };
  const std::string first = text(function.range);
  const std::string last = text(function.last_range);
  if (first != last) return text_of(first, " x ", last);
  return function.dimensions > 0 ? text_of(first, "^", function.dimensions) : text_of(first, "^n");
}

sdk::Plugin classic_suite() {
  static const std::string description = [] {
    std::string text = "The classic 23 functions of swarm papers, neither shifted nor rotated";
    std::size_t number = 0;
    for (const Function& function : functions) {
      text += text_of("\n", padded(text_of(++number), 4), padded(function.name, 19), padded(box_text(function), 21),
                      function.formula);
    }
    return text +
           "\n\nz is the point, and n is 30 unless problem.dimensions is set. a, b, c and p are the paper's tables."
           "\ny = 1 + (z + 1)/4, and u(a) = 100 sum max(|z_i| - a, 0)^4.";
  }();
  return sdk::problem<Classic>({
      .name = "classic",
      .summary = description.c_str(),
      .citation = "Yao, Liu and Lin (1999), Evolutionary Programming Made Faster, as in the code of Mirjalili, "
                  "Mirjalili and Lewis (2014), Grey Wolf Optimizer",
      .options = {sdk::integer("function", 1, {1, std::size(functions)}, "The function's number")},
  });
}

}  // namespace

FLOCKFIT_PLUGIN(classic_suite())
