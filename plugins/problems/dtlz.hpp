#pragma once

#include <cstddef>
#include <flockfit/problem.hpp>
#include <span>

#include "arithmetic.hpp"
#include "dimensions.hpp"

namespace flockfit::problems {

/// Sets the objectives to the nested products of DTLZ1 and DTLZ2. The last one is `size` times turn(x_1). Each
/// earlier one takes keep(x_i) in place of that turn, and the next coordinate's turn. The first has no turn.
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

template <DtlzValues values, std::size_t usual_distances>
class Dtlz {
 public:
  explicit Dtlz(const sdk::ProblemTask& task)
      : objectives_(task.options.count("objectives")),
        dimensions_(dimensions_of(task, objectives_, objectives_ - 1 + usual_distances)) {}

  [[nodiscard]] sdk::Box box() const { return {dimensions_, 0, 1}; }
  [[nodiscard]] std::size_t objectives() const { return objectives_; }

  void evaluate(Coordinates x, std::span<double> f) const {
    values(x.first(objectives_ - 1), x.subspan(objectives_ - 1), f);
  }

 private:
  std::size_t objectives_;
  std::size_t dimensions_;
};

template <DtlzValues values, std::size_t usual_distances>
sdk::Plugin dtlz(const char* name, const char* summary) {
  return sdk::problem<Dtlz<values, usual_distances>>({
      .name = name,
      .summary = summary,
      .citation = "Deb, Thiele, Laumanns and Zitzler (2005), Scalable Test Problems for Evolutionary Multiobjective "
                  "Optimization",
      .options = {sdk::integer("objectives", 3, {2, 15}, "The number of objectives, M")},
  });
}

}  // namespace flockfit::problems
