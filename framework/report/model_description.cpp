#include "report/model_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "base/wording.hpp"
#include "model/file/regressor_json.hpp"
#include "model/linear.hpp"
#include "report/json_text.hpp"
#include "report/result_json.hpp"
#include "report/text_table.hpp"

namespace flockfit::report {
namespace {

struct StraightLine {
  double intercept = 0;
  std::vector<Named> slopes;
};

/// A category has a column for each level, "colour=red", which is 1 or 0.
std::vector<std::string> model_column_names(const data::Schema& schema) {
  std::vector<std::string> names;
  for (const data::Feature& feature : schema.features) {
    if (feature.levels.empty()) names.push_back(feature.name);
    for (const std::string& level : feature.levels) names.push_back(feature.name + "=" + level);
  }
  return names;
}

/// In the data's own units, with the scaling undone.
std::optional<StraightLine> straight_line(const model::Model& model) {
  const auto weights = model::linear_weights(model.regressor);
  if (!weights) return std::nullopt;
  StraightLine line{.intercept = model.regressor.bias};
  const std::vector<std::string> names = model_column_names(model.schema);
  for (std::size_t column = 0; column < names.size(); ++column) {
    const data::ColumnScaling& rule = model.regressor.scaling[column];
    const double slope = (*weights)[static_cast<Eigen::Index>(column)] / rule.spread;
    line.intercept -= slope * rule.centre;
    line.slopes.push_back(
        {rule.power == 1 ? names[column] : fmt::format("yeo_johnson({}, {})", names[column], rule.power), slope});
  }
  return line;
}

std::string signed_term(double number) {
  return fmt::format("{} {:.9g}", number < 0 ? '-' : '+', std::abs(number));
}

std::string equation(const model::Model& model, const std::optional<StraightLine>& line) {
  const std::string base = model::base_name(model.schema);
  const std::string start = fmt::format("{} = {}", model.schema.target, base.empty() ? "" : base + " + ");
  if (!line) {
    const std::size_t cells = model.regressor.cells.list.size();
    return fmt::format("{}sum of alpha_i K(x, z_i) over {} z_i {}{}", start,
                       counted(model.regressor.alpha.size(), "centre"), signed_term(model.regressor.bias),
                       cells == 0 ? "" : " + the like sum of the nearest of " + counted(cells, "local model"));
  }
  std::string text = fmt::format("{}{:.9g}", start, line->intercept);
  for (const Named& slope : line->slopes) text += fmt::format(" {} * {}", signed_term(slope.value), slope.name);
  return text;
}

std::string line_table(const StraightLine& line) {
  TextTable table{{{"term", "slope"}}};
  for (const Named& slope : line.slopes) table.rows.push_back({slope.name, fmt::format("{:.9g}", slope.value)});
  table.rows.push_back({"intercept", fmt::format("{:.9g}", line.intercept)});
  return table.text();
}

std::string kernel_text(const model::Regressor& regressor) {
  std::string text =
      fmt::format("Kernel {}, with gamma = {:.9g}", regressor.kernel->configured().label, regressor.gamma);
  for (std::size_t index = 0; index < regressor.values.size(); ++index) {
    const host::Parameter& parameter = regressor.kernel->parameters()[index];
    if (!parameter.has(FLOCKFIT_PER_FEATURE))
      text += fmt::format(", {} = {:.9g}", parameter.name, regressor.values[index][0]);
  }
  const char* lead = "\n  K(x, z) = ";
  for (const std::string& line : split(regressor.formula(), '\n')) {
    if (!line.empty()) text += std::exchange(lead, "\n  ") + line;
  }
  return text + '\n';
}

std::string column_text(const model::Model& model) {
  const model::Regressor& regressor = model.regressor;
  const bool transformed = std::ranges::any_of(regressor.scaling, [](const auto& rule) { return rule.power != 1; });
  TextTable table{{{"column"}}};
  for (const std::string& name : model_column_names(model.schema)) table.rows.push_back({name});
  const auto add = [&](const std::string& heading, const auto& value_of) {
    table.rows[0].push_back(heading);
    for (std::size_t row = 1; row < table.rows.size(); ++row) table.rows[row].push_back(figure(value_of(row - 1)));
  };
  add("lowest", [&](std::size_t column) { return model.extents[column].low; });
  add("highest", [&](std::size_t column) { return model.extents[column].high; });
  add("if missing", [&](std::size_t column) { return regressor.scaling[column].fill; });
  if (transformed) add("power", [&](std::size_t column) { return regressor.scaling[column].power; });
  add("centre", [&](std::size_t column) { return regressor.scaling[column].centre; });
  add("spread", [&](std::size_t column) { return regressor.scaling[column].spread; });
  for (std::size_t index = 0; index < regressor.values.size(); ++index) {
    const host::Parameter& parameter = regressor.kernel->parameters()[index];
    if (!parameter.has(FLOCKFIT_PER_FEATURE)) continue;
    add(parameter.name, [&](std::size_t column) { return regressor.values[index][column]; });
  }
  return fmt::format("The kernel sees x = ({} - centre) / spread:\n{}",
                     transformed ? "yeo_johnson(value, power)" : "value", table.text());
}

}  // namespace

std::string describe(const model::Model& model) {
  const auto line = straight_line(model);
  std::string text = equation(model, line) + "\n\n";
  if (line) text += line_table(*line) + '\n';
  text += kernel_text(model.regressor) + '\n' + column_text(model);
  if (model.intervals.reach(model::usual_level)) {
    text += fmt::format("\nA {} interval is the prediction ± {}{}.\n", percent(model::usual_level),
                        figure(model.intervals.half_width(model::usual_level)),
                        model.schema.is_series() ? ", one step ahead" : "");
  }
  return text;
}

std::string describe_as_json(const model::Model& model) {
  const auto line = straight_line(model);
  const Json schema = model.schema;
  Json document{{"target", model.schema.target},
                {"features", schema.at("features")},
                {"kernel", model.regressor.kernel->configured().label},
                {"parameters", model::parameters_json(model.regressor)},
                {"formula", split(model.regressor.formula(), '\n')},
                {"equation", equation(model, line)},
                {"centres", model.regressor.alpha.size()},
                {"bias", model.regressor.bias},
                {"scaling", model.regressor.scaling}};
  if (line) {
    document["intercept"] = line->intercept;
    document["slopes"] = named_json(line->slopes);
  }
  return json_text(document);
}

}  // namespace flockfit::report
