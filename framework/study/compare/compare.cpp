#include "study/compare/compare.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "report/comparison_files.hpp"
#include "report/comparison_findings.hpp"
#include "report/comparison_tables.hpp"
#include "search/cluster.hpp"
#include "study/compare/analysis.hpp"
#include "study/compare/arena.hpp"
#include "study/session.hpp"

namespace flockfit::study {
namespace {

void require_fair(const pipeline::Pipeline& pipeline) {
  if (pipeline.search->repeats > 1) throw InputError("search.repeats is for run; for compare, set compare.repeats");
  if (pipeline.validation.outer_folds > 0)
    throw InputError("validation.outer_folds is for run; leave it out of compare");
  if (pipeline.compare->optimizers.size() < 2) return;

  const search::Limits& limits = pipeline.search->limits;
  for (const auto& [key, is_set] :
       {std::pair{"generations", limits.generations > 0}, std::pair{"patience", limits.patience > 0},
        std::pair{"seconds", limits.seconds > 0}}) {
    if (!is_set) continue;
    throw InputError(
        "search.{} would give the optimizers unequal numbers of evaluations. Leave it out, and set search.evaluations "
        "(a paper's population times its generations).",
        key);
  }
  if (pipeline.islands && !pipeline.islands->optimizers.empty()) {
    throw InputError("islands.optimizers would take the place of each of compare.optimizers; leave it out");
  }
}

/// The pipeline once for each optimizer.
std::vector<pipeline::Pipeline> entries_of(const pipeline::Pipeline& pipeline) {
  const std::vector<std::string>& names = pipeline.compare->optimizers;
  std::vector<pipeline::Pipeline> entries(std::max<std::size_t>(names.size(), 1), pipeline);
  for (std::size_t index = 0; index < names.size(); ++index) entries[index].search->optimizer = names[index];
  return entries;
}

/// A repeat at a time, so that an interruption leaves whole rounds. Only those are returned.
std::vector<std::vector<Attempt>> play_rounds(const Session& session, const Arena& arena,
                                              std::vector<pipeline::Pipeline> entries) {
  const std::size_t repeats = session.context().pipeline.compare->repeats;
  const std::size_t searches = repeats * entries.size();
  const std::size_t at_once = std::min({arena.most_at_once, thread_count(), searches});
  for (pipeline::Pipeline& entry : entries) entry.model.sharers = at_once > 1 ? at_once * arena.trials : 1;
  std::atomic<bool> failed = false;
  const auto results = session.spread(searches, at_once, [&](std::size_t index, const Context& shared) {
    if (interrupted() || failed) return std::vector<double>();
    const pipeline::Pipeline& entry = entries[index % entries.size()];
    const std::size_t repeat = index / entries.size();
    const Context own{entry, shared.catalog, shared.services, fmt::format("{}/{}", entry.search->optimizer, repeat),
                      shared.repeat(repeat).seed};
    try {
      Attempt attempt = arena.attempt(own);
      attempt.repeat.seed = own.seed;
      return interrupted() ? std::vector<double>() : packed(attempt);
    } catch (...) {
      // A search that is cut short may have solved nothing yet, which is no error.
      if (interrupted()) return std::vector<double>();
      failed = true;
      throw;
    }
  });

  std::vector<std::vector<Attempt>> rounds;
  for (std::size_t first = 0; first < results.size(); first += entries.size()) {
    const auto round = std::span(results).subspan(first, entries.size());
    if (std::ranges::any_of(round, [](const auto& numbers) { return numbers.empty(); })) break;
    std::ranges::transform(round, std::back_inserter(rounds.emplace_back()), unpacked);
  }
  return rounds;
}

void gather_warnings(report::Comparison& comparison, const std::vector<std::vector<Attempt>>& rounds) {
  std::map<std::string, std::size_t> counts;
  for (const auto& round : rounds) {
    for (const Attempt& attempt : round) {
      for (const std::string& warning : attempt.warnings) ++counts[warning];
    }
  }
  for (const auto& [warning, count] : counts) {
    comparison.warnings.push_back(
        fmt::format("{} ({} of {} searches)", warning, count, rounds.size() * comparison.contenders.size()));
  }
}

void warn_of_unspent_budgets(report::Comparison& comparison) {
  for (const report::Contender& contender : comparison.contenders) {
    const std::size_t fewest = std::ranges::min(contender.repeats, {}, &report::Repeat::evaluations).evaluations;
    if (fewest == comparison.evaluations || comparison.contenders.size() == 1) continue;
    comparison.warnings.push_back(fmt::format("{} ended by itself, after as few as {} of its {} evaluations.",
                                              contender.title, fewest, comparison.evaluations));
  }
}

Outcome compete(Session& session, Arena arena) {
  const Context& context = session.context();
  const std::size_t repeats = context.pipeline.compare->repeats;
  const std::vector<pipeline::Pipeline> entries = entries_of(context.pipeline);
  report::Comparison& comparison = arena.comparison;
  for (const pipeline::Pipeline& entry : entries) {
    comparison.contenders.push_back({entry.search->optimizer, arena.enrol({entry, context.catalog})});
  }
  if (context.services.watcher != nullptr) {
    const std::size_t ranks = context.services.cluster == nullptr ? 1 : context.services.cluster->size();
    const std::size_t own_searches = (repeats * entries.size() + ranks - 1) / ranks;
    context.services.watcher->expect(own_searches * context.pipeline.search->limits.evaluations);
  }

  auto rounds = play_rounds(session, arena, entries);
  if (rounds.empty()) return {"No repeat was finished by every optimizer, so there is nothing to compare yet.\n"};
  if (rounds.size() < repeats) {
    comparison.warnings.push_back(fmt::format("Only {} of the {} repeats were finished.", rounds.size(), repeats));
  }
  gather_warnings(comparison, rounds);
  analyse(comparison, std::move(rounds), arena.noise_floor);
  warn_of_unspent_budgets(comparison);
  comparison.findings = report::findings_of(comparison);
  if (!arena.split.empty()) comparison.findings.push_back(arena.split);
  comparison.seconds = session.seconds();
  session.publish([&](const std::filesystem::path& folder) { report::write_files(folder, comparison); });
  return {report::summary(comparison), arena.notes, comparison.warnings};
}

}  // namespace

Outcome compare(const Job& job) {
  Job plain = job;
  plain.automatic = false;
  plain.pipeline.report.grid = 0;  // A comparison's page has no heat map.
  const std::vector<std::string>& names = pipeline::present(plain.pipeline.compare).optimizers;
  pipeline::SearchOptions& search = pipeline::present(plain.pipeline.search);
  if (search.optimizer.empty() && !names.empty()) search.optimizer = names.front();
  require_fair(plain.pipeline);

  if (plain.pipeline.problem) {
    return study_problem(plain, "compare", [](Session& session, const search::ProblemObjective& problem) {
      return compete(session, problem_arena(session.context(), problem));
    });
  }
  return study_targets(plain, "compare", [](Session& session, const std::vector<data::Dataset>& forms) {
    return compete(session, table_arena(session.context(), forms));
  });
}

}  // namespace flockfit::study
