#include "io/pipeline/sweeps.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "host/problem.hpp"

namespace flockfit::pipeline {
namespace {

void require_few_variants(std::size_t count, const std::string& name) {
  constexpr std::size_t most = 1000;
  if (count > most) throw InputError("the lists of options make over {} variants of {}; give fewer", most, name);
}

/// The value as part of a variant's name. Any + is removed, since it would split a chain.
std::string value_in_name(const OptionValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  std::string name = text != nullptr ? *text : host::to_text(value);
  std::erase(name, '+');
  return name;
}

void require_unswept(const Pipeline& pipeline, PluginKind kind, const std::vector<std::string>& chains) {
  const std::vector<std::string> labels = split(join(chains, "+"), '+');
  for (const Sweep& sweep : pipeline.sweeps) {
    if (sweep.kind != kind || sweep.values.size() == 1 || std::ranges::count(labels, sweep.label) == 0) continue;
    throw InputError(
        "{}.{}.{} is a list, but this search needs one value. `flockfit compare` tries each value on its "
        "problems and on compare.optimizers.",
        name_of(kind), sweep.label, sweep.option);
  }
}

}  // namespace

std::vector<Label> variants_of(const host::Configured& configured, const std::vector<Sweep>& sweeps) {
  const host::Plugin& plugin = *configured.plugin;
  const std::optional<host::Suite> suite = host::suite_of(plugin);
  std::vector<Label> variants{{plugin.kind, configured.label, plugin.name, configured.options}};
  std::vector<std::string> named;
  for (const Sweep& sweep : sweeps) {
    if (sweep.kind != plugin.kind || sweep.label != configured.label || sweep.values.size() == 1) continue;
    require_few_variants(variants.size() * sweep.values.size(), configured.label);
    if (!suite || sweep.option != suite->option) named.push_back(sweep.option);
    for (const Label& variant : std::exchange(variants, {})) {
      for (const OptionValue& value : sweep.values) variants.emplace_back(variant).options[sweep.option] = value;
    }
  }
  for (Label& variant : variants) {
    if (suite) variant.name += "/" + value_in_name(variant.options.at(suite->option));
    std::vector<std::string> settings = named;
    for (std::string& setting : settings) setting += "=" + value_in_name(variant.options.at(setting));
    if (!settings.empty()) variant.name += "(" + join(settings, ",") + ")";
  }
  return variants;
}

std::vector<std::string> expand_chains(const std::vector<std::string>& chains, const Pipeline& pipeline,
                                       const host::Catalog& catalog, std::vector<Label>& labels) {
  std::vector<std::string> all;
  for (const std::string& chain : chains) {
    std::vector<std::string> expanded{""};
    for (const std::string& stage : split(chain, '+')) {
      const std::vector<Label> variants = variants_of(catalog.resolve(PluginKind::optimizer, stage), pipeline.sweeps);
      require_few_variants(expanded.size() * variants.size(), chain);
      labels.insert(labels.end(), variants.begin(), variants.end());
      for (const std::string& start : std::exchange(expanded, {})) {
        for (const Label& variant : variants) expanded.push_back(start + (start.empty() ? "" : "+") + variant.name);
      }
    }
    if (expanded.size() == 1) expanded = {chain};
    all.insert(all.end(), expanded.begin(), expanded.end());
  }
  return all;
}

void require_fixed_helpers(const Pipeline& pipeline) {
  require_unswept(pipeline, PluginKind::optimizer, {pipeline.search.moves, pipeline.search.refine});
  if (pipeline.islands) require_unswept(pipeline, PluginKind::optimizer, pipeline.islands->optimizers);
}

void narrow_to_one_search(Pipeline& pipeline) {
  std::erase_if(pipeline.sweeps, [](const Sweep& sweep) { return sweep.implied; });
  require_unswept(pipeline, PluginKind::optimizer, {pipeline.search.optimizer});
  require_fixed_helpers(pipeline);
  if (!pipeline.problem) {
    if (pipeline.data.path.empty()) throw InputError("compare.tables is for `flockfit compare`; set data.path to one.");
    return;
  }
  require_unswept(pipeline, PluginKind::problem, pipeline.problem->names);
  if (pipeline.problem->names.size() > 1 || pipeline.problem->dimensions.size() > 1) {
    throw InputError("problem.{} is a list, which only `flockfit compare` takes. Give one value.",
                     pipeline.problem->names.size() > 1 ? "name" : "dimensions");
  }
}

}  // namespace flockfit::pipeline
