#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace flockfit::cli {
namespace {

constexpr double seconds_between_bars = 0.1;
constexpr double seconds_before_a_line = 1;
constexpr double most_seconds_between_lines = 60;
constexpr std::size_t bar_width = 20;
constexpr const char* erase_line = "\r\033[K";

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressBar::ProgressBar(double seconds)
    : on_terminal_(isatty(STDERR_FILENO) == 1),
      time_limit_(seconds),
      next_display_(on_terminal_ ? 0 : seconds_before_a_line) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_) std::fputs(erase_line, stderr);
}

void ProgressBar::expect(std::int64_t evaluations) {
  const std::scoped_lock lock(mutex_);
  expected_ += evaluations;
}

void ProgressBar::advance(std::size_t evaluations, double best) {
  const std::scoped_lock lock(mutex_);
  done_ += static_cast<std::int64_t>(evaluations);
  best_ = std::min(best_, best);
  const double now = watch_.seconds();
  if (now < next_display_) return;
  next_display_ = now + (on_terminal_ ? seconds_between_bars : std::min(now, most_seconds_between_lines));
  show(status(now));
}

void ProgressBar::announce(const std::string& activity) {
  const std::scoped_lock lock(mutex_);
  if (on_terminal_ || watch_.seconds() >= seconds_before_a_line) show(activity);
  best_ = std::numeric_limits<double>::infinity();
}

std::string ProgressBar::status(double now) const {
  const std::string best = std::isfinite(best_) ? fmt::format(", best {:.6g}", best_) : "";
  if (expected_ < done_) return fmt::format("{} evaluations{}", done_, best);
  const double share = std::min(1.0, std::max(static_cast<double>(done_) / static_cast<double>(expected_),
                                              time_limit_ > 0 ? now / time_limit_ : 0));
  const std::string bar =
      on_terminal_ ? fmt::format("[{:<{}}] ", std::string(std::lround(share * bar_width), '#'), bar_width) : "";
  return fmt::format("{}{} of {}{}, {} left", bar, done_, expected_, best, duration_text(now / share - now));
}

void ProgressBar::show(const std::string& line) {
  std::fputs((on_terminal_ ? erase_line + line : line + "\n").c_str(), stderr);
}

}  // namespace flockfit::cli
