#include "report/model_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "base/names.hpp"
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
  const bool classes = term.alpha.cols() > 1;
  const model::TargetMap& output = term.output;
  std::string sum =
      fmt::format("sum of alpha_i{} K(x, z_i) over {} z_i {}{}", classes ? "[class]" : "",
                  counted(term.alpha.rows(), "centre"), classes ? "+ bias[class]" : with_sign(term.bias[0]),
                  cells == 0 ? "" : " + the nearest of " + counted(cells, "local model"));
  if (output.kind == Transform::log) {
    sum = fmt::format("{:.9g} * exp({}){}", output.correction, sum,
                      output.shift == 0 ? "" : " " + with_sign(-output.shift));
  } else if (output.kind == Transform::sqrt) {
    sum = fmt::format("max({}, 0)^2 {}", sum, with_sign(output.correction));
  }
  return term.weight == 1 ? sum : fmt::format("{:.9g} * ({})", term.weight, sum);
}

/// All of the equation but the sum of the terms.
std::string equation_start(const model::Model& model) {
  if (!model.schema.classes.empty()) return "f[class] = ";
  const std::string base = model::base_name(model.schema);
  return fmt::format("{} = {}", model.schema.target, base.empty() ? "" : base + " + ");
}

std::string equation(const model::Model& model, const std::optional<StraightLine>& line) {
  std::string text = equation_start(model);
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

/// Such as "SNV, differences"; "-" if the term takes its columns as they are.
std::string recombination_name(const data::Recombination& recombination) {
  Notes steps;
  if (!recombination.normalized.empty()) steps.emplace_back("SNV");
  if (!recombination.subtractions.empty()) steps.emplace_back("differences");
  return steps.empty() ? "-" : join(steps, ", ");
}

std::string recombination_text(const std::vector<std::string>& names, const data::Recombination& recombination) {
  std::string text;
  for (const data::Spectrum& spectrum : recombination.normalized) {
    text += fmt::format("Each row's values from {} to {} first get mean 0 and standard deviation 1 (SNV).\n",
                        names[spectrum.first], names[spectrum.first + spectrum.count - 1]);
  }
  Notes steps;
  for (const auto& [column, other] : recombination.subtractions) steps.push_back(names[column] + " -= " + names[other]);
  if (!steps.empty()) text += fmt::format("Before scaling, columns become differences: {}.\n", first_few(steps, 4));
  return text;
}

TextTable extent_table(const model::Model& model) {
  TextTable table{{{"column", "lowest", "highest"}}};
  for (const std::string& name : model_column_names(model.schema)) {
    const auto& [low, high] = model.extents[table.rows.size() - 1];
    table.rows.push_back({name, figure(low), figure(high)});
  }
  return table;
}

std::string column_text(const model::Model& model, const model::Term& term) {
  const bool transformed = std::ranges::any_of(term.inputs.columns, [](const auto& rule) { return rule.power != 1; });
  const data::Recombination& recombination = term.inputs.recombination;
  TextTable table = extent_table(model);
  const auto add = [&](const std::string& heading, const auto& value_of) {
    table.rows[0].push_back(heading);
    for (std::size_t row = 1; row < table.rows.size(); ++row) table.rows[row].push_back(figure(value_of(row - 1)));
  };
  add("if missing", [&](std::size_t column) {
    return recombination.empty() ? term.inputs.columns[column].fill : recombination.fills[column];
  });
  if (transformed) add("power", [&](std::size_t column) { return term.inputs.columns[column].power; });
  add("centre", [&](std::size_t column) { return term.inputs.columns[column].centre; });
  add("spread", [&](std::size_t column) { return term.inputs.columns[column].spread; });
  for (std::size_t index = 0; index < term.values.size(); ++index) {
    const host::Parameter& parameter = term.kernel->parameters()[index];
    if (!parameter.has(FLOCKFIT_PER_FEATURE)) continue;
    add(parameter.name, [&](std::size_t column) { return term.values[index][column]; });
  }
  return fmt::format("{}The kernel sees x = ({} - centre) / spread:\n{}",
                     recombination_text(model_column_names(model.schema), recombination),
                     transformed ? "yeo_johnson(value, power)" : "value", table.text());
}

std::string single_text(const model::Model& model) {
  const auto line = straight_line(model);
  const model::Term& term = model.terms.front();
  std::string text = equation(model, line) + "\n";
  if (term.output.kind != Transform::none) {
    text +=
        fmt::format("Where the sum is over {:.9g}, the prediction goes on as a straight line.\n", term.output.highest);
  }
  return text + '\n' + (line ? line_table(*line) + '\n' : "") + kernel_text(term) + '\n' + column_text(model, term);
}

std::string ensemble_text(const model::Model& model) {
  TextTable table{{{"term", "weight", "kernel", "gamma", "centres", "transform", "recombined"}}};
  for (const model::Term& term : model.terms) {
    table.rows.push_back({std::to_string(table.rows.size()), figure(term.weight), term.kernel->configured().label,
                          figure(term.gamma), std::to_string(term.alpha.rows()), name_of(term.output.kind),
                          recombination_name(term.inputs.recombination)});
  }
  return fmt::format("{}the weighted sum of {}. --json gives each one's formula, parameters and scaling.\n\n{}\n{}",
                     equation_start(model), counted(model.terms.size(), "LS-SVM"), table.text(),
                     extent_table(model).text());
}

std::string class_text(const model::Model& model) {
  TextTable table{{{"class", "offset"}}};
  if (model.class_weights.size() > 0) table.rows[0].emplace_back("weight");
  for (std::size_t k = 0; k < model.schema.classes.size(); ++k) {
    table.rows.push_back({model.schema.classes[k], figure(model.link.offsets[k])});
    if (model.class_weights.size() > 0) table.rows.back().push_back(figure(model.class_weights[k]));
  }
  return fmt::format(
      "The probabilities of {} are softmax({} * f {} * log(f) + offset).\nIn the logarithm, f is kept above 0. "
      "The predicted class has the highest probability{}.\n{}",
      model.schema.target, fmt::format("{:.9g}", model.link.linear), with_sign(model.link.logarithmic),
      model.class_weights.size() > 0 ? " times weight" : "", table.text());
}

std::string interval_text(const model::Model& model) {
  if (!model.intervals.reach(model::usual_level)) return "";
  const std::string level = percent(model::usual_level);
  const double half_width = model.intervals.half_width(model::usual_level);
  if (!model.schema.classes.empty()) {
    return fmt::format("\nA {} set has the predicted class, and any other with a probability of at least {}.\n", level,
                       figure(1 - half_width));
  }
  const bool varies = model.error_scale || model.recent_errors;
  return fmt::format("\nA {}{} interval is the prediction ± {}{}.{}\n", varies ? "typical " : "", level,
                     figure(half_width), model.schema.is_series() ? ", one step ahead" : "",
                     varies ? " Each row has a width of its own." : "");
}

Json described_term(const model::Term& term) {
  const std::vector<double> biases(term.bias.begin(), term.bias.end());
  return {{"weight", term.weight},
          {"kernel", term.kernel->configured().label},
          {"parameters", model::parameters_json(term)},
          {"formula", split(term.formula(), '\n')},
          {"centres", term.alpha.rows()},
          {"bias", biases.size() == 1 ? Json(biases[0]) : Json(biases)},
          {"scaling", term.inputs.columns},
          {"inputs", term.inputs},
          {"transform", name_of(term.output.kind)}};
}

}  // namespace

