#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "io/table/limits.hpp"
#include "io/table/modules/mat_check.hpp"

namespace flockfit::data {
namespace {

/// One end of a connection between two processes, with a buffer each way. Throws InputError if the other end is gone.
class Channel {
 public:
  Channel(int socket, std::string_view refusal) : socket_(socket), refusal_(refusal) {}
  ~Channel() { close(socket_); }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  template <class Value>
  void put(const Value& value) {
    if (filled_ + sizeof value > outgoing_.size()) flush();
    std::memcpy(outgoing_.data() + filled_, &value, sizeof value);
    filled_ += sizeof value;
  }

  void put_text(std::string_view text) {
    put(text.size());
    for (const char letter : text) put(letter);
  }

  void flush() {
    for (std::size_t sent = 0; sent < filled_;)
      sent += transfer([&] { return send(socket_, outgoing_.data() + sent, filled_ - sent, MSG_NOSIGNAL); });
    filled_ = 0;
  }

  template <class Value>
  Value take() {
    Value value{};
    std::memcpy(&value, take_bytes(sizeof value).data(), sizeof value);
    return value;
  }

  /// The text lasts until the next thing is taken.
  std::string_view take_text() { return take_bytes(take<std::size_t>()); }

 private:
  static constexpr std::size_t buffer_bytes = 1 << 16;

  template <class Call>
  std::size_t transfer(const Call& call) const {
    ssize_t count = call();
    while (count < 0 && errno == EINTR) count = call();
    if (count <= 0) throw InputError("{}", refusal_);
    return count;
  }

  void receive(std::size_t size) {
    incoming_.erase(0, std::exchange(taken_, 0));
    while (incoming_.size() < size) {
      std::array<char, buffer_bytes> buffer;
      incoming_.append(buffer.data(), transfer([&] { return recv(socket_, buffer.data(), buffer.size(), 0); }));
    }
  }

  std::string_view take_bytes(std::size_t size) {
    if (incoming_.size() - taken_ < size) receive(size);
    return {incoming_.data() + std::exchange(taken_, taken_ + size), size};
  }

  int socket_;
  std::string refusal_;
  std::array<char, buffer_bytes> outgoing_{};
  std::size_t filled_ = 0;
  std::string incoming_;
  std::size_t taken_ = 0;
};

/// What the child sends next. A cell follows the one before it in its row, and `end` closes each answer.
enum class Message : std::uint8_t { part, number, text, row, error, end };

/// Limits the child's time and memory, and discards its output, since a crash report would hide the error message.
void confine_child(std::size_t file_bytes) {
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, output);
  std::size_t pages_in_use = 0;
  std::ifstream("/proc/self/statm") >> pages_in_use;
  const auto limit = [](auto resource, rlim_t most) {
    const rlimit both{most, most};
    setrlimit(resource, &both);
  };
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_CPU, 10 + file_bytes / 50'000);
  limit(RLIMIT_AS, pages_in_use * getpagesize() + limits::unpacked_bytes + 1000 * file_bytes);
}

void send_parts(const Container& container, Channel& parent) {
  for (const ContainerPart& part : container.parts()) {
    parent.put(Message::part);
    parent.put_text(part.name);
    parent.put(part.rows);
    parent.put(part.columns);
    parent.put(part.single_precision);
    parent.put_text(part.why_unreadable);
  }
}

/// A variable gives every one of its cells, so no addresses are needed.
void send_cells(Container& container, std::size_t part, Channel& parent) {
  container.read(part, [&](std::size_t row, std::size_t column, const Cell& cell) {
    if (row > 0 && column == 0) parent.put(Message::row);
    if (cell.kind == CellKind::text) {
      parent.put(Message::text);
      parent.put_text(cell.text);
    } else {
      parent.put(Message::number);
      parent.put(cell.value);
    }
    return true;
  });
}

/// Answers until the parent hangs up or something fails.
void serve(const std::function<std::unique_ptr<Container>()>& open, Channel& parent) {
  try {
    const auto container = open();
    send_parts(*container, parent);
    while (true) {
      parent.put(Message::end);
      parent.flush();
      const auto part = parent.take<std::size_t>();
      if (parent.take<bool>()) container->transpose(part);
      send_cells(*container, part, parent);
    }
  } catch (const InputError& error) {
    parent.put(Message::error);
    parent.put_text(error.what());
    parent.flush();
  }
}

class IsolatedContainer : public Container {
 public:
  IsolatedContainer(pid_t process, int socket, std::string_view refusal) : process_(process), child_(socket, refusal) {}

  ~IsolatedContainer() override {
    kill(process_, SIGKILL);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  void receive_parts() {
    while (next_message() == Message::part) {
      parts_.push_back({.name = std::string(child_.take_text()),
                        .rows = child_.take<std::size_t>(),
                        .columns = child_.take<std::size_t>(),
                        .single_precision = child_.take<bool>(),
                        .why_unreadable = std::string(child_.take_text())});
    }
  }

  [[nodiscard]] const std::vector<ContainerPart>& parts() const override { return parts_; }

  SheetFormatting read(std::size_t part, const CellSink& sink) override {
    child_.put(part);
    child_.put(transposed_.contains(part));
    child_.flush();
    std::size_t row = 0;
    std::size_t column = 0;
    bool wanted = true;
    for (Message message{}; (message = next_message()) != Message::end;) {
      if (message == Message::row) {
        ++row;
        column = 0;
        continue;
      }
      const Cell cell =
          message == Message::text ? Cell{.text = child_.take_text()} : number_cell(child_.take<double>());
      wanted = wanted && sink(row, column++, cell);
    }
    return {};
  }

  void transpose(std::size_t part) override { transposed_.insert(part); }

 private:
  Message next_message() {
    const auto message = child_.take<Message>();
    if (message == Message::error) throw InputError("{}", child_.take_text());
    return message;
  }

  pid_t process_;
  Channel child_;
  std::vector<ContainerPart> parts_;
  std::set<std::size_t> transposed_;
};

}  // namespace

std::unique_ptr<Container> open_isolated(const std::function<std::unique_ptr<Container>()>& open,
                                         std::size_t file_bytes, std::string_view refusal) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Failure("cannot connect to a process that reads the file: {}", std::strerror(errno));
  const pid_t process = fork();
  if (process < 0) {
    const int error = errno;
    for (const int end : ends) close(end);
    throw Failure("cannot start a process that reads the file: {}", std::strerror(error));
  }
  close(ends[process == 0 ? 0 : 1]);
  if (process == 0) {
    // The child must never return into the program, or run its destructors.
    try {
      confine_child(file_bytes);
      Channel parent(ends[1], refusal);
      serve(open, parent);
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  auto container = std::make_unique<IsolatedContainer>(process, ends[0], refusal);
  container->receive_parts();
  return container;
}

}  // namespace flockfit::data
