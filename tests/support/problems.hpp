#pragma once

#include <cstdint>
#include <string>

#include "host/catalog.hpp"
#include "search/problem_objective.hpp"

namespace flockfit {

inline search::ProblemObjective problem_named(const std::string& name, std::size_t dimensions, std::uint64_t seed = 0,
                                              const OptionValues& options = {}) {
  return {{name, host::Catalog().load(name), options}, dimensions, seed};
}

inline search::Point values_at(const search::Objective& objective, const search::Point& x) {
  search::Point values(objective.width());
  objective.score(x, values, {});
  return values;
}

}  // namespace flockfit
