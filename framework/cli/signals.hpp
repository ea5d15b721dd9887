// The program's signal handlers. No other layer installs any.
#pragma once

namespace flockfit::cli {

/// From now on, a crash inside a plugin prints which plugin it was.
void name_crashing_plugins();

/// From now on, the first Ctrl-C or SIGTERM lets a running search save its best model. A second Ctrl-C ends the
/// process at once.
void catch_interrupts();

/// Ends the process by the signal that was caught, if one was. A shell stops its loop or script only for a command
/// that died by the signal, and not for one that exited with status 130.
void die_if_interrupted();

}  // namespace flockfit::cli
