// Evaluates a function of a CEC suite. It follows the organizers' code, bugs included, since published results use it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <flockfit/problem.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cec_data.hpp"
#include "cec_definition.hpp"
#include "placement.hpp"

namespace flockfit::problems::cec {

/// A component with its shift and matrix.
class PlacedComponent {
 public:
  PlacedComponent(const Component& component, Placement placement)
      : component_(component), placement_(std::move(placement)) {
    if (!component.shape.rotated) placement_.matrix.clear();
  }

  [[nodiscard]] double value(Coordinates x) const {
    const bool is_lunacek = component_.shape.groups.front().basic == &lunacek;
    return component_.lambda * (is_lunacek ? rotated_lunacek(x) : sum_of_groups(x)) + component_.bias;
  }

  [[nodiscard]] double weight(Coordinates x) const {
    const double squared = squared_distance(x, placement_.shift);
    if (squared == 0) return 1e99;
    return std::exp(-squared / (2 * count_of(x) * square(component_.sigma))) / std::sqrt(squared);
  }

 private:
  using Room = std::array<double, most_dimensions>;

  [[nodiscard]] double sum_of_groups(Coordinates x) const {
    Room placed;
    Room z;
    placement_.place(x, {placed.data(), x.size()});
    const std::vector<Group>& groups = component_.shape.groups;
    double sum = 0;
    std::size_t start = 0;
    for (const Group& group : groups) {
      const Basic& basic = *group.basic;
      const std::size_t size =
          &group == &groups.back() ? x.size() - start : static_cast<std::size_t>(std::ceil(group.share * count_of(x)));
      // The organizers' Schaffer F7 reads the start of the whole vector, and not its own group.
      const std::size_t first = &basic == &schaffer_f7 ? 0 : start;
      for (std::size_t j = 0; j < size; ++j) z[j] = basic.scale * placed[first + j];
      if (&basic == &lunacek) mirror({z.data(), size});
      sum += basic.value({z.data(), size});
      start += size;
    }
    return sum;
  }

  /// Lunacek's bi-Rastrigin function on its own, in which the organizers rotate only the cosines' argument.
  [[nodiscard]] double rotated_lunacek(Coordinates x) const {
    Room z_room;
    Room turned_room{};
    const std::span z(z_room.data(), x.size());
    const std::span turned(turned_room.data(), x.size());
    for (std::size_t j = 0; j < z.size(); ++j) z[j] = lunacek.scale * (x[j] - placement_.shift[j]);
    mirror(z);
    for (std::size_t j = 0; j < z.size(); ++j) add_multiple(z[j], placement_.matrix[j], turned);
    return two_funnels(z) + lunacek_ripples(turned);
  }

  /// Puts Lunacek's second funnel on the side of the origin, and so inside the box.
  void mirror(std::span<double> z) const {
    for (std::size_t j = 0; j < z.size(); ++j) z[j] = placement_.shift[j] < 0 ? -z[j] : z[j];
  }

  const Component& component_;
  Placement placement_;
};

template <const Suite& definition>
class Problem {
 public:
  static constexpr bool reads_data = true;

  explicit Problem(const sdk::ProblemTask& task)
      : number_(task.options.count("function")),
        function_(definition.functions[number_ - 1]),
        dimensions_(task.dimensions(definition.usual_dimensions)),
        folder_(task.options.text("data")) {
    if (std::ranges::count(definition.dimensions, dimensions_) == 0) {
      throw sdk::BadInput(
          text_of("problem.dimensions is ", dimensions_, ", but must be ", dimensions_text(definition)));
    }
    if (dimensions_ < fewest_for_hybrids && function_.has_hybrids()) {
      throw sdk::BadInput(text_of("problem.dimensions is ", dimensions_, ", but function ", number_, " needs at least ",
                                  fewest_for_hybrids));
    }
    std::vector<Placement> placements = folder_.empty() ? draw_placements(function_, dimensions_, task.random())
                                                        : read_placements(definition, number_, dimensions_, folder_);
    for (std::size_t k = 0; k < placements.size(); ++k) {
      components_.emplace_back(function_.components[k], std::move(placements[k]));
    }
  }

  static std::vector<sdk::SuiteMember> suite() {
    std::vector<sdk::SuiteMember> members;
    for (const Function& function : definition.functions) {
      members.push_back({std::to_string(members.size() + 1), definition.dimensions});
      if (!function.has_hybrids()) continue;
      std::erase_if(members.back().dimensions, [](std::size_t dimensions) { return dimensions < fewest_for_hybrids; });
    }
    return members;
  }

  [[nodiscard]] sdk::Box box() const { return {dimensions_, -bound, bound}; }
  [[nodiscard]] double optimum() const { return function_.minimum; }

  [[nodiscard]] double evaluate(Coordinates x) const {
    return function_.minimum + (components_.size() == 1 ? components_.front().value(x) : composition(x));
  }

  [[nodiscard]] std::string warning() const {
    if (!folder_.empty()) return "";
    return text_of(
        "This is not the official ", definition.title,
        " suite: its shifts and rotations were drawn from the seed, so its values do not compare with published "
        "ones. For the official one, set the problem's option data to the organizers' folder input_data.");
  }

 private:
  static constexpr std::size_t fewest_for_hybrids = 10;

  [[nodiscard]] double composition(Coordinates x) const {
    double weighted = 0;
    double weights = 0;
    double plain = 0;
    for (const PlacedComponent& component : components_) {
      const double value = component.value(x);
      const double weight = component.weight(x);
      weighted += weight * value;
      weights += weight;
      plain += value;
    }
    // Far outside the box, every weight is rounded to 0.
    return weights > 0 ? weighted / weights : plain / static_cast<double>(components_.size());
  }

  std::size_t number_;
  const Function& function_;
  std::size_t dimensions_;
  std::string folder_;
  std::vector<PlacedComponent> components_;
};

template <const Suite& suite>
sdk::Plugin plugin() {
  static const std::string description = describe(suite);
  return sdk::problem<Problem<suite>>({
      .name = suite.name,
      .summary = description.c_str(),
      .citation = suite.citation,
      .options = {sdk::integer("function", 1, {1, static_cast<double>(suite.functions.size())},
                               "The function's number in the organizers' code"),
                  sdk::choice("data", "", nullptr,
                              "The organizers' folder input_data. Without it, the seed draws an unofficial instance")},
  });
}

}  // namespace flockfit::problems::cec
