#include "experiments/compare/compare.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "search/budget.hpp"
#include "search/cluster.hpp"

// How an attempt travels between ranks, and into the journal.
namespace flockfit::model {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Errors, rmse, mae, r2, mape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClassErrors, accuracy, balanced_accuracy, log_loss, auc)
}  // namespace flockfit::model

namespace flockfit::experiments {

// There are hundreds in an attempt, so they go without their fields' names.
inline void to_json(nlohmann::json& fields, const Improvement& improvement) {
  fields = std::tie(improvement.evaluation, improvement.values);
}
inline void from_json(const nlohmann::json& fields, Improvement& improvement) {
  improvement = {fields.at(0), fields.at(1)};
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repeat, seed, evaluations, score, seconds, parameters, constraints, measures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, repeat, improvements, diversity, warnings)

namespace {

/// CBOR keeps NaN, infinity and every bit of the other numbers, which JSON text does not.
std::string to_bytes(const Attempt& attempt) {
  nlohmann::json fields = attempt;
  if (const auto& test = attempt.repeat.test) {
    fields["test"] = *test;
    if (test->classes) fields["classes"] = *test->classes;
  }
  std::string bytes;
  nlohmann::json::to_cbor(fields, bytes);
  return bytes;
}

Attempt from_bytes(const std::string& bytes) {
  const auto fields = nlohmann::json::from_cbor(bytes);
  auto attempt = fields.get<Attempt>();
  if (fields.contains("test")) attempt.repeat.test = fields["test"].get<model::Errors>();
  if (fields.contains("classes")) attempt.repeat.test->classes = fields["classes"].get<model::ClassErrors>();
  return attempt;
}

/// The journal stores only doubles, so the bytes are packed into doubles, after one that gives their count.
std::vector<double> as_numbers(const std::string& bytes) {
  std::vector<double> numbers(2 + bytes.size() / sizeof(double));
  numbers.front() = static_cast<double>(bytes.size());
  std::memcpy(&numbers[1], bytes.data(), bytes.size());
  return numbers;
}

/// A finished attempt goes into the journal whole, so that a resumed comparison need not even replay its search.
Attempt attempt_or_recall(const Contest& contest, std::size_t contender, const search::Context& context) {
  search::ScoreStore* const store = context.services.store;
  const std::uint64_t key = Hash().add("attempt").add(context.name).value();
  const auto [numbers, is_of_another_release] = store != nullptr ? store->find(key) : search::ScoreStore::Entry{};
  if (!numbers.empty() && !is_of_another_release) {
    const std::string bytes(reinterpret_cast<const char*>(numbers.data() + 1), (numbers.size() - 1) * sizeof(double));
    Attempt attempt = from_bytes(bytes.substr(0, static_cast<std::size_t>(numbers.front())));
    store->reused += attempt.repeat.evaluations;
    if (context.services.progress != nullptr) context.services.progress->expect(-std::int64_t(contest.evaluations));
    return attempt;
  }
  Attempt attempt = contest.attempt(contender, context);
  attempt.repeat.seed = context.seed;
  const bool is_worth_keeping = attempt.repeat.evaluations >= 20'000 || attempt.repeat.seconds >= 0.02;
  if (store != nullptr && !stop_requested() && is_worth_keeping) {
    store->record(key, as_numbers(to_bytes(attempt)));
  }
  return attempt;
}

/// Every contender's attempt in the first repeat, then in the second, and so on. One that was not finished is absent.
using Attempts = std::vector<std::optional<Attempt>>;

/// Runs the attempts at positions `rank`, `rank + ranks` and so on.
Attempts run_attempts(const Contest& contest, const search::Context& context, std::size_t rank, std::size_t ranks) {
  const std::vector<Contender>& contenders = contest.comparison.contenders;
  const std::size_t count = contest.comparison.protocol.repeats * contenders.size();
  Attempts attempts(count);
  parallel_for_at_most(search::equal_part(count, rank, ranks), contest.at_once, [&](std::size_t turn) {
    if (stop_requested()) return;
    const std::size_t index = turn * ranks + rank;
    const std::size_t contender = index % contenders.size();
    search::Context own = context.repeat(index / contenders.size());
    own.name = fmt::format("{}{}/{}", context.name, contenders[contender].name, index / contenders.size());
    own.services.cluster = nullptr;
    try {
      Attempt attempt = attempt_or_recall(contest, contender, own);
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

void warn_of_infeasible_ends(Comparison& comparison) {
  for (const Contender& contender : comparison.contenders) {
    if (contender.feasible == contender.repeats.size()) continue;
    comparison.warnings.push_back(fmt::format(
        "{} found no feasible point in {} of its {} repeats. Those rank last, and are left out of its scores.",
        contender.title, contender.repeats.size() - contender.feasible, contender.repeats.size()));
  }
}

std::optional<Comparison> run_contest(Contest contest, const search::Context& context) {
  auto repeats = finished_repeats(contest, context);
  if (repeats.empty()) return std::nullopt;
  Comparison& comparison = contest.comparison;
  if (repeats.size() < comparison.protocol.repeats) {
    comparison.warnings.push_back(
        fmt::format("Only {} of the {} repeats were finished.", repeats.size(), comparison.protocol.repeats));
  }
  gather_warnings(comparison, repeats);
  analyse(comparison, std::move(repeats), contest.noise_floor);
  warn_of_unspent_budgets(comparison);
  warn_of_infeasible_ends(comparison);
  return std::move(comparison);
}

/// Passes on the number of evaluations alone, since the best score of several problems means nothing.
class CountOnly final : public Progress {
 public:
  explicit CountOnly(Progress* shown) : shown_(shown) {}
  void expect(std::int64_t evaluations) override { shown_->expect(evaluations); }
  void advance(std::size_t evaluations, double /*best*/) override { shown_->advance(evaluations, HUGE_VAL); }

 private:
  Progress* shown_;
};

/// Lists each remark once. One that applies to only some cases is prefixed with their titles.
Notes merged_remarks(const std::vector<Comparison>& cases, Notes Comparison::*remarks) {
  Notes merged;
  std::map<std::string, Notes> subjects;
  for (const Comparison& comparison : cases) {
    for (const std::string& remark : comparison.*remarks) {
      if (!subjects.contains(remark)) merged.push_back(remark);
      subjects[remark].push_back(comparison.title());
    }
  }
  for (std::string& remark : merged) {
    if (const Notes& own = subjects[remark]; own.size() < cases.size()) remark.insert(0, first_few(own, 3) + ": ");
  }
  return merged;
}

}  // namespace

Experiment compare(std::vector<Contest> contests, const search::Context& context) {
  const search::Cluster* const cluster = context.services.cluster;
  for (const Contest& contest : contests) {
    const std::size_t count = contest.comparison.protocol.repeats * contest.comparison.contenders.size();
    context.expect(search::equal_part(count, 0, cluster == nullptr ? 1 : cluster->size()) * contest.evaluations);
  }
  const bool are_problems = contests.front().comparison.dimensions > 0;
  std::vector<std::optional<Comparison>> comparisons(contests.size());
  CountOnly count_only(context.services.progress);
  const auto run = [&](std::size_t index) {
    search::Context own = context;
    if (contests.size() > 1 && own.services.progress != nullptr) own.services.progress = &count_only;
    if (contests.size() > 1) own.name = fmt::format("{} {}/", index, contests[index].comparison.title());
    comparisons[index] = run_contest(std::move(contests[index]), own);
  };
  // Ranks exchange their attempts in step, and a table's searches may take all the memory.
  if (cluster == nullptr && are_problems) {
    parallel_for(contests.size(), run);
  } else {
    for (std::size_t index = 0; index < contests.size(); ++index) run(index);
  }

  Experiment experiment;
  for (std::optional<Comparison>& comparison : comparisons) {
    if (comparison) experiment.cases.push_back(std::move(*comparison));
  }
  experiment.notes = merged_remarks(experiment.cases, &Comparison::notes);
  experiment.warnings = merged_remarks(experiment.cases, &Comparison::warnings);
  if (experiment.cases.size() < contests.size()) {
    experiment.warnings.push_back(fmt::format("Only {} of the {} {} were reached.", experiment.cases.size(),
                                              contests.size(), are_problems ? "problems" : "tables"));
  }
  return experiment;
}

}  // namespace flockfit::experiments
