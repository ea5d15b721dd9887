#include "search/scorer.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "base/denormals.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "search/cluster.hpp"

namespace flockfit::search {
namespace {

/// Less work than this is not worth handing to another thread.
constexpr double seconds_per_block = 25e-6;

}  // namespace

Scorer::Scorer(const Objective& objective, std::string_view name, Services services, double seconds_worth_recording)
    : objective_(objective),
      name_hash_(Hash().add(name).value()),
      services_(services),
      dimensions_(objective.box().dimensions()),
      width_(objective.width()),
      dispatch_(objective.dispatch()),
      seconds_worth_recording_(seconds_worth_recording) {
  // Searches that run in parallel cannot use the cluster: each rank would reach their exchanges in another order.
  if (inside_parallel_loop()) services_.cluster = nullptr;
}

const Scorer::Scores& Scorer::score(std::span<const double> points, std::size_t count, bool with_gradients,
                                    const Deadline& deadline) {
  points_ = points;
  gradient_size_ = with_gradients ? dimensions_ : 0;
  states_.assign(count, scored);
  scores_.values.resize(count * width_);
  scores_.gradients.resize(count * gradient_size_);

  if (services_.store != nullptr && !services_.store->empty()) check_older_scores();
  if (services_.cluster == nullptr) {
    score_here(0, 1, deadline);
  } else {
    score_here(services_.cluster->rank(), services_.cluster->size(), deadline);
    exchange();
  }

  scores_.count = std::ranges::find_if(states_, [](double state) { return state != scored; }) - states_.begin();
  scores_.stopped_by.reset();
  if (scores_.count < count)
    scores_.stopped_by = std::ranges::max(states_) == cancelled ? Stop::interrupted : Stop::seconds;
  has_any_score_ = has_any_score_ || scores_.count > 0;
  mark_failures();
  return scores_;
}

void Scorer::score_here(std::size_t first, std::size_t step, const Deadline& deadline) {
  if (first >= states_.size()) return;
  const std::size_t count = (states_.size() - first + step - 1) / step;
  const bool one_by_one = step > 1 || dispatch_ == Dispatch::one_by_one ||
                          (dispatch_ == Dispatch::by_cost && seconds_per_point_ >= seconds_worth_recording_);
  std::size_t block = std::max<std::size_t>(1, static_cast<std::size_t>(seconds_per_block / seconds_per_point_));
  if (dispatch_ == Dispatch::whole_batches) block = count;
  if (one_by_one) block = 1;
  // Reading the clock costs as much as a cheap point, so small batches go untimed until they add up to a block.
  untimed_points_ += count;
  if (untimed_points_ < block) {
    [[maybe_unused]] const FlushedDenormals flushed;
    return score_block(0, count, deadline);
  }
  untimed_points_ = 0;
  const Stopwatch watch;
  std::atomic<bool> looked_up = false;
  parallel_blocks(count, block, [&](std::size_t offset, std::size_t size) {
    const std::size_t index = first + offset * step;
    if (one_by_one && look_up(index)) {
      looked_up = true;
      return;
    }
    score_block(index, size, deadline);
    if (one_by_one && states_[index] == scored) record(index);
  });
  // The estimate falls slowly, since a batch that the objective had cached says little about the next.
  const double measured = watch.seconds() / static_cast<double>(count);
  if (!looked_up) seconds_per_point_ = std::max({1e-9, measured, has_any_score_ ? 0.9 * seconds_per_point_ : 0});
}

void Scorer::score_block(std::size_t first, std::size_t size, const Deadline& deadline) {
  const bool is_first_of_search = first == 0 && !has_any_score_;
  if (!is_first_of_search && (stop_requested() || deadline.passed())) {
    std::fill_n(states_.begin() + first, size, stop_requested() ? cancelled : too_late);
    return;
  }
  try {
    objective_.score(points_.subspan(first * dimensions_, size * dimensions_), values_at(first, size),
                     gradients_at(first, size));
  } catch (const Cancelled&) {
    std::fill_n(states_.begin() + first, size, cancelled);
  }
}

void Scorer::exchange() {
  Cluster& cluster = *services_.cluster;
  // The batch's hash goes first, to detect ranks that are not scoring the same points.
  const auto batch = static_cast<double>(Hash().add(name_hash_).add(points_).add(states_.size()).value() >> 11);
  std::vector<double> mine{batch};
  for (std::size_t index = cluster.rank(); index < states_.size(); index += cluster.size()) {
    mine.push_back(states_[index]);
    pack(index, mine);
  }
  const auto gathered = cluster.all_gather({reinterpret_cast<const char*>(mine.data()), mine.size() * sizeof(double)});
  for (std::size_t rank = 0; rank < gathered.size(); ++rank) {
    std::vector<double> theirs(gathered[rank].size() / sizeof(double));
    std::copy_n(gathered[rank].data(), theirs.size() * sizeof(double), reinterpret_cast<char*>(theirs.data()));
    if (theirs.empty() || theirs.front() != batch) {
      throw Failure("ranks {} and {} disagree. All need the same files, plugins and kind of processor.", rank,
                    cluster.rank());
    }
    const double* numbers = theirs.data() + 1;
    for (std::size_t index = rank; index < states_.size(); index += gathered.size()) {
      states_[index] = *numbers;
      numbers = unpack(index, numbers + 1);
    }
  }
}

// A release may change the rows or the model behind a search's name. So the first few scores that another release
// stored are computed again, and only if they still agree are the others taken on trust.
void Scorer::check_older_scores() {
  for (std::size_t index = 0; index < states_.size() && checks_left_ > 0 && older_scores_hold_; ++index) {
    const ScoreStore::Entry entry = services_.store->find(key_of(index));
    if (!entry.needs_check || !std::isfinite(entry.numbers.front())) continue;
    objective_.score(points_.subspan(index * dimensions_, dimensions_), values_at(index), gradients_at(index));
    std::vector<double> fresh;
    pack(index, fresh);
    const double scale = std::abs(std::ranges::max(entry.numbers, {}, [](double number) { return std::abs(number); }));
    older_scores_hold_ = std::ranges::equal(fresh, entry.numbers, [&](double now, double then) {
      return std::abs(now - then) <= 1e-6 * (gradient_size_ > 0 ? scale : std::abs(then));
    });
    --checks_left_;
  }
}

bool Scorer::look_up(std::size_t index) {
  if (services_.store == nullptr || services_.store->empty()) return false;
  const ScoreStore::Entry entry = services_.store->find(key_of(index));
  if (entry.numbers.size() != width_ + gradient_size_) return false;
  if (entry.needs_check && (!older_scores_hold_ || checks_left_ == older_scores_to_check)) return false;
  unpack(index, entry.numbers.data());
  ++services_.store->reused;
  return true;
}

void Scorer::record(std::size_t index) {
  if (services_.store == nullptr) return;
  std::vector<double> numbers;
  pack(index, numbers);
  services_.store->record(key_of(index), numbers);
  if (dispatch_ == Dispatch::one_by_one) services_.store->flush();
}

void Scorer::mark_failures() {
  const auto finite = [](double value) { return std::isfinite(value); };
  if (std::ranges::all_of(scores_.values, finite) && std::ranges::all_of(scores_.gradients, finite)) return;
  for (std::size_t index = 0; index < scores_.count; ++index) {
    if (std::ranges::all_of(values_at(index), finite) && std::ranges::all_of(gradients_at(index), finite)) continue;
    std::ranges::fill(values_at(index), std::numeric_limits<double>::infinity());
    std::ranges::fill(gradients_at(index), 0);
  }
}

std::uint64_t Scorer::key_of(std::size_t index) const {
  return Hash().add(name_hash_).add(points_.subspan(index * dimensions_, dimensions_)).add(gradient_size_).value();
}

std::span<double> Scorer::values_at(std::size_t first, std::size_t size) {
  return std::span(scores_.values).subspan(first * width_, size * width_);
}

std::span<double> Scorer::gradients_at(std::size_t first, std::size_t size) {
  return std::span(scores_.gradients).subspan(first * gradient_size_, size * gradient_size_);
}

void Scorer::pack(std::size_t index, std::vector<double>& numbers) {
  for (const auto part : {values_at(index), gradients_at(index)})
    numbers.insert(numbers.end(), part.begin(), part.end());
}

const double* Scorer::unpack(std::size_t index, const double* numbers) {
  for (const auto part : {values_at(index), gradients_at(index)}) {
    std::copy_n(numbers, part.size(), part.begin());
    numbers += part.size();
  }
  return numbers;
}

}  // namespace flockfit::search
