#include "model/memory.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "numerics/panels.hpp"

namespace flockfit::model {
namespace {

constexpr double bytes_per_gb = 1 << 30;

}  // namespace

double triangle_bytes(std::size_t rows) {
  const auto padded = static_cast<double>(numerics::round_up(rows, numerics::panel_height));
  return padded * (padded + numerics::panel_height) / 2 * sizeof(double);
}

double budget_bytes(const ModelOptions& options) {
  return options.memory_gb * bytes_per_gb;
}

void require_memory(const ModelOptions& options, double bytes, std::string_view task, std::size_t rows) {
  const double installed = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes > budget_bytes(options)) {
    throw InputError("{} on {} rows needs {:.3g} GB of memory, and model.memory_gb is {}; raise it, or use fewer rows",
                     task, rows, bytes / bytes_per_gb, options.memory_gb);
  }
  if (bytes > installed) {
    throw InputError("{} on {} rows needs {:.3g} GB of memory, and this machine has {:.3g} GB; use fewer rows", task,
                     rows, bytes / bytes_per_gb, installed / bytes_per_gb);
  }
}

}  // namespace flockfit::model
