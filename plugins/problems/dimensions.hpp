#pragma once

#include <flockfit/problem.hpp>
#include <string>

namespace flockfit::problems {

/// The pipeline's dimensions, or the `usual` number that papers use.
inline std::size_t dimensions_of(const sdk::ProblemTask& task, std::size_t fewest, std::size_t usual = 30) {
  constexpr std::size_t most = 100'000;
  const std::size_t dimensions = task.dimensions(usual);
  if (dimensions >= fewest && dimensions <= most) return dimensions;
  throw sdk::BadInput("problem.dimensions is " + std::to_string(dimensions) + ", but must be from " +
                      std::to_string(fewest) + " to " + std::to_string(most));
}

/// Throws if the pipeline asks for other dimensions than those of a problem that has a fixed number.
inline void require_dimensions(const sdk::ProblemTask& task, std::size_t dimensions, const std::string& title) {
  if (task.dimensions(dimensions) == dimensions) return;
  throw sdk::BadInput("problem.dimensions is " + std::to_string(task.dimensions(0)) + ", but " + title + " has " +
                      std::to_string(dimensions) + "; leave the key out");
}

}  // namespace flockfit::problems
