#pragma once

#include <atomic>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "cli/program/process.hpp"
#include "io/pipeline/pipeline.hpp"
#include "search/objective.hpp"

namespace flockfit::cli {

/// A user's program as an objective. It reads a point on a line, and answers with a line of values. A copy of it is
/// started for each thread that scores at once, and is kept for later points.
class ProgramObjective final : public search::Objective {
 public:
  /// Starts nothing yet.
  ProgramObjective(std::vector<std::string> command, const pipeline::ProblemOptions& options);
  /// Gives the copies a moment to end by themselves, and then kills them and all that they started.
  ~ProgramObjective() override;

  [[nodiscard]] const search::Box& box() const override { return box_; }
  [[nodiscard]] std::size_t count() const override { return objectives_; }
  [[nodiscard]] std::size_t constraints() const override { return constraints_; }
  [[nodiscard]] bool takes_whole_numbers() const override { return true; }
  [[nodiscard]] search::Dispatch dispatch() const override { return search::Dispatch::one_by_one; }

  /// Throws Failure, naming the program and the point, if it ends, takes too long or answers with anything else.
  void score(std::span<const double> points, std::span<double> values, std::span<double> gradients) const override;

 private:
  struct Worker {
    std::size_t number = 0;
    std::optional<Process> process;
    bool is_busy = false;
    bool has_answered = false;
  };

  [[nodiscard]] std::string line_for(std::span<const double> point) const;
  [[nodiscard]] std::vector<double> look_up_or_ask(const std::string& point) const;
  [[nodiscard]] std::vector<double> ask(const std::string& point) const;
  [[nodiscard]] Worker& take_worker() const;
  /// Absent if the program ended without an error after earlier answers, as one does that takes a single point.
  [[nodiscard]] std::optional<std::string> await_answer(Worker& worker, const std::string& point) const;
  /// Fails after the timeout. Without a timeout, it warns of a long wait.
  void check_waiting_time(double seconds, const std::string& point) const;
  [[nodiscard]] std::vector<double> values_in(const std::string& answer, const std::string& point) const;
  [[nodiscard]] std::string incident(const std::string& what, const std::string& point) const;
  [[noreturn]] void fail(const std::string& what, const std::string& point, std::string_view advice) const;

  std::vector<std::string> command_;
  std::vector<std::string> names_;
  search::Box box_;
  std::size_t objectives_;
  std::size_t constraints_;
  double timeout_;

  mutable std::mutex mutex_;
  mutable std::optional<ProcessGroup> group_;
  mutable std::vector<std::unique_ptr<Worker>> workers_;
  /// By the point's line. A thread that meets a point which is being scored waits for that answer.
  mutable std::unordered_map<std::string, std::shared_future<std::vector<double>>> answers_;
  mutable std::size_t remembered_bytes_ = 0;
  /// The first failure. Every later call rethrows it, which also ends the other searches of a comparison.
  mutable std::exception_ptr failure_;
  /// A wait of this many seconds is worth a warning.
  mutable std::atomic<double> long_wait_ = 10;
};

}  // namespace flockfit::cli
