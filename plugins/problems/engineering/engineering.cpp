#include <algorithm>
#include <cstdint>
#include <flockfit/problem.hpp>
#include <string>
#include <vector>

#include "../description.hpp"
#include "../dimensions.hpp"
#include "designs.hpp"

using namespace flockfit;
using namespace flockfit::problems;
using namespace flockfit::problems::engineering;

namespace {

struct Variable {
  double low;
  double high;
  std::int32_t kind = FLOCKFIT_REAL;
};

struct Design {
  std::string name;
  void (*values)(Coordinates x, std::span<double> values);
  std::vector<Variable> variables;
  std::size_t constraints;
  double best_known;
  std::vector<const char*> formulas;
};

const std::vector<Design> designs{
    {"pressure-vessel",
     pressure_vessel,
     {{1, 99, FLOCKFIT_INTEGER}, {1, 99, FLOCKFIT_INTEGER}, {10, 200}, {10, 200}},
     4,
     6059.714335048436,
     {"The thicknesses of shell and head are s = 0.0625 x1 and h = 0.0625 x2.",
      "f = 0.6224 s x3 x4 + 1.7781 h x3^2 + 3.1661 s^2 x4 + 19.84 s^2 x3",
      "g = 0.0193 x3 - s; 0.00954 x3 - h; 1296000 - pi x3^2 x4 - 4/3 pi x3^3; x4 - 240"}},
    {"spring",
     spring,
     {{0.05, 2}, {0.25, 1.3}, {2, 15}},
     4,
     0.012665232788319,
     {"f = (x3 + 2) x2 x1^2",
      "g = 1 - x2^3 x3 / (71785 x1^4); (4 x2^2 - x1 x2) / (12566 (x2 x1^3 - x1^4)) + 1 / (5108 x1^2) - 1;",
      "    1 - 140.45 x1 / (x2^2 x3); (x1 + x2) / 1.5 - 1"}},
    {"welded-beam",
     welded_beam,
     {{0.1, 2}, {0.1, 10}, {0.1, 10}, {0.1, 2}},
     7,
     1.724852308597365,
     {"f = 1.10471 x1^2 x2 + c, with c = 0.04811 x3 x4 (14 + x2)",
      "g = tau - 13600; 504000 / (x4 x3^2) - 30000; x1 - x4; 0.10471 x1^2 + c - 5; 0.125 - x1;",
      "    2.1952 / (x3^3 x4) - 0.25; 6000 - 4.013 (30e6 / 1176) x3 x4^3 (1 - x3 sqrt(0.625) / 28)",
      "tau^2 = a^2 + a b x2 / R + b^2, with a = 6000 / (sqrt(2) x1 x2) and b = 6000 (14 + x2 / 2) R / J",
      "R^2 = x2^2 / 4 + (x1 + x3)^2 / 4, and J = 2 sqrt(2) x1 x2 (x2^2 / 12 + (x1 + x3)^2 / 4)"}},
    {"speed-reducer",
     speed_reducer,
     {{2.6, 3.6}, {0.7, 0.8}, {17, 28, FLOCKFIT_INTEGER}, {7.3, 8.3}, {7.3, 8.3}, {2.9, 3.9}, {5, 5.5}},
     11,
     2994.47106614682,
     {"f = 0.7854 x1 x2^2 (3.3333 x3^2 + 14.9334 x3 - 43.0934) - 1.508 x1 (x6^2 + x7^2) + 7.4777 (x6^3 + x7^3)",
      "    + 0.7854 (x4 x6^2 + x5 x7^2)", "With p = x2 x3, each g is one of these, less 1:",
      "    27 / (x1 x2 p); 397.5 / (x1 p^2); 1.93 x4^3 / (p x6^4); 1.93 x5^3 / (p x7^4);",
      "    sqrt((745 x4 / p)^2 + 16.9e6) / (110 x6^3); sqrt((745 x5 / p)^2 + 157.5e6) / (85 x7^3);",
      "    p / 40; 5 x2 / x1; x1 / (12 x2); (1.5 x6 + 1.9) / x4; (1.1 x7 + 1.9) / x5"}},
    {"three-bar-truss",
     three_bar_truss,
     {{0, 1}, {0, 1}},
     3,
     263.8958433764684,
     {"f = 100 (2 sqrt(2) x1 + x2)",
      "g = 2 (sqrt(2) x1 + x2) / d - 2; 2 x2 / d - 2; 2 / (x1 + sqrt(2) x2) - 2, with d = sqrt(2) x1^2 + 2 x1 x2"}},
    {"gear-train",
     gear_train,
     std::vector<Variable>(4, {12, 60, FLOCKFIT_INTEGER}),
     0,
     2.7008571488865134e-12,
     {"f = (1 / 6.931 - x2 x3 / (x1 x4))^2"}},
    {"cantilever",
     cantilever,
     std::vector<Variable>(5, {0.01, 100}),
     1,
     1.339956360599074,
     {"f = 0.0624 sum x_i", "g = 61 / x1^3 + 37 / x2^3 + 19 / x3^3 + 7 / x4^3 + 1 / x5^3 - 1"}}};

class Engineering {
 public:
  explicit Engineering(const sdk::ProblemTask& task)
      : design_(*std::ranges::find(designs, task.options.text("function"), &Design::name)) {
    require_dimensions(task, design_.variables.size(), design_.name);
  }

  static std::vector<sdk::SuiteMember> suite() {
    std::vector<sdk::SuiteMember> members;
    members.reserve(designs.size());
    for (const Design& design : designs) members.push_back({design.name, {design.variables.size()}});
    return members;
  }

  [[nodiscard]] sdk::Box box() const {
    sdk::Box box;
    for (const Variable& variable : design_.variables) box.add(variable.low, variable.high, variable.kind);
    return box;
  }

  [[nodiscard]] std::size_t constraints() const { return design_.constraints; }
  [[nodiscard]] double optimum() const { return design_.best_known; }
  void evaluate(Coordinates x, std::span<double> values) const { design_.values(x, values); }

 private:
  const Design& design_;
};

std::string describe(const Design& design) {
  std::string text = text_of("\n\n", design.name, ": the best known is ", design.best_known, "\n  x in ");
  for (const Variable& variable : design.variables) {
    text += &variable == design.variables.data() ? "" : " x ";
    text += variable.kind == FLOCKFIT_INTEGER ? text_of("{", variable.low, "..", variable.high, "}")
                                              : text_of("[", variable.low, ", ", variable.high, "]");
  }
  for (const char* formula : design.formulas) text += text_of("\n  ", formula);
  return text;
}

sdk::Plugin engineering_suite() {
  static const std::string description = [] {
    std::string text = "Seven engineering designs, with constraints and whole numbers\nEach g must be at most 0.";
    for (const Design& design : designs) text += describe(design);
    return text;
  }();
  static const std::string names = [] {
    std::string text;
    for (const Design& design : designs) text += (text.empty() ? "" : ",") + design.name;
    return text;
  }();
  return sdk::problem<Engineering>({
      .name = "engineering",
      .summary = description.c_str(),
      .citation = "Sandgren (1990), Arora (1989), Coello (2000), Golinski (1973), Nowacki (1974), and Chickermane and "
                  "Gea (1996)",
      .options = {sdk::choice("function", "pressure-vessel", names.c_str(), "The design")},
  });
}

}  // namespace

FLOCKFIT_PLUGIN(engineering_suite())
