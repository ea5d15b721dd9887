// The program's signal handlers. No other layer installs any.
#pragma once

#include <stop_token>

namespace flockfit::cli {

/// From now on, a crash inside a plugin prints which plugin it was.
void name_crashing_plugins();

/// From now on, Ctrl-C and SIGTERM end the process, even the first one of a container.
void catch_interrupts();

/// From now on, the first Ctrl-C or SIGTERM only stops `interrupt_token`, so that a search can save its best model. A
/// second Ctrl-C ends the process at once.
void defer_interrupts();

[[nodiscard]] std::stop_token interrupt_token();

/// Ends the process by the signal that was caught, if one was. A shell stops its loop or script only for a command
/// that died by the signal, and not for one that exited with status 130.
void die_if_interrupted();

}  // namespace flockfit::cli
