#include "cli/program/program_objective.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "search/integers.hpp"

namespace flockfit::cli {
namespace {

constexpr const char* blanks = " \t\r\n";
constexpr const char* one_line_each = "It must print one line for each point, and anything else to standard error.";
constexpr const char* flush_each_line = "It must answer each line as it comes, and flush its output.";

bool is_blank(std::string_view text) {
  return text.find_first_not_of(blanks) == std::string_view::npos;
}

/// The start of a program's output, with control characters escaped.
std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 100;
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string ending_of(int status) {
  if (WIFSIGNALED(status)) return fmt::format("was ended by a signal ({})", strsignal(WTERMSIG(status)));
  return fmt::format("ended with status {} and no answer", WEXITSTATUS(status));
}

}  // namespace

ProgramObjective::ProgramObjective(std::vector<std::string> command, const pipeline::ProblemOptions& options)
    : command_(std::move(command)),
      objectives_(std::max<std::size_t>(options.objectives, 1)),
      constraints_(options.constraints),
      timeout_(options.timeout) {
  for (const pipeline::Variable& variable : options.variables) {
    names_.push_back(variable.name);
    box_.add(variable.low.value(), variable.high.value(), variable.integer ? FLOCKFIT_INTEGER : FLOCKFIT_REAL);
  }
  box_ = search::with_whole_bounds(box_);
}

ProgramObjective::~ProgramObjective() {
  constexpr double seconds_to_end = 2;
  std::erase_if(workers_, [](const auto& worker) { return !worker->process; });
  for (const auto& worker : workers_) worker->process->close_input();
  if (std::ranges::any_of(workers_, &Worker::is_busy)) group_->ask_to_end();
  const Stopwatch watch;
  for (const auto& worker : workers_) {
    for (std::string none, ignored; !worker->process->status() && watch.seconds() < seconds_to_end; ignored.clear()) {
      worker->process->exchange(none, ignored, 10);
    }
  }
}

void ProgramObjective::score(std::span<const double> points, std::span<double> values,
                             std::span<double> /*gradients*/) const {
  for (std::size_t i = 0; i * width() < values.size(); ++i) {
    const std::string point = line_for(points.subspan(i * box_.dimensions(), box_.dimensions()));
    std::ranges::copy(look_up_or_ask(point), values.subspan(i * width()).begin());
  }
}

std::string ProgramObjective::line_for(std::span<const double> point) const {
  std::string line;
  for (std::size_t j = 0; j < point.size(); ++j) {
    line += box_.kinds[j] == FLOCKFIT_INTEGER ? fmt::format("{:.0f} ", point[j]) : fmt::format("{} ", point[j]);
  }
  line.back() = '\n';
  return line;
}

std::vector<double> ProgramObjective::look_up_or_ask(const std::string& point) const {
  constexpr std::size_t most_bytes = 64 << 20;
  constexpr std::size_t bytes_of_an_entry = 200;
  std::packaged_task task([&] { return ask(point); });
  std::unique_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  if (remembered_bytes_ > most_bytes) {
    answers_.clear();
    remembered_bytes_ = 0;
  }
  const auto [entry, is_new] = answers_.try_emplace(point, task.get_future());
  const std::shared_future answer = entry->second;
  if (is_new) remembered_bytes_ += point.size() + width() * sizeof(double) + bytes_of_an_entry;
  lock.unlock();
  if (is_new) task();
  try {
    return answer.get();
  } catch (const Failure&) {
    lock.lock();
    if (!failure_) failure_ = std::current_exception();
    throw;
  }
}

// A worker that throws stays busy, so it is never asked again.
std::vector<double> ProgramObjective::ask(const std::string& point) const {
  Worker& worker = take_worker();
  std::optional<std::string> answer;
  while (!answer) {
    if (!worker.process)
      worker.process.emplace(command_, group_->id(), fmt::format("FLOCKFIT_WORKER={}", worker.number));
    answer = await_answer(worker, point);
    worker.has_answered = answer.has_value();
    if (!answer) worker.process.reset();
  }
  std::vector<double> values = values_in(*answer, point);
  const std::scoped_lock lock(mutex_);
  worker.is_busy = false;
  return values;
}

ProgramObjective::Worker& ProgramObjective::take_worker() const {
  const std::scoped_lock lock(mutex_);
  if (!group_) group_.emplace();
  auto worker = std::ranges::find(workers_, false, &Worker::is_busy);
  if (worker == workers_.end()) {
    worker = workers_.insert(worker, std::make_unique<Worker>());
    (*worker)->number = workers_.size();
  }
  (*worker)->is_busy = true;
  return **worker;
}

std::optional<std::string> ProgramObjective::await_answer(Worker& worker, const std::string& point) const {
  constexpr std::size_t longest_answer = 1 << 20;
  Process& process = *worker.process;
  std::string unsent;
  std::string received;
  // A line that is left over would pass for this point's answer, and shift every later one.
  if (worker.has_answered && process.exchange(unsent, received, 0) && !is_blank(received)) {
    fail(fmt::format("printed {} before it was asked", excerpt(received)), point, one_line_each);
  }
  unsent = point;
  const Stopwatch watch;
  for (std::optional<int> status;;) {
    const bool has_more = process.exchange(unsent, received, status ? 0 : 50);
    received.erase(0, received.find_first_not_of(blanks));
    if (const std::size_t end = received.find('\n'); end != std::string::npos) {
      if (!is_blank(received.substr(end))) fail("printed " + excerpt(received), point, one_line_each);
      long_wait_ = std::max(long_wait_.load(), 10 * watch.seconds());
      return received;
    }
    if (received.size() > longest_answer) fail("printed the endless line " + excerpt(received), point, one_line_each);
    if (stop_requested()) throw search::Cancelled();
    // Output may still be in the pipe when the program exits, so the exit counts only once the pipe is empty.
    if (status && !has_more) {
      if (*status == 0 && !received.empty()) return received;
      if (*status == 0 && worker.has_answered) return std::nullopt;
      fail(ending_of(*status), point,
           worker.has_answered ? "For a point that it cannot score, it should print nan. If it means to end after each "
                                 "answer, it must do so with status 0."
                               : "For a point that it cannot score, it should print nan.");
    }
    if (!has_more) status = process.status();
    check_waiting_time(watch.seconds(), point);
  }
}

void ProgramObjective::check_waiting_time(double seconds, const std::string& point) const {
  if (timeout_ > 0 && seconds > timeout_) {
    fail(fmt::format("gave no answer in {} s", timeout_), point,
         fmt::format("{} If it is only slow, raise problem.timeout.", flush_each_line));
  }
  double wait = long_wait_;
  if (timeout_ > 0 || seconds < wait || !long_wait_.compare_exchange_strong(wait, 10 * wait)) return;
  print_warnings(
      {fmt::format("{} {} Set problem.timeout to limit the wait.",
                   incident(fmt::format("has given no answer for {:.0f} s", wait), point), flush_each_line)});
}

std::vector<double> ProgramObjective::values_in(const std::string& answer, const std::string& point) const {
  std::vector<double> values;
  std::istringstream words(answer);
  bool are_numbers = true;
  for (std::string word; words >> word;) {
    char* end = nullptr;
    values.push_back(std::strtod(word.c_str(), &end));
    are_numbers = are_numbers && end == word.c_str() + word.size();
  }
  // One nan is enough to say that the point failed.
  if (are_numbers && values.size() == 1 && !std::isfinite(values.front())) values.resize(width(), std::nan(""));
  if (are_numbers && values.size() == width()) return values;
  fail("printed " + excerpt(answer), point,
       fmt::format("The answer must be {} between spaces: {} (problem.objectives), then {} (problem.constraints). "
                   "Anything else belongs on standard error.",
                   counted(width(), "number"), counted(objectives_, "objective"), counted(constraints_, "constraint")));
}

std::string ProgramObjective::incident(const std::string& what, const std::string& point) const {
  std::vector<std::string> settings = split(point.substr(0, point.size() - 1), ' ');
  for (std::size_t j = 0; j < settings.size(); ++j) settings[j].insert(0, names_[j] + " = ");
  return fmt::format("the program `{}` {} at {}.", join(command_, " "), what, first_few(settings, 30));
}

void ProgramObjective::fail(const std::string& what, const std::string& point, std::string_view advice) const {
  throw Failure("{} {} A search keeps its scores so far, and carries on with --resume.", incident(what, point), advice);
}

}  // namespace flockfit::cli
