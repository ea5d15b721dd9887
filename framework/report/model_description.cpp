#include "report/model_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "model/file/term_json.hpp"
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
    for (std::size_t column = 0; column < feature.columns(); ++column) names.push_back(feature.column_name(column));
  }
  return names;
}

/// For a model with one linear term: its coefficients in the data's own units.
std::optional<StraightLine> straight_line(const model::Model& model) {
  const model::Term& term = model.terms.front();
  const bool is_plain = model.terms.size() == 1 && model.schema.classes.empty() && term.inputs.recombination.empty() &&
                        term.output.kind == Transform::none;
  const auto weights = is_plain ? term.linear_weights() : std::nullopt;
  if (!weights) return std::nullopt;
  StraightLine line{.intercept = term.weight * term.bias[0]};
  const std::vector<std::string> names = model_column_names(model.schema);
  for (std::size_t column = 0; column < names.size(); ++column) {
    const data::ColumnScaling& rule = term.inputs.columns[column];
    const double slope = term.weight * (*weights)(static_cast<Eigen::Index>(column), 0) / rule.spread;
    line.intercept -= slope * rule.centre;
    line.slopes.push_back(
        {rule.power == 1 ? names[column] : fmt::format("yeo_johnson({}, {})", names[column], rule.power), slope});
  }
  return line;
}

std::string with_sign(double number) {
  return fmt::format("{} {:.9g}", number < 0 ? '-' : '+', std::abs(number));
}

std::string expansion_text(const model::Term& term) {
  const std::size_t cells = term.cells.list.size();
  const std::string sum =
      fmt::format("sum of alpha_i K(x, z_i) over {} z_i {}{}", counted(term.alpha.rows(), "centre"),
                  with_sign(term.bias[0]), cells == 0 ? "" : " + the nearest of " + counted(cells, "local model"));
  return term.weight == 1 ? sum : fmt::format("{:.9g} * ({})", term.weight, sum);
}

std::string equation(const model::Model& model, const std::optional<StraightLine>& line) {
  const std::string base = model::base_name(model.schema);
  std::string text = fmt::format("{} = {}", model.schema.target, base.empty() ? "" : base + " + ");
  if (line) {
    text += fmt::format("{:.9g}", line->intercept);
    for (const Named& slope : line->slopes) text += fmt::format(" {} * {}", with_sign(slope.value), slope.name);
    return text;
  }
  const char* lead = "";
  for (const model::Term& term : model.terms) text += std::exchange(lead, " + ") + expansion_text(term);
  return text;
}

std::string line_table(const StraightLine& line) {
  TextTable table{{{"term", "slope"}}};
  for (const Named& slope : line.slopes) table.rows.push_back({slope.name, fmt::format("{:.9g}", slope.value)});
  table.rows.push_back({"intercept", fmt::format("{:.9g}", line.intercept)});
  return table.text();
}

std::string kernel_text(const model::Term& term) {
  std::string text = fmt::format("Kernel {}, with gamma = {:.9g}", term.kernel->configured().label, term.gamma);
  for (std::size_t index = 0; index < term.values.size(); ++index) {
    const host::Parameter& parameter = term.kernel->parameters()[index];
    if (!parameter.has(FLOCKFIT_PER_FEATURE))
      text += fmt::format(", {} = {:.9g}", parameter.name, term.values[index][0]);
  }
  const char* lead = "\n  K(x, z) = ";
  for (const std::string& line : split(term.formula(), '\n')) {
    if (!line.empty()) text += std::exchange(lead, "\n  ") + line;
  }
  return text + '\n';
}

std::string column_text(const model::Model& model, const model::Term& term) {
  const bool transformed = std::ranges::any_of(term.inputs.columns, [](const auto& rule) { return rule.power != 1; });
  TextTable table{{{"column"}}};
  for (const std::string& name : model_column_names(model.schema)) table.rows.push_back({name});
  const auto add = [&](const std::string& heading, const auto& value_of) {
    table.rows[0].push_back(heading);
    for (std::size_t row = 1; row < table.rows.size(); ++row) table.rows[row].push_back(figure(value_of(row - 1)));
  };
  add("lowest", [&](std::size_t column) { return model.extents[column].low; });
  add("highest", [&](std::size_t column) { return model.extents[column].high; });
  add("if missing", [&](std::size_t column) { return term.inputs.columns[column].fill; });
  if (transformed) add("power", [&](std::size_t column) { return term.inputs.columns[column].power; });
  add("centre", [&](std::size_t column) { return term.inputs.columns[column].centre; });
  add("spread", [&](std::size_t column) { return term.inputs.columns[column].spread; });
  for (std::size_t index = 0; index < term.values.size(); ++index) {
    const host::Parameter& parameter = term.kernel->parameters()[index];
    if (!parameter.has(FLOCKFIT_PER_FEATURE)) continue;
    add(parameter.name, [&](std::size_t column) { return term.values[index][column]; });
  }
  return fmt::format("The kernel sees x = ({} - centre) / spread:\n{}",
                     transformed ? "yeo_johnson(value, power)" : "value", table.text());
}

}  // namespace

std::string describe(const model::Model& model) {
  const auto line = straight_line(model);
  std::string text = equation(model, line) + "\n\n";
  if (line) text += line_table(*line) + '\n';
  for (std::size_t k = 0; k < model.terms.size(); ++k) {
    if (model.terms.size() > 1) text += fmt::format("{}Term {}. ", k == 0 ? "" : "\n", k + 1);
    text += kernel_text(model.terms[k]) + '\n' + column_text(model, model.terms[k]);
  }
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
  Json document{
      {"target", model.schema.target}, {"features", schema.at("features")}, {"equation", equation(model, line)}};
  for (const model::Term& term : model.terms) {
    document["terms"].push_back({{"weight", term.weight},
                                 {"kernel", term.kernel->configured().label},
                                 {"parameters", model::parameters_json(term)},
                                 {"formula", split(term.formula(), '\n')},
                                 {"centres", term.alpha.rows()},
                                 {"bias", term.bias[0]},
                                 {"scaling", term.inputs.columns}});
  }
  if (model.terms.size() == 1) document.update(Json(document["terms"][0]));
  if (line) {
    document["intercept"] = line->intercept;
    document["slopes"] = named_json(line->slopes);
  }
  return json_text(document);
}

}  // namespace flockfit::report
