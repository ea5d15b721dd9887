#pragma once

#include <flockfit/spec.hpp>
#include <limits>
#include <mutex>
#include <string>

#include "base/stopwatch.hpp"

namespace flockfit::cli {

/// Shows a study's progress on standard error: a bar on a terminal, and elsewhere plain lines at growing intervals.
class ProgressBar final : public Progress {
 public:
  /// `seconds` is the search's time limit, or 0.
  explicit ProgressBar(double seconds = 0);
  ~ProgressBar() override;

  void expect(std::int64_t evaluations) override;
  void advance(std::size_t evaluations, double best) override;
  void announce(const std::string& activity) override;

 private:
  [[nodiscard]] std::string status(double now) const;
  void show(const std::string& line);

  const bool on_terminal_;
  const double time_limit_;
  const Stopwatch watch_;
  std::mutex mutex_;
  std::int64_t expected_ = 0;
  std::int64_t done_ = 0;
  double best_ = std::numeric_limits<double>::infinity();
  double next_display_;
};

}  // namespace flockfit::cli
