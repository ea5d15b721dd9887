// Reading a struct that the other side of the ABI made. Its header may be older or newer than this one.
#pragma once

#include <flockfit/abi.h>

#include <cstddef>
#include <cstring>
#include <stdexcept>

namespace flockfit::sdk {

/// The size that a struct had in its first release. It never changes, so a new field is not listed here.
template <class Struct>
struct FirstSize;

#define FLOCKFIT_FIRST_ENDS_WITH(type, field)                                                   \
  template <>                                                                                   \
  struct FirstSize<type> {                                                                      \
    static constexpr std::size_t bytes = offsetof(type, field) + sizeof(decltype(type::field)); \
  }

FLOCKFIT_FIRST_ENDS_WITH(flockfit_writer, append);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_option, choices);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_settings, text);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_random, next);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_box, thresholds);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_rows, stride);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_parameter, maximum);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_descriptor, extension);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_optimizer_task, draw_start);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_batch, ends_generation);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_scores, gradients);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_optimizer, tell);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_marker, size);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_kernel_part, instance);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_kernel_task, find_kernel);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_kernel, fill);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_kernel_formula, write);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_kernel_gradient, contract);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_kernel_distances, fill);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_kernel_feature_map, map);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_kernel_c_source, write);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_encoding_task, targets);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_candidate, weights);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_encoding, encode);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_encoding_starts, draw);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_encoding_gradient, pull_back);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_problem_task, dimensions);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_problem, evaluate);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_problem_gradient, differentiate);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_problem_warning, write);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_problem_constraints, evaluate);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_problem_solution, reference_point);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_suite_member, dimensions_count);
FLOCKFIT_FIRST_ENDS_WITH(flockfit_problem_suite, member);

#undef FLOCKFIT_FIRST_ENDS_WITH

/// Whether the struct exists, and has at least the fields of its first release.
template <class Struct>
[[nodiscard]] bool is_whole(const Struct* given) {
  return given != nullptr && given->size >= FirstSize<Struct>::bytes;
}

/// Throws unless the struct `is_whole`.
template <class Struct>
const Struct& require_whole(const Struct* given) {
  if (!is_whole(given)) throw std::runtime_error("a struct of the plugin ABI is missing, or its size is too small");
  return *given;
}

/// A copy that is safe to read in full: fields that the other side's header lacked are zero. Its `size` counts only the
/// bytes that were copied, so it can be passed on. Throws unless the struct `is_whole`.
template <class Struct>
[[nodiscard]] Struct copy_of(const Struct* given) {
  Struct copy{};
  if (require_whole(given).size < sizeof copy) {
    std::memcpy(&copy, given, given->size);
  } else {
    copy = *given;
    copy.size = sizeof copy;
  }
  return copy;
}

}  // namespace flockfit::sdk
