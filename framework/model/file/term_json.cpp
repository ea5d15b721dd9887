#include "model/file/term_json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/keys.hpp"
#include "base/names.hpp"
#include "model/file/document.hpp"
#include "model/file/packed.hpp"

namespace flockfit::model {
namespace {

Json recipe_json(const host::Kernel& kernel) {
  Json recipe = Json::array();
  for (const host::Configured& part : kernel.components()) {
    Json options = Json::object();
    for (const auto& option : part.options) {
      std::visit([&](const auto& value) { options[option.first] = value; }, option.second);
    }
    recipe.push_back({{"label", part.label},
                      {"plugin", part.plugin->name},
                      {"version", part.plugin->version},
                      {"options", options}});
  }
  return recipe;
}

OptionValue saved_option(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  return value.get<std::vector<std::string>>();
}

std::vector<double> saved_values(const Json& saved, const host::Parameter& parameter, std::size_t columns) {
  const bool per_column = parameter.has(FLOCKFIT_PER_FEATURE);
  auto values = per_column ? saved.get<std::vector<double>>() : std::vector<double>{saved.get<double>()};
  const auto allowed = [&](double value) {
    return value >= parameter.minimum && value <= parameter.maximum &&
           (!parameter.has(FLOCKFIT_WHOLE) || value == std::round(value));
  };
  if ((per_column && values.size() != columns) || !std::ranges::all_of(values, allowed)) {
    throw InputError("the kernel's parameter '{}' has values that the kernel does not take", parameter.name);
  }
  return values;
}

void read_parameters(const Json& saved, Term& term) {
  term.gamma = saved.at("gamma").get<double>();
  if (!(term.gamma > 0)) throw InputError("gamma is {}, which is not positive", term.gamma);
  for (const host::Parameter& parameter : term.kernel->parameters()) {
    term.values.push_back(saved_values(saved.at(parameter.name), parameter, term.inputs.columns.size()));
  }
  if (saved.size() != term.values.size() + 1) throw InputError("it has parameters that the kernel lacks");
}

Json cells_json(const Cells& cells) {
  Json list = Json::array();
  for (const Cells::Cell& cell : cells.list) {
    const std::vector<double> members(cell.members.begin(), cell.members.end());
    const std::vector<double> bias(cell.bias.begin(), cell.bias.end());
    list.push_back({{"bias", bias}, {"members", pack(members)}, {"alpha", pack(cell.alpha)}});
  }
  return {{"anchors", pack(cells.anchors)}, {"rows", pack(cells.rows)}, {"list", std::move(list)}};
}

Cells read_cells(const Json& saved, std::size_t columns, std::size_t outputs) {
  Cells cells{unpack_matrix(saved, "anchors", columns), unpack_matrix(saved, "rows", columns)};
  for (const Json& item : saved.at("list")) {
    Cells::Cell& cell = cells.list.emplace_back();
    for (const double member : unpack_list(item, "members")) {
      if (member < 0 || member >= static_cast<double>(cells.rows.rows()))
        throw InputError("a cell names a row that the model lacks");
      cell.members.push_back(static_cast<std::size_t>(member));
    }
    cell.alpha = unpack_matrix(item, "alpha", outputs);
    const auto bias = item.at("bias").get<std::vector<double>>();
    if (bias.size() != outputs) throw InputError("a cell has {} biases for {} outputs", bias.size(), outputs);
    cell.bias = Vector::Map(bias.data(), std::ssize(bias));
    if (std::ssize(cell.members) != cell.alpha.rows())
      throw InputError("a cell's members and weights differ in number");
  }
  if (std::ssize(cells.list) != cells.anchors.rows()) throw InputError("its cells and anchors differ in number");
  return cells;
}

}  // namespace

Json parameters_json(const Term& term) {
  Json parameters{{"gamma", term.gamma}};
  for (std::size_t index = 0; index < term.values.size(); ++index) {
    const host::Parameter& parameter = term.kernel->parameters()[index];
    const std::vector<double>& values = term.values[index];
    parameters[parameter.name] = parameter.has(FLOCKFIT_PER_FEATURE) ? Json(values) : Json(values.front());
  }
  return parameters;
}

Json term_json(const Term& term, bool has_rows) {
  Json saved = object_with_room({{"kind", "kernel"}, {"weight", term.weight}});
  saved["inputs"] = term.inputs;
  if (const TargetMap& map = term.output; map.kind != Transform::none) {
    saved["output"] = {
        {"kind", name_of(map.kind)}, {"shift", map.shift}, {"highest", map.highest}, {"correction", map.correction}};
  }
  saved["kernel"] = recipe_json(*term.kernel);
  saved["parameters"] = parameters_json(term);
  saved["bias"] = std::vector<double>(term.bias.begin(), term.bias.end());
  saved["alpha"] = pack(term.alpha);
  saved["centres"] = has_rows && term.is_exact ? Json{{"kind", "training-rows"}}
                                               : Json{{"kind", "mapped"}, {"values", pack(term.centres)}};
  if (!term.cells.list.empty()) saved["cells"] = cells_json(term.cells);
  return saved;
}

std::shared_ptr<const host::Kernel> read_kernel(const Json& saved, std::size_t columns, host::Catalog& catalog) {
  const Json& recipe = saved.at("kernel");
  for (const Json& part : recipe) {
    OptionValues options;
    for (const auto& option : part.at("options").items()) options[option.key()] = saved_option(option.value());
    catalog.define(PluginKind::kernel, part.at("label").get<std::string>(), part.at("plugin").get<std::string>(),
                   options);
  }
  return std::make_shared<const host::Kernel>(catalog, recipe.at(0).at("label").get<std::string>(),
                                              host::DataShape{.columns = columns});
}

Term read_term(const Json& saved, std::shared_ptr<const host::Kernel> kernel, const Matrix& rows) {
  Term term{.weight = saved.at("weight").get<double>(), .kernel = std::move(kernel)};
  saved.at("inputs").get_to(term.inputs);
  if (saved.contains("output")) {
    const Json& map = saved["output"];
    term.output = {value_named<Transform>(map.at("kind").get<std::string>()), map.at("shift"), map.at("highest"),
                   map.at("correction")};
  }
  read_parameters(saved.at("parameters"), term);
  const auto bias = saved.at("bias").get<std::vector<double>>();
  term.bias = Vector::Map(bias.data(), std::ssize(bias));
  term.alpha = unpack_matrix(saved, "alpha", bias.size());
  if (saved.at("centres").at("kind") == "mapped") {
    term.centres = unpack_matrix(saved["centres"], "values", term.inputs.columns.size());
    term.is_exact = rows.size() == 0;
  } else if (std::ssize(term.inputs.columns) == rows.cols()) {
    term.centres = term.inputs(rows);
  }
  if (term.alpha.rows() == 0 || term.alpha.rows() != term.centres.rows()) {
    throw InputError("a term has {} centres and {} rows of alpha", term.centres.rows(), term.alpha.rows());
  }
  if (saved.contains("cells")) term.cells = read_cells(saved.at("cells"), term.inputs.columns.size(), bias.size());
  return term;
}

}  // namespace flockfit::model
