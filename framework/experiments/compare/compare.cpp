#include "experiments/compare/compare.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "base/parallel.hpp"
#include "experiments/compare/analysis.hpp"
#include "search/cluster.hpp"

namespace flockfit::experiments {
namespace {

/// The packed attempts, a repeat after another, on every rank. One that was interrupted is empty.
std::vector<std::vector<double>> run_attempts(const Contest& contest, const search::Context& context) {
  const std::vector<Contender>& contenders = contest.comparison.contenders;
  const std::size_t count = contest.repeats * contenders.size();
  search::Cluster* const cluster = context.services.cluster;
  const std::size_t rank = cluster == nullptr ? 0 : cluster->rank();
  const std::size_t ranks = cluster == nullptr ? 1 : cluster->size();
  context.expect((count + ranks - 1) / ranks * contest.evaluations);

  std::vector<std::vector<double>> results(count);
  std::atomic<std::size_t> next = rank;
  parallel_for(contest.at_once, [&](std::size_t) {
    for (std::size_t index; (index = next.fetch_add(ranks)) < count && !stop_requested();) {
      const std::size_t contender = index % contenders.size();
      search::Context own = context.repeat(index / contenders.size());
      own.name = fmt::format("{}/{}", contenders[contender].name, index / contenders.size());
      own.services.cluster = nullptr;
      try {
        Attempt attempt = contest.attempt(contender, own);
        attempt.repeat.seed = own.seed;
        if (!stop_requested()) results[index] = packed(attempt);
      } catch (...) {
        next = count;
        // A search that is cut short may have solved nothing yet, which is no error.
        if (!stop_requested()) throw;
      }
    }
  });
  for (std::size_t first = 0; cluster != nullptr && first < count; first += ranks) {
    auto shares = cluster->share(first + rank < count ? results[first + rank] : std::vector<double>());
    std::move(shares.begin(), shares.begin() + std::min(ranks, count - first), results.begin() + first);
  }
  return results;
}

/// For each repeat that every contender finished, their attempts.
std::vector<std::vector<Attempt>> finished_repeats(const Contest& contest, const search::Context& context) {
  const std::vector<std::vector<double>> results = run_attempts(contest, context);
  const std::size_t contenders = contest.comparison.contenders.size();
  std::vector<std::vector<Attempt>> repeats;
  for (std::size_t first = 0; first < results.size(); first += contenders) {
    const auto of_repeat = std::span(results).subspan(first, contenders);
    if (std::ranges::any_of(of_repeat, [](const auto& numbers) { return numbers.empty(); })) break;
    std::ranges::transform(of_repeat, std::back_inserter(repeats.emplace_back()), unpacked);
  }
  return repeats;
}

void gather_warnings(Comparison& comparison, const std::vector<std::vector<Attempt>>& repeats) {
  std::map<std::string, std::size_t> counts;
  for (const auto& of_repeat : repeats) {
    for (const Attempt& attempt : of_repeat) {
      for (const std::string& warning : attempt.warnings) ++counts[warning];
    }
  }
  for (const auto& [warning, count] : counts) {
    comparison.warnings.push_back(
        fmt::format("{} ({} of {} searches)", warning, count, repeats.size() * comparison.contenders.size()));
  }
}

void warn_of_unspent_budgets(Comparison& comparison) {
  for (const Contender& contender : comparison.contenders) {
    const std::size_t fewest = std::ranges::min(contender.repeats, {}, &Repeat::evaluations).evaluations;
    if (fewest == comparison.evaluations || comparison.contenders.size() == 1) continue;
    comparison.warnings.push_back(fmt::format("{} ended by itself, after as few as {} of its {} evaluations.",
                                              contender.title, fewest, comparison.evaluations));
  }
}

}  // namespace

std::optional<Comparison> compare(Contest contest, const search::Context& context) {
  auto repeats = finished_repeats(contest, context);
  if (repeats.empty()) return std::nullopt;
  Comparison& comparison = contest.comparison;
  if (repeats.size() < contest.repeats) {
    comparison.warnings.push_back(
        fmt::format("Only {} of the {} repeats were finished.", repeats.size(), contest.repeats));
  }
  gather_warnings(comparison, repeats);
  analyse(comparison, std::move(repeats), contest.noise_floor);
  warn_of_unspent_budgets(comparison);
  return std::move(comparison);
}

}  // namespace flockfit::experiments
