#pragma once

#include <algorithm>
#include <cstddef>
#include <flockfit/problem.hpp>
#include <span>
#include <vector>

#include "arithmetic.hpp"
#include "dimensions.hpp"

namespace flockfit::problems {

/// The objectives of DTLZ1 and DTLZ2: f_m = size * prod_{i<=M-m} keep(x_i), times turn(x_{M-m+1}) if m > 1.
template <class Keep, class Turn>
void nested_products(double size, Coordinates position, Keep keep, Turn turn, std::span<double> f) {
  for (std::size_t i = 0; i < position.size(); ++i) {
    f[position.size() - i] = size * turn(position[i]);
    size *= keep(position[i]);
  }
  f[0] = size;
}

/// With M objectives, the first M - 1 coordinates are a position along the front, and the rest set the distance to it.
using DtlzValues = void (*)(Coordinates position, Coordinates distance, std::span<double> f);

/// A front has at most this many points, unless it has so many objectives that even its corners are more.
inline constexpr std::size_t most_front_points = 2000;

/// Das and Dennis's evenly spaced points on the unit simplex, one after another.
inline std::vector<double> simplex_lattice(std::size_t objectives) {
  std::size_t divisions = 1;
  for (std::size_t count = objectives;
       (count = count * (divisions + objectives) / (divisions + 1)) <= most_front_points;) {
    ++divisions;
  }
  std::vector<double> points;
  std::vector<double> point(objectives);
  const auto deal = [&](const auto& next, std::size_t k, std::size_t left) -> void {
    const bool is_last = k + 1 == objectives;
    for (std::size_t taken = is_last ? left : 0; taken <= left; ++taken) {
      point[k] = static_cast<double>(taken) / static_cast<double>(divisions);
      if (is_last) {
        points.insert(points.end(), point.begin(), point.end());
      } else {
        next(next, k + 1, left - taken);
      }
    }
  };
  deal(deal, 0, divisions);
  return points;
}

using DtlzFront = std::vector<double> (*)(std::size_t objectives);

template <DtlzValues values, DtlzFront true_front, std::size_t usual_distances>
class Dtlz {
 public:
  explicit Dtlz(const sdk::ProblemTask& task)
      : objectives_(task.options.count("objectives")),
        dimensions_(dimensions_of(task, objectives_, objectives_ - 1 + usual_distances)),
        front_(true_front(objectives_)) {}

  [[nodiscard]] sdk::Box box() const { return {dimensions_, 0, 1}; }
  [[nodiscard]] std::size_t objectives() const { return objectives_; }
  [[nodiscard]] std::vector<double> front() const { return front_; }

  /// A tenth beyond the front's worst value of each objective.
  [[nodiscard]] std::vector<double> reference_point() const {
    std::vector<double> corner(objectives_);
    for (std::size_t at = 0; at < front_.size(); ++at) {
      corner[at % objectives_] = std::max(corner[at % objectives_], 1.1 * front_[at]);
    }
    return corner;
  }

  void evaluate(Coordinates x, std::span<double> f) const {
    values(x.first(objectives_ - 1), x.subspan(objectives_ - 1), f);
  }

 private:
  std::size_t objectives_;
  std::size_t dimensions_;
  std::vector<double> front_;
};

template <DtlzValues values, DtlzFront true_front, std::size_t usual_distances>
sdk::Plugin dtlz(const char* name, const char* summary) {
  return sdk::problem<Dtlz<values, true_front, usual_distances>>({
      .name = name,
      .summary = summary,
      .citation = "Deb, Thiele, Laumanns and Zitzler (2005), Scalable Test Problems for Evolutionary Multiobjective "
                  "Optimization",
      .options = {sdk::integer("objectives", 3, {2, 15}, "The number of objectives, M")},
  });
}

}  // namespace flockfit::problems
