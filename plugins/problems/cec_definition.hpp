// How a CEC suite is written down. A function blends components, and a component adds up groups of coordinates.
// A simple function has one component with one group, a hybrid has several groups, and a composition several
// components.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "cec_basics.hpp"
#include "description.hpp"

namespace flockfit::problems::cec {

inline constexpr double bound = 100;
inline constexpr std::size_t most_dimensions = 100;

struct Group {
  const Basic* basic;
  /// The fraction of the coordinates that it takes.
  double share;
};

struct Shape {
  std::vector<Group> groups;
  bool rotated = true;

  [[nodiscard]] bool is_hybrid() const { return groups.size() > 1; }
};

inline Shape rotated(const Basic& basic) {
  return {{{&basic, 1}}};
}

inline Shape unrotated(const Basic& basic) {
  return {{{&basic, 1}}, false};
}

inline Shape hybrid(const std::vector<Group>& groups) {
  return {groups};
}

/// In a composition it counts as lambda g + bias, with a weight that fades over a distance of about sigma.
struct Component {
  Shape shape;
  double sigma = 1;
  double lambda = 1;
  double bias = 0;
};

struct Function {
  double minimum;
  std::vector<Component> components;

  [[nodiscard]] bool has_hybrids() const { return components.front().shape.is_hybrid(); }
};

struct Suite {
  const char* name;
  const char* title;
  const char* citation;
  /// Those that the organizers have data for.
  std::vector<std::size_t> dimensions;
  std::size_t usual_dimensions;
  /// A file that only the other year's data has. The rest have the same names, so this reveals a wrong folder.
  const char* foreign_file;
  std::vector<Function> functions;
};

inline std::string describe(const Shape& shape) {
  if (!shape.is_hybrid()) return text_of(shape.groups.front().basic->name, shape.rotated ? "" : ", not rotated");
  std::string text;
  for (const Group& group : shape.groups) {
    text += text_of(text.empty() ? "Hybrid of " : ", ", group.basic->name, " ", group.share);
  }
  return text;
}

inline std::string describe(const Function& function) {
  if (function.components.size() == 1) return describe(function.components.front().shape);
  std::string text = "Composition of";
  for (const auto& [shape, sigma, lambda, bias] : function.components) {
    text += text_of("\n", padded("", 15), describe(shape), "; sigma ", sigma, ", lambda ", lambda, ", bias ", bias);
  }
  return text;
}

inline std::string describe_basics(const Suite& suite) {
  std::vector<const Basic*> basics;
  std::string text = "Basic function       Scale    Formula";
  for (const Function& function : suite.functions) {
    for (const Component& component : function.components) {
      for (const auto& [basic, share] : component.shape.groups) {
        if (std::ranges::count(basics, basic) > 0) continue;
        basics.push_back(basic);
        text += text_of("\n", padded(basic->name, 21), padded(text_of(basic->scale), 9), basic->formula);
      }
    }
  }
  return text;
}

inline std::string dimensions_text(const Suite& suite) {
  std::string text = text_of(suite.dimensions.front());
  for (std::size_t k = 1; k < suite.dimensions.size(); ++k) {
    text += text_of(k + 1 < suite.dimensions.size() ? ", " : " or ", suite.dimensions[k]);
  }
  return text;
}

inline std::string describe(const Suite& suite) {
  std::string text = text_of(
      suite.title, ": ", suite.functions.size(), " shifted, rotated, hybrid and composition functions\n",
      "The box is [", -bound, ", ", bound, "]^D, where D is ", dimensions_text(suite),
      " (default: ", suite.usual_dimensions, ").\n",
      "A value is the minimum plus a basic function of z = scale M (x - o), which has n coordinates.\n"
      "A hybrid permutes M (x - o), splits it by the shares, and adds up a basic function of each part.\n"
      "A composition is the mean of lambda g + bias over its components g, each with its own o and M, under the\n"
      "weights exp(-d^2 / (2 D sigma^2)) / d, where d = |x - o|.\n\n"
      "    Minimum  Function");
  std::size_t number = 0;
  for (const Function& function : suite.functions) {
    text += text_of("\n", padded(text_of(++number), 4), padded(text_of(function.minimum), 9), describe(function));
  }
  return text_of(text, "\n\n", describe_basics(suite));
}

}  // namespace flockfit::problems::cec
