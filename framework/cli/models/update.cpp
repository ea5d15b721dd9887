#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/models/saved_model.hpp"
#include "data/groups.hpp"
#include "data/series/series.hpp"
#include "data/times.hpp"
#include "io/files.hpp"
#include "io/pipeline/reader.hpp"
#include "io/prepare/prepare.hpp"
#include "io/prepare/timed_table.hpp"
#include "io/table/read_table.hpp"
#include "model/file/model_file.hpp"
#include "model/series/error_track.hpp"
#include "model/series/sliding_model.hpp"

namespace flockfit::cli {
namespace {

// The Cholesky factor of this many samples takes 3.6 GB.
constexpr std::size_t most_updated_samples = 30'000;

// The recent values that the model stores. Those after a gap are not learned yet, and their times may be mistyped, so
// they are dropped if the table brings an earlier value.
data::History recent_values_to_keep(const model::Model& model, const data::TimedTable& timed) {
  const data::SeriesLayout& layout = *model.schema.series;
  data::History memory = layout.recent;
  if (layout.time.empty() || model.times.empty()) return memory;
  data::Observations& target = memory.target;
  const data::TimeIndex learned = std::max(memory.grid.index_of(model.times.back()), target.indices.front());
  memory.grid.zone = timed.zone();
  for (const std::size_t row : timed.order()) {
    const data::TimeIndex index = memory.grid.index_of(timed.times()[row]);
    if (index <= learned || std::isnan(timed.target().values[row]) || target.has(index)) continue;
    target = target.slice(target.indices.front(), index);
    break;
  }
  return memory;
}

// Refuses a jump of about a year or more. If a mistyped year were learned, later updates would skip every correct row
// as too old.
void require_no_mistyped_year(const model::Model& model, const data::History& history, std::size_t known,
                              const data::Table& table) {
  if (!history.grid.spacing.is_dated()) return;
  constexpr double most_of_a_year = 300 * data::seconds_per_day;
  double longest = history.grid.spacing.seconds();
  for (std::size_t place = 1; place < model.times.size(); ++place)
    longest = std::max(longest, model.times[place] - model.times[place - 1]);
  const std::vector<data::TimeIndex>& indices = history.target.indices;
  for (std::size_t place = known; place < indices.size(); ++place) {
    const double gap = history.grid.time_of(indices[place]) - history.grid.time_of(indices[place - 1]);
    if (gap <= std::max(most_of_a_year, 4 * longest)) continue;
    throw InputError(
        "{}: data row {} is dated {}, but the value before it is of {}. If the year is mistyped, correct it. Otherwise "
        "give the rows in between too, or run the model's pipeline on all rows.",
        table.path.string(), history.rows[place], history.grid.text_of(indices[place]),
        history.grid.text_of(indices[place - 1]));
  }
}

// Stores in the schema the lags of the last learned value, and every value after it.
data::Schema with_values_since(data::Schema schema, const data::History& history, data::TimeIndex learned) {
  const data::Observations& target = history.target;
  data::SeriesLayout layout = *schema.series;
  learned = std::clamp(learned, target.indices.front(), target.indices.back());
  layout.recent = layout.recent_history(history, learned, target.indices.back() - learned);
  layout.recent.target = target.slice(layout.recent.target.indices.front(), target.indices.back());
  schema.series = std::make_shared<const data::SeriesLayout>(std::move(layout));
  return schema;
}

// The samples that the table adds to a series. It also moves the schema's recent values on to the end of the table.
data::Samples new_series_samples(const model::Model& model, data::Schema& schema, const data::Table& table,
                                 Outcome& outcome) {
  const data::SeriesLayout& layout = *model.schema.series;
  const data::TimedTable timed(table, layout, schema.target);
  const data::History memory = recent_values_to_keep(model, timed);
  const data::History history = timed.continuing(memory, layout, outcome.notes, outcome.warnings);
  const data::Observations& target = history.target;
  const std::size_t known = memory.target.size();
  require_no_mistyped_year(model, history, known, table);
  if (const data::Observations& before = layout.recent.target; known < before.size()) {
    outcome.notes.push_back(
        fmt::format("Forgot {} from {} on. The model had not learned them, and these rows are earlier.",
                    counted(before.size() - known, "value"), layout.recent.grid.text_of(before.indices[known])));
  }
  const std::string end = history.grid.text_of(target.indices[known - 1]);
  if (target.size() == known) {
    outcome.warnings.push_back(
        fmt::format("{} has no value after {}, the last that the model has learned.", table.path.string(), end));
  } else if (const data::TimeIndex next = target.indices[known - 1] + 1;
             target.indices[known] > next && history.grid.index_of(timed.times()[timed.order().front()]) > next) {
    outcome.warnings.push_back(fmt::format(
        "The model has learned up to {}, and the new rows begin at {}, so the first of them lack their lags. Give the "
        "rows in between too; the whole history will do.",
        end, history.grid.text_of(target.indices[known])));
  } else if (layout.time.empty()) {
    outcome.notes.push_back(
        fmt::format("The series has no times. The last {} count as what follows value {}, the last "
                    "that the model has learned.",
                    counted(target.size() - known, "value"), end));
  }
  data::Samples samples =
      data::samples_of(schema, history, data::training_cases(layout, history, known, target.size()));
  const std::vector<double>& times = samples.times.empty() ? model.times : samples.times;
  schema = with_values_since(
      schema, history,
      layout.time.empty() || times.empty() ? target.indices.back() : history.grid.index_of(times.back()));
  return samples;
}

// Learning a row twice gives it twice the weight, which is right for a repeated measurement and wrong for a mistake.
void warn_of_learned_rows(const model::Model& model, const data::Samples& samples, Notes& warnings) {
  const model::Term& term = model.terms.front();
  const std::size_t repeated =
      data::count_known_rows(term.is_exact ? term.centres : term.inputs(model.rows), data::target_codes(model.targets),
                             term.inputs(samples.x), data::target_codes(samples.y));
  if (2 * repeated <= samples.size()) return;
  warnings.push_back(
      fmt::format("The model had already learned {} of these rows, which now count twice. `update` "
                  "takes new rows only.",
                  repeated));
}

void require_known_classes(const data::Samples& samples, const data::Table& table) {
  for (std::size_t sample = 0; samples.has_classes() && sample < samples.size(); ++sample) {
    if (!samples.y.row(sample).isZero(0)) continue;
    throw InputError(
        "{}: data row {} is of a class that the model does not have. To add a class, run the model's pipeline on all "
        "rows.",
        table.path.string(), samples.rows[sample]);
  }
}

void note_ended_transforms(const model::Model& model, const data::Samples& samples, Notes& notes) {
  if (std::ranges::all_of(model.terms, [&](const model::Term& term) { return term.output.takes(samples.y); })) return;
  notes.push_back(fmt::format("The target falls to {:g}, so the model now learns it without a logarithm or root.",
                              samples.y.minCoeff()));
}

// Refuses an update whose factorization would take too much memory. `all` counts the old samples and the new.
void require_room(const model::Model& model, std::size_t window, std::size_t all, const std::filesystem::path& path) {
  const std::size_t most =
      window == 0 || window > all ? all : std::min(all, window * model.schema.series->origins_per_target);
  if (most > std::max<std::size_t>(most_updated_samples, model.targets.rows())) {
    throw InputError(
        "With the rows of {} the model would hold {} samples, and `update` stops at {}. Run its pipeline on all rows, "
        "or for a series set series.window.",
        path.string(), most, most_updated_samples);
  }
}

// Learns the samples. If the intervals follow the recent errors, the last ones are forecast before they are learned.
model::Model updated_model(const model::Model& model, data::Schema schema, const data::Samples& samples,
                           std::size_t window) {
  model::SlidingModel sliding(model, window);
  const std::size_t count = samples.size();
  std::size_t first_tracked = count;
  if (model.recent_errors) {
    const data::SeriesLayout& layout = *schema.series;
    first_tracked -= std::min(count, model::ErrorTrack::reach(layout) * layout.origins_per_target);
    // The samples of one value would give each other away.
    while (first_tracked > 0 && samples.times[first_tracked - 1] == samples.times[first_tracked]) --first_tracked;
  }
  const data::Samples earlier = samples.subset(data::positions(0, first_tracked));
  const data::Samples last = samples.subset(data::positions(first_tracked, count));
  sliding.learn(earlier);
  std::optional<model::RecentErrors> recent = model.recent_errors;
  if (last.size() > 0) {
    const Vector predicted = sliding.predict(last.x, last.offset);
    recent = model::ErrorTrack(model, last, predicted, model.error_scales(last.x, predicted)).latest();
    sliding.learn(last);
  }
  sliding.verify();
  model::Model updated = sliding.model(std::move(schema));
  updated.recent_errors = recent;
  return updated;
}

std::string update_summary(const model::Model& updated, std::size_t learned, std::size_t all,
                           const std::filesystem::path& out) {
  const std::size_t kept = updated.targets.rows();
  const std::string counts = fmt::format("Learned {} and dropped {}. {} holds {}", counted(learned, "sample"),
                                         all - kept, out.string(), counted(kept, "sample"));
  if (updated.times.empty()) return counts + ".\n";
  return fmt::format("{}, from {} to {}.\n", counts, updated.schema.time_text(updated.times.front()),
                     updated.schema.time_text(updated.times.back()));
}

// Throws InputError unless `out` is a new file or the model itself, or `force` is set.
void require_model_destination(const std::filesystem::path& out, const std::filesystem::path& model, bool force) {
  if (out.empty()) throw InputError("`update` needs --out FILE, where the updated model goes.");
  if (std::filesystem::is_directory(out) ||
      !std::filesystem::is_directory(std::filesystem::absolute(out).parent_path())) {
    throw InputError("--out is '{}'. Name a file in a folder that exists.", out.string());
  }
  std::error_code absent;
  if (force || !std::filesystem::exists(out) || std::filesystem::equivalent(out, model, absent)) return;
  throw InputError("{} exists. Name another file with --out, or add --force to replace it.", out.string());
}

}  // namespace

int update_command(const Invocation& invocation) {
  const std::filesystem::path path = invocation.operands[1];
  const std::filesystem::path out = invocation.text("out");
  if (is_same_file(path, out)) {
    throw InputError("--out is {}, which this update reads. Name another file for the model.", out.string());
  }
  require_model_destination(out, invocation.operands[0], invocation.has("force"));
  const model::Model model = load_model(invocation);
  // --set applies to this table alone, and is not saved with the model.
  const data::ReadOptions read = pipeline::with_settings(model.schema.read, invocation.all("set"));
  if (model.targets.rows() == 0) {
    throw InputError(
        "This model does not hold its training rows, since they were very many or had weights, so it cannot be "
        "updated. Run its pipeline on all rows, or raise model.exact_rows.");
  }
  std::vector<data::KnownColumn> columns = model.schema.known_columns();
  for (data::KnownColumn& column : columns) column.optional = false;
  const data::Table table = data::read_table(path, read, columns);
  Outcome outcome{.notes = table.notes};
  data::Schema schema = model.schema;
  const data::Samples samples = schema.is_series()
                                    ? new_series_samples(model, schema, table, outcome)
                                    : data::plain_samples(schema, table, false, outcome.notes, outcome.warnings);
  require_known_classes(samples, table);
  if (!schema.is_series()) warn_of_learned_rows(model, samples, outcome.warnings);
  note_ended_transforms(model, samples, outcome.notes);
  if (model.robust != Robust::none)
    outcome.notes.emplace_back("New rows get full weight: `update` looks for no outliers.");

  const std::size_t window = schema.is_series() ? schema.series->window : 0;
  const std::size_t all = model.targets.rows() + samples.size();
  require_room(model, window, all, path);
  const model::Model updated = updated_model(model, schema, samples, window);
  write_file(out, model::to_text(updated));
  append(outcome.warnings, model::warn_of_bounds(updated, samples.actual()));
  if (updated.bounds.low < model.bounds.low)
    outcome.notes.push_back(fmt::format("The target falls below {:g}, so predictions now can too.", model.bounds.low));

  outcome.text = update_summary(updated, samples.size(), all, out);
  print_outcome(invocation, outcome);
  return 0;
}

}  // namespace flockfit::cli
