#include "base/container_limits.hpp"

#include <cmath>
#include <map>

#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace flockfit;

namespace {

/// `files` are named from /sys/fs/cgroup.
ContainerLimits limits_of(const std::string& groups, const std::map<std::string, std::string>& files) {
  const testing::Scratch root;
  const auto write = [&](const std::filesystem::path& name, const std::string& content) {
    std::filesystem::create_directories(root.folder() / name.parent_path());
    static_cast<void>(root.file(name.native(), content + "\n"));
  };
  write("proc/self/cgroup", groups);
  for (const auto& [name, content] : files) write("sys/fs/cgroup/" + name, content);
  return read_container_limits(root.folder());
}

}  // namespace

TEST_CASE("under cgroup v2, the lowest limit among a group and its ancestors holds") {
  const ContainerLimits limits = limits_of("0::/pod/job:1", {{"pod/cpu.max", "150000 100000"},
                                                             {"pod/memory.max", "4000"},
                                                             {"pod/job:1/cpu.max", "max 100000"},
                                                             {"pod/job:1/memory.max", "max"},
                                                             {"pod/job:1/memory.high", "3000"},
                                                             {"other/memory.max", "1"}});
  CHECK(limits.processors == 1.5);
  CHECK(limits.memory_bytes == 3000);
  CHECK(limits_of("0::/", {{"memory.max", "500"}}).memory_bytes == 500);
}

TEST_CASE("under cgroup v1, a group is found by its path or at the mount point") {
  const std::string place = GENERATE("", "docker/abc/");
  const ContainerLimits limits = limits_of("5:cpuset:/\n4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/",
                                           {{"cpu/" + place + "cpu.cfs_quota_us", "25000"},
                                            {"cpu/" + place + "cpu.cfs_period_us", "50000"},
                                            {"memory/" + place + "memory.limit_in_bytes", "1073741824"}});
  CHECK(limits.processors == 0.5);
  CHECK(limits.memory_bytes == 1 << 30);
}

TEST_CASE("no limit is an infinite one") {
  CHECK(std::isinf(
      limits_of("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}}).processors));
  CHECK(std::isinf(limits_of("0::/", {{"cpu.max", "max 100000"}}).processors));
  CHECK(std::isinf(read_container_limits(testing::Scratch().folder()).memory_bytes));
}
