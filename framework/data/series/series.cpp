#include "data/series/series.hpp"

#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/series/sampling.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t most_test_forecasts = 250'000;

// A stride that shares a factor with the season would start every forecast at the same few hours.
std::size_t origin_stride(const SeriesLayout& layout, std::size_t values) {
  std::size_t stride = std::min(values * layout.horizon / most_test_forecasts + 1, layout.horizon);
  while (std::gcd(stride, layout.season) > 1) --stride;
  return stride;
}

void warn_of_known_leaks(const Dataset& levels, Notes& warnings) {
  const std::vector<Input>& inputs = levels.schema.series->inputs;
  Indices known = positions(0, inputs.size());
  std::erase_if(known, [&](std::size_t feature) { return inputs[feature].source != Source::at_target; });
  warn_of_leaks(levels.schema.features, known, levels.train, warnings);
}

std::size_t targets_among(const std::vector<Leap>& leaps) {
  std::size_t count = 0;
  for (std::size_t place = 0; place < leaps.size(); ++place)
    count += place == 0 || leaps[place].target() != leaps[place - 1].target();
  return count;
}

}  // namespace

std::vector<Dataset> series_datasets(const Series& series, std::size_t first, std::size_t cut, std::size_t end) {
  const SeriesLayout& layout = *series.forms.front().series;
  const Track& target = series.history.target;
  const std::size_t stride = origin_stride(layout, end - cut);
  const std::vector<Leap> train = training_leaps(layout, target, first, cut);
  const std::vector<Leap> test = test_leaps(layout, target, cut, end, target.slots[cut - 1], stride);
  if (train.size() < 2) {
    throw InputError(
        "The series' gaps leave no rows with their lags, at a spacing of {}. Use fewer series.lags, or "
        "remove the time column to take the rows in their order.",
        layout.spacing.text());
  }
  Dataset shared{.rows = end - first,
                 .ordered = true,
                 .naive = naive_forecasts(layout, series.history, test),
                 .notes = series.notes,
                 .warnings = series.warnings};
  if (stride > 1)
    shared.notes.push_back(fmt::format("The test period is long, so forecasts start at one origin in {}.", stride));
  if (const std::size_t skipped = end - cut - targets_among(test); skipped > 0) {
    shared.notes.push_back(
        fmt::format("{} after a gap had too little history for a forecast.", counted(skipped, "test value")));
  }
  std::vector<Dataset> datasets(series.forms.size(), shared);
  for (std::size_t form = 0; form < datasets.size(); ++form) {
    Dataset& dataset = datasets[form];
    dataset.schema = remembering(series.forms[form], series.history, cut);
    dataset.form = dataset.schema.series->changes ? "change" : "level";
    dataset.train = samples_of(dataset.schema, series.history, train);
    dataset.test = samples_of(dataset.schema, series.history, test);
  }
  warn_of_known_leaks(datasets.front(), shared.warnings);
  for (Dataset& dataset : datasets) dataset.warnings = shared.warnings;
  return datasets;
}

}  // namespace flockfit::data
