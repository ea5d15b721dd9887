#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "report/charts/result_charts.hpp"

namespace flockfit::report {
namespace {

constexpr double no_score = std::numeric_limits<double>::infinity();

/// Consecutive evaluations of one generation.
using Generation = std::span<const Evaluation>;

/// Scores can be compared only within one trial, on the same number of rows.
bool comparable(const Evaluation& a, const Evaluation& b) {
  return a.trial == b.trial && a.rows == b.rows;
}

std::vector<Generation> generations_of(std::span<const Evaluation> list) {
  std::vector<Generation> generations;
  for (auto first = list.begin(); first != list.end();) {
    const auto last = std::find_if(first, list.end(), [&](const Evaluation& one) {
      return one.generation != first->generation || !comparable(one, *first) || one.stage != first->stage;
    });
    generations.emplace_back(first, last);
    first = last;
  }
  return generations;
}

double mean_score(Generation generation) {
  double sum = 0;
  double count = 0;
  for (const Evaluation& one : generation) {
    if (!std::isfinite(one.score)) continue;
    sum += one.score;
    ++count;
  }
  return sum / count;
}

/// A mark's label: the trial, stage and number of rows, where they differ from `before`, which is null at the start.
std::string change_text(const Evaluations& evaluations, const Evaluation& now, const Evaluation* before) {
  Notes parts;
  if (evaluations.trials.size() > 1 && (before == nullptr || before->trial != now.trial)) {
    parts.push_back(evaluations.trials[now.trial]);
  }
  if (before == nullptr || before->stage != now.stage) parts.push_back(evaluations.stages[now.stage]);
  if (now.rows != (before != nullptr ? before->rows : evaluations.list.back().rows)) {
    parts.push_back(counted(now.rows, "row"));
  }
  return join(parts, "; ");
}

std::vector<Chart::Mark> stage_marks(const Evaluations& evaluations) {
  constexpr std::size_t most = 24;
  const std::vector<Evaluation>& list = evaluations.list;
  std::vector<Chart::Mark> marks;
  // Islands take turns, so a stage is marked only where it first appears in its trial.
  std::set<std::uint32_t> seen;
  const Evaluation* marked = nullptr;
  for (std::size_t index = 0; index < list.size() && marks.size() < most; ++index) {
    const Evaluation& one = list[index];
    const bool begins = index == 0 || !comparable(one, list[index - 1]);
    if (begins) seen.clear();
    if (!begins && one.stage == list[index - 1].stage) continue;
    const bool alone =
        begins && (index + 1 == list.size() || !comparable(one, list[index + 1]) || one.stage != list[index + 1].stage);
    // Single evaluations on more rows decide a race. They share one mark.
    if (alone && index > 0 && one.rows != list[index - 1].rows) {
      marks.push_back({evaluations.stages[one.stage] + "; " + counted(one.rows, "row"), static_cast<double>(index)});
    }
    if (!seen.insert(one.stage).second || alone) continue;
    marks.push_back({change_text(evaluations, one, std::exchange(marked, &one)), static_cast<double>(index)});
  }
  return marks;
}

/// Reduces a long trace to evenly spaced points, but keeps its gaps and the points just before them.
Trace thinned(const Trace& whole) {
  constexpr std::size_t most = 1000;
  const std::size_t stride = whole.x.size() / most + 1;
  Trace kept{whole.name, whole.style, whole.colour};
  for (std::size_t index = 0; index < whole.x.size(); ++index) {
    const bool ends = index + 1 == whole.x.size() || std::isnan(whole.y[index]) || std::isnan(whole.y[index + 1]);
    if (index % stride == 0 || ends) kept.add(whole.x[index], whole.y[index]);
  }
  return kept;
}

Chart convergence_chart(const SearchResult& search) {
  const std::vector<Evaluation>& list = search.evaluations.list;
  const std::vector<Generation> generations = generations_of(list);
  Trace best{"Best so far", Style::steps, 0};
  Trace mean{generations.size() < list.size() ? "Population mean" : "Each candidate", Style::line, 1};
  // A search of one evaluation, such as the one that decides a race, would draw no line.
  Trace ends{"End of a search", Style::points, 0};
  Trace chosen{"Chosen", Style::ring, 3};
  double lowest = no_score;
  for (const Generation& generation : generations) {
    const auto start = generation.data() - list.data();
    if (start > 0 && !comparable(generation.front(), list[start - 1])) {
      ends.add(static_cast<double>(start), std::exchange(lowest, no_score));
      for (Trace* trace : {&best, &mean}) trace->add(static_cast<double>(start), std::nan(""));
    }
    for (const Evaluation& one : generation) {
      if (one.score < lowest) best.add(static_cast<double>(&one - list.data() + 1), lowest = one.score);
    }
    const auto end = static_cast<double>(start + std::ssize(generation));
    if (best.x.empty() || best.x.back() < end) best.add(end, lowest);
    if (const double average = mean_score(generation); std::isfinite(average)) mean.add(end, average);
  }
  const bool restarts = !ends.x.empty();
  ends.add(static_cast<double>(list.size()), lowest);
  for (std::size_t k = 0; k < ends.x.size(); ++k) {
    if (ends.y[k] != search.score) continue;
    chosen.x = {ends.x[k]};
    chosen.y = {ends.y[k]};
  }
  std::vector<Trace> traces{thinned(best), thinned(mean)};
  if (restarts) traces.push_back(thinned(ends));
  if (restarts && !chosen.x.empty()) traces.push_back(chosen);
  std::vector<double> shown = best.y;
  shown.insert(shown.end(), mean.y.begin(), mean.y.end());
  return {.title = "Convergence",
          .caption = fmt::format("Lower is better. Dashed lines begin a stage.{}",
                                 restarts ? " The best starts afresh with each trial and each number of rows, and "
                                            "scores on different rows do not compare."
                                          : ""),
          .x = {"Evaluations", AxisKind::whole, 0, static_cast<double>(list.size())},
          .y = {search.objective, axis_kind_for(shown)},
          .traces = traces,
          .marks = stage_marks(search.evaluations)};
}

/// Adds one search as a line that rises from 0 to 100% of all that it gained.
void add_progress(Trace& trace, const std::vector<double>& scores) {
  const auto first = std::ranges::find_if(scores, [](double score) { return std::isfinite(score); });
  if (first == scores.end()) return;
  const double gain = *first - std::ranges::min(scores);
  if (!trace.x.empty()) trace.add(0, std::nan(""));
  double lowest = no_score;
  for (auto score = first; score != scores.end(); ++score) {
    if (*score >= lowest && score + 1 != scores.end()) continue;
    lowest = std::min(lowest, *score);
    trace.add(static_cast<double>(score - scores.begin() + 1), gain > 0 ? 100 * (*first - lowest) / gain : 100);
  }
}

/// Scores of different members and folds cannot be compared, since their priors, target scales and rows differ. So each
/// search is drawn as a share of its own gain.
Chart member_progress_chart(const Evaluations& evaluations) {
  // A search may begin with a pilot on fewer rows, which is left out.
  std::vector<std::vector<double>> scores(evaluations.trials.size());
  Indices rows(scores.size());
  for (const Evaluation& one : evaluations.list) {
    if (std::exchange(rows[one.trial], one.rows) != one.rows) scores[one.trial].clear();
    scores[one.trial].push_back(one.score);
  }
  Chart chart{.title = "Convergence",
              .caption =
                  "Each member is searched once for each fold. A line that ends level had little left to gain. "
                  "The members' weights come from their validation errors, and not from these scores.",
              .x = {"Evaluations of that search", AxisKind::whole, 0},
              .y = {"Share of its whole gain (%)", AxisKind::linear, 0, 105}};
  std::map<std::string, std::size_t> places;
  for (std::size_t trial = 0; trial < scores.size(); ++trial) {
    const std::string member = evaluations.trials[trial].substr(0, evaluations.trials[trial].rfind(", fold "));
    const auto [place, is_new] = places.emplace(member, places.size());
    if (is_new) chart.traces.push_back({member, Style::line, static_cast<int>(place->second)});
    add_progress(chart.traces[place->second], scores[trial]);
  }
  return chart;
}

/// The chosen trial's generations on its largest number of rows, since only their scores are comparable.
std::vector<Generation> landscape_generations(const Evaluations& evaluations, std::size_t trial) {
  std::size_t rows = 0;
  for (const Evaluation& one : evaluations.list) rows = one.trial == trial ? std::max(rows, one.rows) : rows;
  std::vector<Generation> generations = generations_of(evaluations.list);
  std::erase_if(generations, [&](Generation all) { return all[0].trial != trial || all[0].rows != rows; });
  return generations;
}

Trace swarm_trace(const Evaluations& evaluations, const std::vector<Generation>& generations, std::size_t x,
                  std::size_t y) {
  constexpr std::size_t most_frames = 100;
  constexpr std::size_t most_members = 60;
  Trace swarm{"Population", Style::swarm};
  for (const std::size_t index : evenly_spaced(generations.size(), most_frames)) {
    const Generation generation = generations[index];
    swarm.details.push_back(
        fmt::format("{}, generation {}", evaluations.stages[generation[0].stage], generation[0].generation));
    for (const std::size_t member : evenly_spaced(generation.size(), most_members)) {
      const std::span<const double> point = evaluations.parameters_of(generation[member]);
      swarm.add(point[x], point[y]);
      swarm.more["frame"].push_back(static_cast<double>(swarm.details.size()));
    }
  }
  return swarm;
}

/// Most candidates crowd around the best, so only the first in each small cell of the map is kept.
Trace surface_trace(const Evaluations& evaluations, const std::vector<Generation>& generations,
                    const Landscape& landscape, std::size_t x, std::size_t y) {
  const auto cell = [](const Landscape::Axis& axis, double value) {
    constexpr double cells = 60;
    return std::round(cells * (axis.logarithmic ? std::log(value / axis.low) / std::log(axis.high / axis.low)
                                                : (value - axis.low) / (axis.high - axis.low)));
  };
  Trace surface{"Scored candidates", Style::surface};
  std::set<std::pair<double, double>> filled;
  for (const Generation& generation : generations) {
    for (const Evaluation& one : generation) {
      if (!std::isfinite(one.score)) continue;
      const std::span<const double> point = evaluations.parameters_of(one);
      if (!filled.emplace(cell(landscape.x, point[x]), cell(landscape.y, point[y])).second) continue;
      surface.add(point[x], point[y]);
      surface.more["score"].push_back(one.score);
    }
  }
  return surface;
}

Trace grid_trace(const Landscape& landscape) {
  Trace grid{.name = "Exact grid", .style = Style::grid, .more = {{"score", landscape.scores}}};
  for (const double y : landscape.y.ticks) {
    for (const double x : landscape.x.ticks) grid.add(x, y);
  }
  return grid;
}

Chart landscape_chart(const SearchResult& search, const Landscape& landscape) {
  const std::vector<std::string>& names = search.evaluations.parameters;
  const std::size_t x = std::ranges::find(names, landscape.x.parameter) - names.begin();
  const std::size_t y = std::ranges::find(names, landscape.y.parameter) - names.begin();
  const std::vector<Generation> generations = landscape_generations(search.evaluations, landscape.trial);
  const auto chosen = [&](const Landscape::Axis& axis) {
    return std::ranges::find(search.parameters, axis.parameter, &Named::name)->value;
  };
  const auto axis_of = [](const Landscape::Axis& axis) {
    return ChartAxis{axis.parameter, axis.logarithmic ? AxisKind::logarithmic : AxisKind::linear, axis.low, axis.high};
  };
  const bool exact = !landscape.scores.empty();
  return {.title = exact ? "Score landscape (exact grid)" : "Score landscape (interpolated)",
          .caption = exact ? fmt::format("The {} at each point of a {} by {} grid.", search.objective,
                                         landscape.x.ticks.size(), landscape.y.ticks.size())
                           : fmt::format("The {} is interpolated from the scored candidates (small dots), and is a "
                                         "guess where there are none. Set report.grid = 30 for an exact map.",
                                         search.objective),
          .x = axis_of(landscape.x),
          .y = axis_of(landscape.y),
          .traces = {{"Best", Style::ring, 3, {chosen(landscape.x)}, {chosen(landscape.y)}},
                     swarm_trace(search.evaluations, generations, x, y),
                     exact ? grid_trace(landscape) : surface_trace(search.evaluations, generations, landscape, x, y)}};
}

}  // namespace

std::vector<Chart> search_charts(const SearchResult& search) {
  if (search.evaluations.list.size() < 2) return {};
  return {convergence_chart(search), search.landscape ? landscape_chart(search, *search.landscape) : Chart()};
}

std::vector<Chart> search_charts(const FitResult& result) {
  if (result.members.empty()) return search_charts(result.search);
  return {member_progress_chart(result.search.evaluations)};
}

std::vector<Chart> search_charts(const ProblemResult& result) {
  const std::size_t constraints = result.constraints.size();
  if (constraints == 0) return search_charts(result.search);
  SearchResult feasible = result.search;
  for (std::size_t index = 0; index < feasible.evaluations.list.size(); ++index) {
    const auto so_far = std::span(result.other_values).first((index + 1) * result.other_names.size());
    if (search::violation_of(so_far.last(constraints)) > 0) feasible.evaluations.list[index].score = no_score;
  }
  return search_charts(feasible);
}

Chart front_chart(const ProblemResult& result) {
  constexpr std::size_t most_front_points = 2000;
  Trace front{"Front", Style::points};
  for (const std::size_t index : evenly_spaced(result.front.values().size(), most_front_points)) {
    front.add(result.front.values()[index].at(0), result.front.values()[index].at(1));
    std::vector<std::string> coordinates;
    for (const double value : result.front.items()[index]) coordinates.push_back(figure(value));
    coordinates.resize(result.search.parameters.size());
    front.details.push_back("At " + first_few(coordinates, 30));
  }
  return {.title = "Pareto front",
          .caption = "The first two objectives. Click a point to see its coordinates; front.csv has them all.",
          .x = {"f1"},
          .y = {"f2"},
          .traces = {front}};
}

}  // namespace flockfit::report
