#include "experiments/compare/compare.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/parallel.hpp"
#include "search/budget.hpp"
#include "search/cluster.hpp"

// How an attempt travels between ranks. `Repeat::reached_after` is set later, by the analysis.
namespace flockfit::model {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Errors, rmse, mae, r2, mape)
}  // namespace flockfit::model

namespace flockfit::experiments {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Improvement, evaluation, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repeat, seed, evaluations, score, seconds, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, repeat, improvements, warnings)

namespace {

/// CBOR keeps NaN, infinity and every bit of the other numbers, which JSON text does not.
std::string to_bytes(const Attempt& attempt) {
  nlohmann::json fields = attempt;
  if (attempt.repeat.test) fields["test"] = *attempt.repeat.test;
  std::string bytes;
  nlohmann::json::to_cbor(fields, bytes);
  return bytes;
}

Attempt from_bytes(const std::string& bytes) {
  const auto fields = nlohmann::json::from_cbor(bytes);
  auto attempt = fields.get<Attempt>();
  if (fields.contains("test")) attempt.repeat.test = fields["test"].get<model::Errors>();
  return attempt;
}

/// Every contender's attempt in the first repeat, then in the second, and so on. One that was not finished is absent.
using Attempts = std::vector<std::optional<Attempt>>;

/// Runs the attempts at positions `rank`, `rank + ranks` and so on.
Attempts run_attempts(const Contest& contest, const search::Context& context, std::size_t rank, std::size_t ranks) {
  const std::vector<Contender>& contenders = contest.comparison.contenders;
  const std::size_t count = contest.repeats * contenders.size();
  context.expect((count + ranks - 1) / ranks * contest.evaluations);

  Attempts attempts(count);
  parallel_for_at_most(search::equal_part(count, rank, ranks), contest.at_once, [&](std::size_t turn) {
    if (stop_requested()) return;
    const std::size_t index = turn * ranks + rank;
    const std::size_t contender = index % contenders.size();
    search::Context own = context.repeat(index / contenders.size());
    own.name = fmt::format("{}/{}", contenders[contender].name, index / contenders.size());
    own.services.cluster = nullptr;
    try {
      Attempt attempt = contest.attempt(contender, own);
      attempt.repeat.seed = own.seed;
      if (!stop_requested()) attempts[index] = std::move(attempt);
    } catch (...) {
      // A search that is cut short may have solved nothing yet, which is no error.
      if (!stop_requested()) throw;
    }
  });
  return attempts;
}

/// Runs this rank's attempts, and receives those of the other ranks.
Attempts run_attempts_on(search::Cluster& cluster, const Contest& contest, const search::Context& context) {
  Attempts attempts = run_attempts(contest, context, cluster.rank(), cluster.size());
  for (std::size_t first = 0; first < attempts.size(); first += cluster.size()) {
    const std::size_t own = first + cluster.rank();
    const auto gathered = cluster.all_gather(own < attempts.size() && attempts[own] ? to_bytes(*attempts[own]) : "");
    for (std::size_t rank = 0; rank < gathered.size(); ++rank) {
      if (!gathered[rank].empty()) attempts[first + rank] = from_bytes(gathered[rank]);
    }
  }
  return attempts;
}

/// The attempts of the repeats, up to the first repeat that some contender did not finish.
AttemptsByRepeat finished_repeats(const Contest& contest, const search::Context& context) {
  search::Cluster* const cluster = context.services.cluster;
  Attempts attempts =
      cluster == nullptr ? run_attempts(contest, context, 0, 1) : run_attempts_on(*cluster, contest, context);
  const std::size_t contenders = contest.comparison.contenders.size();
  const std::size_t finished =
      std::ranges::find_if_not(attempts, [](const auto& each) { return each.has_value(); }) - attempts.begin();
  AttemptsByRepeat repeats(finished / contenders);
  for (std::size_t index = 0; index < repeats.size() * contenders; ++index) {
    repeats[index / contenders].push_back(std::move(attempts[index]).value());
  }
  return repeats;
}

void gather_warnings(Comparison& comparison, const AttemptsByRepeat& repeats) {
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
