#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace flockfit::cli {

/// A child process with pipes to its standard input and output. Its standard error is ours.
class Process {
 public:
  /// It joins the process group `group`, or leads a new one if that is 0. `setting` is NAME=VALUE for its environment.
  /// Throws InputError if it cannot be started.
  Process(std::vector<std::string> command, pid_t group, std::string setting = "");
  /// Kills it, if it still runs.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }

  /// Writes what it can from the front of `unsent`, and appends to `received` what has come. Waits up to `milliseconds`
  /// for either. Returns whether anything came.
  bool exchange(std::string& unsent, std::string& received, int milliseconds);

  /// The child then reads end-of-file.
  void close_input();

  /// As waitpid gives it. Absent while it runs.
  [[nodiscard]] std::optional<int> status();

 private:
  struct Pipe {
    Pipe();
    ~Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    void close(std::size_t end);

    /// For reading, and for writing. A closed one is -1.
    std::array<int, 2> ends{};
  };

  /// Its reading end stays open here too, so that writing to a child that has died raises no SIGPIPE.
  Pipe input_;
  Pipe output_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// A process group that ends with this object, or with this process however that ends. Whatever a member starts is a
/// member too. Ctrl-C on the terminal does not reach it.
class ProcessGroup {
 public:
  ProcessGroup();
  ~ProcessGroup();

  [[nodiscard]] pid_t id() const { return guard_.id(); }

  /// Sends SIGTERM to the members.
  void ask_to_end() const;

 private:
  Process guard_;
};

}  // namespace flockfit::cli
