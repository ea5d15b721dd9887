#include "experiments/optimize/optimize.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/models/saved_model.hpp"
#include "data/times.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/dates.hpp"
#include "io/table/words.hpp"

namespace flockfit::cli {
namespace {

/// COLUMN=VALUE, from --fix or --range.
struct ColumnSetting {
  ColumnSetting(const std::string& option, const std::string& text, const std::vector<data::Feature>& inputs)
      : place(fmt::format("--{} {}", option, text)) {
    // Both a name and a level may hold an equals sign.
    const auto input = std::ranges::find_if(
        inputs, [&](const auto& each) { return !each.levels.empty() && text.starts_with(each.name + "="); });
    const std::size_t equals = input == inputs.end() ? text.rfind('=') : input->name.size();
    if (equals == std::string::npos) {
      throw InputError("{} must have the form COLUMN={}", place, option == "fix" ? "VALUE" : "LOW:HIGH");
    }
    column.name = data::trimmed(std::string_view(text).substr(0, equals));
    value = data::trimmed(std::string_view(text).substr(equals + 1));
    if (const auto known = std::ranges::find(inputs, column.name, &data::Feature::name); known != inputs.end()) {
      column = *known;
      is_input = true;
    }
  }

  /// NaN if the text is not a number, or not a time for a column of times.
  [[nodiscard]] double number(std::string_view text) const {
    if (column.is_time) return data::read_date(text)[data::year_first];
    // The levels of a designed experiment are written -1 and +1.
    text = data::trimmed(text);
    return data::plain_number(text.substr(text.starts_with('+') ? 1 : 0));
  }

  [[nodiscard]] Range range() const {
    // A time holds colons of its own, so each colon is tried.
    for (std::size_t colon = value.find(':'); colon != std::string::npos; colon = value.find(':', colon + 1)) {
      const Range ends{colon == 0 ? -HUGE_VAL : number(value.substr(0, colon)),
                       colon + 1 == value.size() ? HUGE_VAL : number(value.substr(colon + 1))};
      if (!std::isnan(ends.low) && !std::isnan(ends.high)) return ends;
    }
    throw InputError("{} must have the form COLUMN=LOW:HIGH, in which either end may be left out", place);
  }

  std::string place;
  data::Feature column;
  bool is_input = false;
  std::string value;
};

void read_columns(const Invocation& invocation, const std::vector<data::Feature>& inputs,
                  experiments::OptimizeRequest& request) {
  const auto add_range = [&](const ColumnSetting& setting, Range range) {
    if (request.ranges.emplace(setting.column.name, range).second) return;
    throw InputError("{}: '{}' is already fixed or ranged; keep one", setting.place, setting.column.name);
  };
  for (const std::string& text : invocation.all("fix")) {
    const ColumnSetting setting("fix", text, inputs);
    const double number = setting.number(setting.value);
    if (!std::isnan(number) && setting.column.levels.empty()) {
      add_range(setting, {number, number});
    } else if (setting.column.levels.empty() && setting.is_input) {
      throw InputError("{} must give a {}", setting.place,
                       setting.column.is_time ? "time, such as 2024-03-31 18:00" : "number, such as 0.5");
    } else {
      request.levels[setting.column.name].push_back(setting.value);
    }
  }
  for (const std::string& text : invocation.all("range")) {
    const ColumnSetting setting("range", text, inputs);
    add_range(setting, setting.range());
  }
}

std::string answers_csv(const std::vector<experiments::AnswerColumn>& columns) {
  data::CsvWriter csv;
  for (const experiments::AnswerColumn& column : columns) csv.cell(column.heading.name);
  csv.end_row();
  for (std::size_t row = 0; row < columns.front().values.size(); ++row) {
    for (const auto& [heading, values] : columns) {
      if (std::isnan(values[row]) || heading.type() == data::ColumnType::number) {
        csv.cell(values[row]);
      } else {
        csv.cell(heading.is_time ? data::format_time(values[row])
                                 : heading.levels[static_cast<std::size_t>(values[row])]);
      }
    }
    csv.end_row();
  }
  return csv.text();
}

}  // namespace

int optimize_command(const Invocation& invocation) {
  std::vector<model::Model> models;
  for (std::size_t k = 0; k < invocation.operands.size(); ++k) models.push_back(load_model(invocation, k));
  experiments::OptimizeRequest request{.maximize = invocation.all("maximize"),
                                       .minimize = invocation.all("minimize"),
                                       .whole = invocation.all("whole"),
                                       .continuous = invocation.all("continuous"),
                                       .constraints = invocation.all("constraint"),
                                       .extrapolate = invocation.has("extrapolate"),
                                       .propose = invocation.count("propose").value_or(0)};
  request.points = invocation.count("points").value_or(request.points);
  request.level = invocation.number("interval").value_or(request.level);
  request.search = {.seed = invocation.count("seed").value_or(0),
                    .optimizer = invocation.text("optimizer"),
                    .limits = {.evaluations = invocation.count("evaluations").value_or(0)}};
  read_columns(invocation, experiments::inputs_of(models), request);
  const experiments::OptimizeResult result = experiments::optimize(models, request, invocation.catalog());
  print_outcome(invocation, {answers_csv(result.columns), result.notes, result.warnings});
  return 0;
}

}  // namespace flockfit::cli
