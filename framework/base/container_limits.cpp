#include "base/container_limits.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace flockfit {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The next number of a limit's file. No limit is spelled "max" in v2 and -1 in v1, or the file is absent.
double read_limit(std::istream& file) {
  double number = 0;
  return file >> number && number > 0 ? number : unlimited;
}

double read_limit(const fs::path& path) {
  std::ifstream file(path);
  return read_limit(file);
}

double processors_of(double quota, double period) {
  return quota < unlimited && period < unlimited ? quota / period : unlimited;
}

double processors_v1(const fs::path& group) {
  return processors_of(read_limit(group / "cpu.cfs_quota_us"), read_limit(group / "cpu.cfs_period_us"));
}

double processors_v2(const fs::path& group) {
  std::ifstream file(group / "cpu.max");
  const double quota = read_limit(file);
  return processors_of(quota, read_limit(file));
}

double memory_v1(const fs::path& group) {
  return read_limit(group / "memory.limit_in_bytes");
}

/// A process above memory.high is not killed, but is throttled so hard that it is a limit too.
double memory_v2(const fs::path& group) {
  return std::min(read_limit(group / "memory.max"), read_limit(group / "memory.high"));
}

/// The lowest limit from the mount point down to `group`. In a container, the mount point may itself be the group.
double lowest_limit(fs::path mount, const fs::path& group, double (*limit_of)(const fs::path&)) {
  double lowest = limit_of(mount);
  for (const fs::path& name : group.relative_path()) lowest = std::min(lowest, limit_of(mount /= name));
  return lowest;
}

}  // namespace

ContainerLimits read_container_limits(const fs::path& root) {
  const fs::path mounts = root / "sys/fs/cgroup";
  ContainerLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:GROUP. The line for v2 lists no controllers.
  for (std::string number, list, group;
       std::getline(groups, number, ':') && std::getline(groups, list, ':') && std::getline(groups, group);) {
    const auto lower = [&](double& limit, const fs::path& mount, double (*limit_of)(const fs::path&)) {
      limit = std::min(limit, lowest_limit(mount, group, limit_of));
    };
    const std::vector<std::string> controllers = split(list, ',');
    if (std::ranges::count(controllers, "cpu") > 0) lower(limits.processors, mounts / "cpu", processors_v1);
    if (std::ranges::count(controllers, "memory") > 0) lower(limits.memory_bytes, mounts / "memory", memory_v1);
    if (list.empty()) {
      lower(limits.processors, mounts, processors_v2);
      lower(limits.memory_bytes, mounts, memory_v2);
    }
  }
  return limits;
}

const ContainerLimits& container_limits() {
  static const ContainerLimits limits = read_container_limits("/");
  return limits;
}

}  // namespace flockfit
