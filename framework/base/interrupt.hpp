#pragma once

namespace flockfit {

/// Says that the work from here on watches `interrupted`, and ends with its best result so far.
void defer_interrupts();

/// Asks the work to end. False if nothing is watching yet. A signal handler may call it.
[[nodiscard]] bool request_interrupt();

[[nodiscard]] bool interrupted();

}  // namespace flockfit
