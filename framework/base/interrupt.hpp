#pragma once

namespace flockfit {

/// From now on the first Ctrl-C or SIGTERM only raises a flag, so that a search can end with its best model. A second
/// Ctrl-C ends the process at once.
void defer_interrupts();

[[nodiscard]] bool interrupted();

inline constexpr int interrupted_status = 130;

}  // namespace flockfit
