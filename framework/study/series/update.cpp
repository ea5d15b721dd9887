#include "study/series/update.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/wording.hpp"
#include "data/equal_rows.hpp"
#include "data/plain_dataset.hpp"
#include "data/series/history.hpp"
#include "data/series/sampling.hpp"
#include "model/file/model_file.hpp"
#include "study/series/sliding_model.hpp"

namespace flockfit::study {
namespace {

// Their factor takes 3.6 GB.
constexpr std::size_t most_updated_samples = 30'000;

// Moves the schema's memory on to the table's end.
data::Samples new_series_samples(data::Schema& schema, const data::Table& table, Outcome& outcome) {
  const data::SeriesLayout& layout = *schema.series;
  const data::TimedTable timed(table, layout, schema.target);
  const data::History history = timed.continuing(layout.recent, layout, outcome.notes, outcome.warnings);
  const data::Track& target = history.target;
  const std::size_t known = layout.recent.target.size();
  const std::string end = history.grid.text_of(target.slots[known - 1]);
  if (target.size() == known) {
    outcome.warnings.push_back(
        fmt::format("{} has no value after {}, the last that the model has learned.", table.path.string(), end));
  } else if (const data::Slot next = target.slots[known - 1] + 1;
             target.slots[known] > next && history.grid.slot_of(timed.times()[timed.order().front()]) > next) {
    outcome.warnings.push_back(fmt::format(
        "The model has learned up to {}, and the new rows begin at {}, so the first of them lack their lags. Give the "
        "rows in between too; the whole history will do.",
        end, history.grid.text_of(target.slots[known])));
  } else if (layout.time.empty()) {
    outcome.notes.push_back(
        fmt::format("The series has no times. The last {} count as what follows value {}, the last "
                    "that the model has learned.",
                    counted(target.size() - known, "value"), end));
  }
  data::Samples samples = data::samples_of(schema, history, data::training_leaps(layout, target, known, target.size()));
  schema = data::remembering(schema, history, target.size());
  return samples;
}

// Learning a row twice gives it twice the weight, which is right for a repeated measurement and wrong for a mistake.
void warn_of_learned_rows(const model::Model& model, const data::Samples& samples, Notes& warnings) {
  const std::size_t repeated = data::count_known_rows(model.terms.front().centres, model.targets,
                                                      data::scaled(model.terms.front().scaling, samples.x), samples.y);
  if (2 * repeated <= samples.size()) return;
  warnings.push_back(
      fmt::format("The model had already learned {} of these rows, which now count twice. `update` "
                  "takes new rows only.",
                  repeated));
}

// `all` counts the old samples and the new.
void require_room(const model::Model& model, std::size_t window, std::size_t all, const std::filesystem::path& path) {
  const std::size_t most =
      window == 0 || window > all ? all : std::min(all, window * model.schema.series->origins_per_target);
  if (most > std::max<std::size_t>(most_updated_samples, model.targets.size())) {
    throw InputError(
        "With the rows of {} the model would hold {} samples, and `update` stops at {}. Run its pipeline on all rows, "
        "or for a series set series.window.",
        path.string(), most, most_updated_samples);
  }
}

std::string update_summary(const model::Model& updated, std::size_t learned, std::size_t all,
                           const std::filesystem::path& out) {
  const std::size_t kept = updated.targets.size();
  const std::string counts = fmt::format("Learned {} and dropped {}. {} holds {}", counted(learned, "sample"),
                                         all - kept, out.string(), counted(kept, "sample"));
  if (updated.times.empty()) return counts + ".\n";
  return fmt::format("{}, from {} to {}.\n", counts, updated.schema.time_text(updated.times.front()),
                     updated.schema.time_text(updated.times.back()));
}

}  // namespace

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

Outcome update(const model::Model& model, const std::filesystem::path& path, const data::ReadOptions& read,
               const std::filesystem::path& out) {
  if (model.targets.size() == 0) {
    throw InputError(
        "This model approximates a large table and does not hold its training rows, so it cannot be "
        "updated. Run its pipeline on all rows, or raise model.exact_rows.");
  }
  std::vector<data::KnownColumn> columns = model.schema.known_columns();
  for (data::KnownColumn& column : columns) column.optional = false;
  const data::Table table = data::read_table(path, read, columns);
  Outcome outcome{.notes = table.notes};
  data::Schema schema = model.schema;
  const data::Samples samples = schema.is_series()
                                    ? new_series_samples(schema, table, outcome)
                                    : data::plain_samples(schema, table, false, outcome.notes, outcome.warnings);
  if (!schema.is_series()) warn_of_learned_rows(model, samples, outcome.warnings);
  if (model.robust != model::Robust::none)
    outcome.notes.emplace_back("New rows get full weight: `update` looks for no outliers.");

  const std::size_t window = schema.is_series() ? schema.series->window : 0;
  const std::size_t all = model.targets.size() + samples.size();
  require_room(model, window, all, path);
  SlidingModel sliding(model, window);
  sliding.learn(samples.x, samples.y, samples.times);
  const model::Model updated = sliding.model(schema);
  write_file(out, model::to_text(updated));

  outcome.text = update_summary(updated, samples.size(), all, out);
  return outcome;
}

}  // namespace flockfit::study
