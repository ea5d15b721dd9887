#pragma once

#include <filesystem>
#include <limits>

namespace flockfit {

/// What this process's control groups allow it. Docker, Kubernetes, Slurm and systemd all set their limits there.
struct ContainerLimits {
  /// Processor time, in processors: a quota may be 1.5.
  double processors = std::numeric_limits<double>::infinity();
  double memory_bytes = std::numeric_limits<double>::infinity();
};

/// The lowest limits of the process's groups and their ancestors, for cgroup v1 and v2. `root` holds proc and sys.
[[nodiscard]] ContainerLimits read_container_limits(const std::filesystem::path& root);

/// The limits of this process. They are read once, so that every step of a fit plans with the same ones.
[[nodiscard]] const ContainerLimits& container_limits();

}  // namespace flockfit
