#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "devtools/description.hpp"
#include "devtools/devtools.hpp"
#include "experiments/compare/statistics.hpp"
#include "report/text_table.hpp"
#include "search/chain.hpp"
#include "search/problem_objective.hpp"

namespace flockfit::devtools {
namespace {

/// Lower scores count as 0, as in the CEC competitions: the last digits say nothing about an optimizer.
constexpr double solved_below = 1e-8;

std::vector<host::Configured> test_functions(const host::Catalog& catalog, bool with_gradients) {
  Notes unloadable;
  std::vector<host::Configured> functions;
  for (const auto& plugin : all_plugins(catalog, unloadable)) {
    if (plugin->extension(FLOCKFIT_PROBLEM_TEST_FUNCTION) == nullptr) continue;
    if (with_gradients && plugin->extension(FLOCKFIT_PROBLEM_GRADIENT) == nullptr) continue;
    functions.emplace_back(plugin->name, plugin);
  }
  if (functions.empty()) throw Failure("no test function is installed");
  return functions;
}

/// Each chain's median score. Every repeat has a shift and a rotation of its own, the same for all chains.
std::vector<double> median_scores(const host::Configured& function, const std::vector<search::Chain>& chains,
                                  const BenchRequest& request) {
  std::vector<std::vector<double>> scores(chains.size(), std::vector<double>(request.repeats));
  parallel_for(request.repeats, [&](std::size_t repeat) {
    const std::uint64_t seed = Random(request.seed, fmt::format("{} {}", function.label, repeat)).bits();
    const search::ProblemObjective objective(function, request.dimensions, seed);
    for (std::size_t c = 0; c < chains.size(); ++c) {
      search::Search search(objective, {"bench", seed, {}});
      search::run_chain(search, chains[c], {.evaluations = request.evaluations});
      const search::History& history = search.history();
      if (history.size() == 0) throw Failure("{} proposed no point", chains[c].title());
      scores[c][repeat] = history.score(history.best) < solved_below ? 0 : history.score(history.best);
    }
  });
  std::vector<double> medians(chains.size());
  std::ranges::transform(scores, medians.begin(),
                         [](const auto& of_chain) { return experiments::spread_of(of_chain).median; });
  return medians;
}

/// The best optimizer gets the first column.
report::TextTable bench_table(const std::vector<host::Configured>& functions, const std::vector<std::string>& names,
                              const std::vector<std::vector<double>>& medians, const std::vector<double>& mean_ranks) {
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t c) { return mean_ranks[c]; });

  report::TextTable table{{{"function"}}};
  for (const host::Configured& function : functions) table.rows.push_back({function.label});
  table.rows.push_back({"mean rank"});
  for (const std::size_t c : order) {
    table.rows.front().push_back(names[c]);
    for (std::size_t f = 0; f < functions.size(); ++f) table.rows[f + 1].push_back(report::figure(medians[f][c]));
    table.rows.back().push_back(fmt::format("{:.2f}", mean_ranks[c]));
  }
  return table;
}

void require_within(std::size_t value, std::size_t least, std::size_t most, std::string_view option) {
  if (value < least || value > most)
    throw InputError("--{} is {}, but must be from {} to {}", option, value, least, most);
}

}  // namespace

std::string bench_optimizers(const BenchRequest& request, const host::Catalog& catalog) {
  require_within(request.dimensions, 2, 1000, "dimensions");
  require_within(request.evaluations, 1, 100'000'000 / request.dimensions, "evaluations");
  require_within(request.repeats, 1, 10'000, "repeats");
  std::vector<search::Chain> chains;
  chains.reserve(request.optimizers.size());
  for (const std::string& name : request.optimizers) chains.emplace_back(catalog, name);
  const auto functions = test_functions(catalog, std::ranges::any_of(chains, &search::Chain::needs_gradients));

  std::vector<std::vector<double>> medians(functions.size());
  parallel_for(functions.size(), [&](std::size_t f) { medians[f] = median_scores(functions[f], chains, request); });
  const experiments::Ranking ranking = experiments::rank_within(medians);

  std::string text =
      fmt::format("Median score of {}, after {} in {} dimensions. The minimum is 0.\n\n",
                  counted(request.repeats, "repeat"), counted(request.evaluations, "evaluation"), request.dimensions);
  text += bench_table(functions, request.optimizers, medians, ranking.mean_ranks).text();
  if (ranking.friedman_p)
    text += fmt::format("\nFriedman's test over the functions: p = {:.3g}\n", *ranking.friedman_p);
  return text;
}

}  // namespace flockfit::devtools
