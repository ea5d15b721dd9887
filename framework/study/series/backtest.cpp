#include "study/series/backtest.hpp"
#include "study/baselines.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "model/memory.hpp"
#include "report/backtest_files.hpp"
#include "report/findings.hpp"
#include "report/summary.hpp"
#include "study/series/period.hpp"
#include "study/session.hpp"

namespace flockfit::study {
namespace {

// A step's cost grows with the window's square.
constexpr std::size_t widest_default_window = 2000;

std::size_t backtest_window(const Context& context, const data::Series& series, Notes& notes) {
  const data::SeriesLayout& layout = *series.forms.front().series;
  const std::size_t window = layout.window > 0 ? layout.window : std::min(series.train_count, widest_default_window);
  if (layout.window == 0 && window < series.train_count) {
    notes.push_back(fmt::format("The window holds the last {}; series.window sets it.", counted(window, "row")));
  }
  if (layout.window > 0 && window <= 2 * layout.horizon + context.pipeline.validation.folds) {
    throw InputError(
        "series.window is {}, too few rows for validation with its gap. Give more than {}: twice the horizon, and one "
        "for each fold.",
        window, 2 * layout.horizon + context.pipeline.validation.folds);
  }
  const std::size_t samples = std::min(window, series.history.target.size()) * layout.origins_per_target;
  model::require_memory(context.pipeline.model, 2 * model::triangle_bytes(samples), "Sliding series.window", samples);
  return window;
}

// A period's stretches are long enough for their first factorization to cost little beside their steps. Their length
// does not depend on the threads, so neither does the rounding.
std::vector<Stretch> slide_periods(const std::vector<Period>& periods, const Indices& cuts, std::size_t window) {
  const std::size_t length = std::max<std::size_t>(128, std::min(window, cuts.back()) / 6);
  Indices firsts;
  Indices owners;
  for (std::size_t period = 0; period < periods.size(); ++period) {
    for (std::size_t first = cuts[period]; first < cuts[period + 1]; first += length) {
      firsts.push_back(first);
      owners.push_back(period);
    }
  }
  firsts.push_back(cuts.back());
  std::vector<Stretch> stretches(owners.size());
  parallel_for(owners.size(), [&](std::size_t place) {
    if (!interrupted()) stretches[place] = periods[owners[place]].slide(firsts[place], firsts[place + 1]);
  });
  return stretches;
}

Stretch joined_stretches(std::vector<Stretch> stretches) {
  Stretch all{.last_model = std::move(stretches.back().last_model)};
  for (const Stretch& stretch : stretches) {
    all.leaps.insert(all.leaps.end(), stretch.leaps.begin(), stretch.leaps.end());
    all.predicted.insert(all.predicted.end(), stretch.predicted.begin(), stretch.predicted.end());
    all.half_widths.insert(all.half_widths.end(), stretch.half_widths.begin(), stretch.half_widths.end());
  }
  if (all.leaps.empty())
    throw InputError("The test period's gaps leave no origin with its lags. Use fewer series.lags.");
  return all;
}

void measure_forecasts(const data::Dataset& dataset, const Stretch& all, std::uint64_t seed,
                       report::BacktestResult& result) {
  const data::Series& series = *dataset.series;
  const data::SeriesLayout& layout = *series.forms.front().series;
  const auto count = std::ssize(all.leaps);
  result.forecasts = data::samples_of(series.forms.front().keeping({}), series.history, all.leaps);
  result.predicted = Eigen::Map<const Vector>(all.predicted.data(), count);
  result.half_widths = Eigen::Map<const Vector>(all.half_widths.data(), count);
  result.test_rows = report::distinct_rows(result.forecasts);

  const Vector actual = result.forecasts.actual();
  result.test = model::measure(actual, result.predicted);
  result.coverage =
      static_cast<double>(((actual - result.predicted).array().abs() <= result.half_widths.array()).count()) /
      static_cast<double>(result.half_widths.array().isFinite().count());
  std::vector<Indices> of_step(layout.horizon);
  for (std::size_t place = 0; place < all.leaps.size(); ++place) of_step[all.leaps[place].step - 1].push_back(place);
  for (const Indices& places : of_step)
    result.by_step.push_back(model::measure(actual(places), result.predicted(places)));

  result.baselines = simple_baselines(dataset.train, data::samples_of(dataset.schema, series.history, all.leaps),
                                      data::naive_forecasts(layout, series.history, all.leaps), seed);
}

const data::Series& tested_series(const data::Dataset& dataset) {
  if (dataset.series == nullptr) {
    throw InputError("`backtest` needs a series. Add a [series] table to the pipeline, or use `flockfit run`.");
  }
  if (dataset.series->train_count == dataset.series->history.target.size()) {
    throw InputError("data.test_fraction is 0, which leaves `backtest` no test period. Raise it.");
  }
  return *dataset.series;
}

// Where each period begins among the target's values, and where the last one ends.
Indices period_cuts(const data::Series& series, std::size_t every) {
  const std::size_t end = series.history.target.size();
  Indices cuts{series.train_count};
  while (cuts.back() < end) cuts.push_back(every == 0 || every > end - cuts.back() ? end : cuts.back() + every);
  return cuts;
}

Outcome backtest_series(Session& session, const std::vector<data::Dataset>& forms) {
  const Context& context = session.context();
  const data::Series& series = tested_series(forms.front());
  report::BacktestResult result{.rows = series.history.target.size(),
                                .train_rows = series.train_count,
                                .level = model::usual_level,
                                .notes = series.notes,
                                .warnings = forms.front().warnings};
  result.window = backtest_window(context, series, result.notes);

  const Indices cuts = period_cuts(series, context.pipeline.series ? context.pipeline.series->retune_every : 0);
  if (context.services.watcher != nullptr) {
    context.services.watcher->expect((cuts.size() - 1) * context.pipeline.search->repeats *
                                     context.pipeline.search->limits.evaluations);
  }
  std::vector<Period> periods;
  for (std::size_t period = 0; period + 1 < cuts.size(); ++period) {
    periods.emplace_back(context.part(fmt::format("window {}", period)), series, cuts[period], result.window);
    if (periods.back().was_interrupted()) return {};
    result.retunings.push_back(periods.back().retuning());
  }
  context.announce("Sliding the window");
  std::vector<Stretch> stretches = slide_periods(periods, cuts, result.window);
  if (interrupted()) return {};

  Stretch all = joined_stretches(std::move(stretches));
  measure_forecasts(forms.front(), all, context.pipeline.seed, result);
  result.model = std::move(*all.last_model);
  result.warnings.insert(result.warnings.end(), periods.back().warnings().begin(), periods.back().warnings().end());
  result.seconds = session.seconds();
  session.publish([&](const std::filesystem::path& folder) { report::write_files(folder, result); });
  return {report::summary(result), result.notes, result.warnings};
}

}  // namespace

Outcome backtest(const Job& job) {
  if (job.pipeline.problem) throw InputError("`backtest` needs a series in [data], and this pipeline has a [problem].");
  return study_targets(job, "backtest", backtest_series);
}

}  // namespace flockfit::study
