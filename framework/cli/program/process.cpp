#include "cli/program/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/error.hpp"

namespace flockfit::cli {
namespace {

[[noreturn]] void refuse_to_start(const std::string& program, int error) {
  const bool is_here = error == ENOENT && program.find('/') == std::string::npos && std::filesystem::exists(program);
  throw InputError("cannot start the program `{}`: {}.{}", program, std::generic_category().message(error),
                   is_here                               ? " For the file in this folder, write ./" + program
                   : error == EACCES || error == ENOEXEC ? " For a script, name its interpreter before it."
                                                         : "");
}

}  // namespace

Process::Pipe::Pipe() {
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Failure("cannot open a pipe: {}", std::generic_category().message(errno));
  }
}

Process::Pipe::~Pipe() {
  close(0);
  close(1);
}

void Process::Pipe::close(std::size_t end) {
  if (ends[end] >= 0) ::close(std::exchange(ends[end], -1));
}

Process::Process(std::vector<std::string> command, pid_t group, std::string setting) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  std::vector<char*> environment;
  if (!setting.empty()) environment.push_back(setting.data());
  const std::string replaced = setting.substr(0, setting.find('=') + 1);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (replaced.empty() || !std::string_view(*entry).starts_with(replaced)) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_.ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_.ends[1], STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&attributes, group);
  // `main` ignores SIGXFSZ, and the child would inherit that.
  sigset_t ignored;
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  const int error = posix_spawnp(&id_, words.front(), &actions, &attributes, words.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) refuse_to_start(command.front(), error);
  output_.close(1);
  fcntl(input_.ends[1], F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  if (status()) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::exchange(std::string& unsent, std::string& received, int milliseconds) {
  std::array watched{pollfd{output_.ends[0], POLLIN, 0}, pollfd{unsent.empty() ? -1 : input_.ends[1], POLLOUT, 0}};
  // A child that has closed its output is about to exit. poll cannot wait for that, so the wait is kept short.
  if (poll(watched.data(), watched.size(), output_.ends[0] < 0 ? std::min(milliseconds, 1) : milliseconds) <= 0)
    return false;
  if (watched[1].revents != 0)
    unsent.erase(0, std::max<ssize_t>(write(watched[1].fd, unsent.data(), unsent.size()), 0));
  if (watched[0].revents == 0) return false;
  std::array<char, 4096> buffer;
  const ssize_t count = read(watched[0].fd, buffer.data(), buffer.size());
  if (count == 0) output_.close(0);
  if (count > 0) received.append(buffer.data(), count);
  return count > 0;
}

void Process::close_input() {
  input_.close(1);
}

std::optional<int> Process::status() {
  if (int code = 0; !status_ && waitpid(id_, &code, WNOHANG) != 0) status_ = code;
  return status_;
}

// The guard leads the group, and kills it at the end of its input. Nothing is ever written there, so that comes when
// this process ends, even by SIGKILL.
ProcessGroup::ProcessGroup() : guard_({"/bin/sh", "-c", "trap '' HUP TERM; read -r line; kill -s KILL 0"}, 0) {}

ProcessGroup::~ProcessGroup() {
  kill(-id(), SIGKILL);
}

void ProcessGroup::ask_to_end() const {
  kill(-id(), SIGTERM);
}

}  // namespace flockfit::cli
