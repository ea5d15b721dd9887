#include "host/instance.hpp"

#include <cmath>

#include "base/error.hpp"

namespace flockfit::host {

flockfit_writer writer_view(std::string& text) {
  return {sizeof(flockfit_writer), &text,
          [](void* context, const char* piece) { static_cast<std::string*>(context)->append(piece); }};
}

flockfit_random random_view(Random& random) {
  return {sizeof(flockfit_random), &random, [](void* state) { return static_cast<Random*>(state)->bits(); }};
}

void raise(const Configured& plugin, flockfit_status status, const std::string& reason) {
  if (status == FLOCKFIT_BAD_INPUT) throw InputError("{}: {}", plugin.title(), reason);
  throw Failure("{} failed: {}", plugin.title(), reason.empty() ? "it gave no reason" : reason);
}

sdk::Box checked_box(const Configured& plugin, const flockfit_box* box) {
  if (!sdk::is_whole(box) || (box->dimensions > 0 && (box->lower == nullptr || box->upper == nullptr))) {
    raise(plugin, FLOCKFIT_FAILED, "its box is missing, or lacks a size or its bounds");
  }
  for (std::size_t j = 0; j < box->dimensions; ++j) {
    if (std::isfinite(box->upper[j] - box->lower[j]) && box->lower[j] <= box->upper[j]) continue;
    raise(plugin, FLOCKFIT_FAILED,
          fmt::format("coordinate {} of its box runs from {} to {}", j + 1, box->lower[j], box->upper[j]));
  }
  return sdk::Box(*box);
}

}  // namespace flockfit::host
