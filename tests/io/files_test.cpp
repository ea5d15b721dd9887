#include "io/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace flockfit;
namespace fs = std::filesystem;

namespace {

int flock_error = 0;

}  // namespace

// Takes the place of the C library's function in this program, to play a file system without locks.
extern "C" int flock(int descriptor, int operation) noexcept {  // NOLINT(readability-inconsistent-declaration-*)
  if (flock_error == 0) return static_cast<int>(syscall(SYS_flock, descriptor, operation));
  errno = flock_error;
  return -1;
}

TEST_CASE("a lock excludes others, and a file system without locks excludes nobody") {
  const testing::Scratch scratch;
  File first(scratch.file("lock", ""), O_WRONLY);
  File second(scratch.folder() / "lock", O_WRONLY);
  CHECK(first.try_lock());
  CHECK(!second.try_lock());
  for (const int error : {ENOLCK, ENOSYS, EOPNOTSUPP}) {
    flock_error = error;
    CHECK(second.try_lock());
  }
  flock_error = 0;
}

TEST_CASE("a replaced file keeps its mode and the links to it") {
  const testing::Scratch scratch;
  const fs::path real = scratch.file("real", "old");
  const fs::perms mode = fs::perms::owner_read | fs::perms::group_read;
  fs::permissions(real, mode);
  fs::create_symlink("real", scratch.folder() / "near");
  fs::create_symlink("near", scratch.folder() / "far");
  write_file(scratch.folder() / "far", "new");
  CHECK(read_file(real) == "new");
  CHECK(fs::status(real).permissions() == mode);
  CHECK(fs::read_symlink(scratch.folder() / "far") == "near");

  fs::remove(real);
  write_file(scratch.folder() / "far", "again");
  CHECK(read_file(real) == "again");
}

TEST_CASE("a pipe is written to, and not replaced") {
  const testing::Scratch scratch;
  const fs::path pipe = scratch.folder() / "pipe";
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  write_file(pipe, "text");
  std::array<char, 8> received{};
  CHECK(read(reader, received.data(), received.size()) == 4);
  CHECK(fs::is_fifo(pipe));
  close(reader);
}
