#include "model/memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/container_limits.hpp"
#include "base/error.hpp"

namespace flockfit::model {
namespace {

constexpr double bytes_per_gb = 1 << 30;

}  // namespace

double default_memory_gb() {
  return std::clamp(std::floor(75 * container_limits().memory_bytes / bytes_per_gb) / 100, 0.01, 4.0);
}

double budget_bytes(const ModelOptions& options) {
  return (options.memory_gb > 0 ? options.memory_gb : default_memory_gb()) * bytes_per_gb;
}

std::size_t jobs_in_memory(const ModelOptions& options, double bytes) {
  return static_cast<std::size_t>(std::clamp(budget_bytes(options) / bytes, 1.0, 1e6));
}

void require_memory(const ModelOptions& options, double bytes, std::string_view task, std::size_t rows) {
  const double installed =
      std::min(static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
               container_limits().memory_bytes);
  if (bytes > budget_bytes(options)) {
    throw InputError("{} on {} rows needs {:.3g} GB of memory, and model.memory_gb is {}; raise it, or use fewer rows",
                     task, rows, bytes / bytes_per_gb, budget_bytes(options) / bytes_per_gb);
  }
  if (bytes > installed) {
    throw InputError("{} on {} rows needs {:.3g} GB of memory, and this machine has {:.3g} GB; use fewer rows", task,
                     rows, bytes / bytes_per_gb, installed / bytes_per_gb);
  }
}

}  // namespace flockfit::model
