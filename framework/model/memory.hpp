#pragma once

#include <cstddef>
#include <string_view>

#include "base/keys.hpp"
#include "numerics/panels.hpp"

namespace flockfit::model {

using numerics::triangle_bytes;

/// 4, or three quarters of the container's memory if that is less.
[[nodiscard]] double default_memory_gb();

[[nodiscard]] double budget_bytes(const ModelOptions& options);

/// How many jobs of this size fit in the budget at once; at least 1.
[[nodiscard]] std::size_t jobs_in_memory(const ModelOptions& options, double bytes);

/// Throws InputError, with what is needed, if that is more than the budget or the machine has.
void require_memory(const ModelOptions& options, double bytes, std::string_view task, std::size_t rows);

}  // namespace flockfit::model
