#include "devtools/plugin_check/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/stopwatch.hpp"

namespace flockfit::devtools {
namespace {

constexpr int answer_descriptor = 3;
/// Ends each of the notes that come before the answer.
constexpr char end_of_note = '\0';

pid_t spawn_self(std::vector<std::string>& arguments, int answer_pipe) {
  std::string program = own_binary();
  std::vector<char*> words{program.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, answer_pipe, answer_descriptor);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Failure("cannot start {}: {}", program, std::strerror(error));
  return child;
}

/// Waits a moment for more of the answer.
void read_available(int pipe_end, std::string& answer) {
  constexpr int milliseconds = 2;
  std::array<char, 4096> buffer{};
  pollfd watched{pipe_end, POLLIN, 0};
  while (poll(&watched, 1, milliseconds) > 0) {
    const ssize_t count = read(pipe_end, buffer.data(), buffer.size());
    if (count <= 0) return;
    answer.append(buffer.data(), count);
  }
}

}  // namespace

ChildResult run_child(std::vector<std::string> arguments, double seconds) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Failure("cannot open a pipe: {}", std::strerror(errno));
  const pid_t child = spawn_self(arguments, ends[1]);

  // The loop waits for the child to exit, not for the pipe to close, so the writing end can stay open here too.
  ChildResult result;
  const Stopwatch watch;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    result.timed_out = watch.seconds() > seconds;
    if (result.timed_out) kill(child, SIGKILL);
    read_available(ends[0], result.answer);
  }
  read_available(ends[0], result.answer);
  for (const int end : ends) close(end);

  std::string activity;
  for (std::size_t end = 0; (end = result.answer.find(end_of_note)) != std::string::npos;) {
    activity = ", " + result.answer.substr(0, end);
    result.answer.erase(0, end + 1);
  }
  if (result.timed_out) {
    result.failure = fmt::format("it hangs: no answer in {} s. If it is only slow, raise --seconds", seconds);
  } else if (WIFSIGNALED(status)) {
    result.failure = fmt::format("it crashed: {}{}", strsignal(WTERMSIG(status)), activity);
  } else if (WEXITSTATUS(status) != 0 || result.answer.empty()) {
    result.failure = fmt::format("it ended the process, with status {}{}", WEXITSTATUS(status), activity);
  }
  return result;
}

void bind_to_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
}

void note_activity(const std::string& activity) {
  answer_parent(activity + end_of_note);
}

void answer_parent(std::string_view answer) {
  if (write(answer_descriptor, answer.data(), answer.size()) < 0) throw Failure("there is no parent to answer");
}

}  // namespace flockfit::devtools