std::string bounds_text(const model::Model& model) {
  Notes sides;
  if (std::isfinite(model.bounds.low)) sides.push_back(fmt::format("below {:.9g}", model.bounds.low));
  if (std::isfinite(model.bounds.high)) sides.push_back(fmt::format("above {:.9g}", model.bounds.high));
  return sides.empty() ? "" : "no prediction or interval goes " + join(sides, " or ");
}

std::string describe(const model::Model& model) {
  std::string text = model.terms.size() == 1 ? single_text(model) : ensemble_text(model);
  if (!model.schema.classes.empty()) text += '\n' + class_text(model);
  if (const std::string bounds = bounds_text(model); !bounds.empty()) text += fmt::format("\nBounds: {}.\n", bounds);
  return text + interval_text(model);
}

std::string describe_as_json(const model::Model& model) {
  const auto line = straight_line(model);
  const Json schema = model.schema;
  Json document{
      {"target", model.schema.target}, {"features", schema.at("features")}, {"equation", equation(model, line)}};
  if (model.schema.classes.empty()) {
    document["bounds"] = {model.bounds.low, model.bounds.high};
  } else {
    document["classes"] = model.schema.classes;
  }
  for (const model::Term& term : model.terms) document["terms"].push_back(described_term(term));
  if (model.terms.size() == 1) document.update(Json(document["terms"][0]));
  if (line) {
    document["intercept"] = line->intercept;
    document["slopes"] = named_json(line->slopes);
  }
  return json_text(document);
}

}  // namespace flockfit::report
