#include "model/file/regressor_json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "model/file/cells_json.hpp"
#include "model/file/packed.hpp"

namespace flockfit::model {
namespace {

Json recipe_json(const host::Kernel& kernel) {
  Json recipe = Json::array();
  for (const host::Configured& part : kernel.recipe()) {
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

host::OptionValue saved_option(const Json& value) {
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

void read_parameters(const Json& saved, Regressor& regressor) {
  regressor.gamma = saved.at("gamma").get<double>();
  if (!(regressor.gamma > 0)) throw InputError("gamma is {}, which is not positive", regressor.gamma);
  for (const host::Parameter& parameter : regressor.kernel->parameters()) {
    regressor.values.push_back(saved_values(saved.at(parameter.name), parameter, regressor.scaling.size()));
  }
  if (saved.size() != regressor.values.size() + 1) throw InputError("it has parameters that the kernel lacks");
}

}  // namespace

Json parameters_json(const Regressor& regressor) {
  Json parameters{{"gamma", regressor.gamma}};
  for (std::size_t index = 0; index < regressor.values.size(); ++index) {
    const host::Parameter& parameter = regressor.kernel->parameters()[index];
    const std::vector<double>& values = regressor.values[index];
    parameters[parameter.name] = parameter.has(FLOCKFIT_PER_FEATURE) ? Json(values) : Json(values.front());
  }
  return parameters;
}

Json regressor_json(const Regressor& regressor) {
  Json saved;
  saved["kernel"] = recipe_json(*regressor.kernel);
  saved["parameters"] = parameters_json(regressor);
  saved["scaling"] = regressor.scaling;
  saved["bias"] = regressor.bias;
  saved["alpha"] = pack(regressor.alpha);
  saved["centres"] = pack(regressor.centres);
  if (!regressor.cells.list.empty()) saved["cells"] = cells_json(regressor.cells);
  return saved;
}

std::shared_ptr<const host::Kernel> read_kernel(const Json& saved, host::Catalog& catalog) {
  const Json& recipe = saved.at("kernel");
  for (const Json& part : recipe) {
    host::OptionValues options;
    for (const auto& option : part.at("options").items()) options[option.key()] = saved_option(option.value());
    catalog.define(host::Kind::kernel, part.at("label").get<std::string>(), part.at("plugin").get<std::string>(),
                   options);
  }
  const host::DataShape shape{.columns = std::max<std::size_t>(saved.at("scaling").size(), 1)};
  return std::make_shared<const host::Kernel>(catalog, recipe.at(0).at("label").get<std::string>(), shape);
}

Regressor read_regressor(const Json& saved, std::shared_ptr<const host::Kernel> kernel) {
  Regressor regressor{.kernel = std::move(kernel)};
  regressor.scaling = saved.at("scaling").get<data::Scaling>();
  read_parameters(saved.at("parameters"), regressor);
  regressor.bias = saved.at("bias").get<double>();
  regressor.alpha = unpack_matrix(saved, "alpha", 1);
  regressor.centres = unpack_matrix(saved, "centres", regressor.scaling.size());
  if (regressor.alpha.size() == 0 || regressor.alpha.size() != regressor.centres.rows()) {
    throw InputError("it has {} centres and {} weights", regressor.centres.rows(), regressor.alpha.size());
  }
  if (saved.contains("cells")) regressor.cells = read_cells(saved.at("cells"), regressor.scaling.size());
  return regressor;
}

}  // namespace flockfit::model
