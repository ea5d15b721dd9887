#include "report/input_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

using data::Column;
using data::ColumnType;

struct ColumnSummary {
  std::size_t missing = 0;
  double mean = std::numeric_limits<double>::quiet_NaN();
  double minimum = mean;
  double maximum = mean;

  ColumnSummary() = default;
  explicit ColumnSummary(const Column& column) {
    // Each value is scaled down, so that the sum cannot overflow. Scaling by a power of two loses no precision.
    constexpr double shrink = 0x1p-32;
    double sum = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    std::size_t present = 0;
    for (const double value : column.values) {
      if (std::isnan(value)) continue;
      ++present;
      sum += value * shrink;
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
    }
    missing = column.values.size() - present;
    if (present == 0) return;
    mean = sum / static_cast<double>(present) / shrink;
    minimum = lowest;
    maximum = highest;
  }
};

std::vector<ColumnSummary> column_summaries(const data::Table& table) {
  std::vector<ColumnSummary> summaries(table.columns.size());
  constexpr std::size_t cells_worth_a_thread = 1 << 17;
  parallel_blocks(summaries.size(), cells_worth_a_thread / (table.rows() + 1) + 1,
                  [&](std::size_t first, std::size_t size) {
                    for (std::size_t index = first; index < first + size; ++index)
                      summaries[index] = ColumnSummary(table.columns[index]);
                  });
  return summaries;
}

std::vector<std::string> sorted_levels(const Column& column) {
  std::vector<std::string> levels = column.levels;
  std::ranges::sort(levels);
  return levels;
}

std::string values_text(const Column& column, const ColumnSummary& summary) {
  constexpr std::size_t most_levels_shown = 5;
  if (summary.missing == column.values.size()) return "none";
  if (column.type == ColumnType::number) {
    return fmt::format("{} to {}, mean {}", figure(summary.minimum), figure(summary.maximum), figure(summary.mean));
  }
  if (column.type == ColumnType::time) {
    return fmt::format("{} to {}", column.time_text(summary.minimum), column.time_text(summary.maximum));
  }
  if (column.type == ColumnType::text) return counted(column.levels.size(), "different value");
  return first_few(sorted_levels(column), most_levels_shown);
}

Json column_as_json(const Column& column, const ColumnSummary& summary) {
  Json entry{{"name", column.name}, {"type", name_of(column.type)}, {"missing", summary.missing}};
  if (column.type == ColumnType::number) {
    entry["mean"] = summary.mean;
    entry["min"] = summary.minimum;
    entry["max"] = summary.maximum;
  } else if (column.type == ColumnType::time) {
    entry["min"] = column.time_text(summary.minimum);
    entry["max"] = column.time_text(summary.maximum);
  } else if (column.type == ColumnType::category) {
    entry["levels"] = sorted_levels(column);
  }
  return entry;
}

std::string toml_comment(std::string line) {
  std::ranges::replace_if(
      line, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return "# " + line + "\n";
}

std::string plan_comments(const PlanDescription& plan) {
  if (!plan.fit) return "";
  const data::Dataset& dataset = plan.fit->dataset();
  std::string text = toml_comment("Target: " + dataset.schema.target);
  text += toml_comment("Features: " + join(dataset.schema.feature_names(), ", "));
  text += toml_comment(fmt::format("Rows: {} for training, {} for the test{}", dataset.train.target_count(),
                                   dataset.test.target_count(), dataset.ordered ? ", in time order" : ""));
  text += toml_comment("Split: " + dataset.split.reason);
  for (const tune::Trial& trial : plan.fit->trials) {
    text += toml_comment("Parameters for " + trial.name + ":");
    for (const host::Parameter& parameter : trial.design.parameters.flat()) {
      text += toml_comment(parameter.is_fixed()
                               ? fmt::format("  {} = {:g}", parameter.name, parameter.low)
                               : fmt::format("  {} from {:g} to {:g}", parameter.name, parameter.low, parameter.high));
    }
  }
  for (const std::string& note : dataset.notes) text += toml_comment("Note: " + note);
  for (const std::string& warning : dataset.warnings) text += toml_comment("Warning: " + warning);
  return text + "\n";
}

Json plan_json(const PlanDescription& plan) {
  Json json = Json::object();
  if (plan.fit) {
    const data::Dataset& dataset = plan.fit->dataset();
    json["data"] = data_json(dataset);
    json["notes"] = dataset.notes;
    json["warnings"] = dataset.warnings;
    for (const tune::Trial& trial : plan.fit->trials) {
      for (const host::Parameter& parameter : trial.design.parameters.flat()) {
        json["trials"][trial.name][parameter.name] = {parameter.low, parameter.high};
      }
    }
  }
  json["pipeline"] = plan.pipeline;
  return json;
}

}  // namespace

std::string describe(const data::Table& table) {
  TextTable lines{{{"", "column", "type", "missing", "values"}}};
  for (const ColumnSummary& summary : column_summaries(table)) {
    const Column& column = table.columns[lines.rows.size() - 1];
    const std::string aliases = column.aliases.empty() ? "" : fmt::format(" ({})", join(column.aliases, ", "));
    lines.rows.push_back({std::to_string(lines.rows.size()), column.name + aliases, name_of(column.type),
                          std::to_string(summary.missing), values_text(column, summary)});
  }
  return fmt::format("{}: {}, {}{}\n\n{}", table.path.string(), counted(table.rows(), "row"),
                     counted(table.columns.size(), "column"), table.has_header ? "" : ", no header", lines.text());
}

std::string describe_as_json(const data::Table& table) {
  Json columns = Json::array();
  for (const ColumnSummary& summary : column_summaries(table)) {
    columns.push_back(column_as_json(table.columns[columns.size()], summary));
  }
  return json_text({{"rows", table.rows()}, {"columns", std::move(columns)}});
}

std::string describe(const std::vector<PlanDescription>& plans) {
  std::vector<std::string> texts(plans.size());
  std::ranges::transform(plans, texts.begin(),
                         [](const PlanDescription& plan) { return plan_comments(plan) + plan.pipeline; });
  return join(texts, "\n");
}

std::string describe_as_json(const std::vector<PlanDescription>& plans) {
  Json all = Json::array();
  for (const PlanDescription& plan : plans) all.push_back(plan_json(plan));
  return json_text(plans.size() == 1 ? all.front() : all);
}

}  // namespace flockfit::report
