#include "tune/selection/costs.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace flockfit::tune {
namespace {

constexpr const char* all_others = "*";

}  // namespace

void require_fitting_costs(const SearchOptions& search, const std::vector<data::Dataset>& forms) {
  if (search.feature_costs.empty()) return;
  std::vector<std::string> names;
  for (const data::Dataset& form : forms) append(names, form.schema.feature_names());
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  for (const auto& [name, cost] : search.feature_costs) {
    if (name == all_others || std::ranges::binary_search(names, name)) continue;
    throw InputError("search.feature_costs: '{}' is no feature. {}", name, suggest(name, names));
  }
  std::erase_if(names, [&](const std::string& name) { return search.feature_costs.contains(name); });
  if (names.empty() || search.feature_costs.contains(all_others)) return;
  throw InputError(R"(search.feature_costs has no cost for {}. List each, or give all the others one with "*" = 1.)",
                   first_few(names, 5));
}

std::vector<double> feature_costs(const SearchOptions& search, const std::vector<data::Feature>& features) {
  const auto& listed = search.feature_costs;
  std::vector<double> costs(listed.empty() ? 0 : features.size());
  for (std::size_t f = 0; f < costs.size(); ++f) {
    costs[f] = listed.at(listed.contains(features[f].name) ? features[f].name : all_others);
  }
  return costs;
}

double cost_of(const model::Candidate& candidate, const std::vector<double>& costs) {
  double sum = 0;
  for (std::size_t f = 0; f < costs.size(); ++f) sum += candidate.weights[f] > 0 ? costs[f] : 0;
  return sum;
}

std::vector<double> burdens_of(const model::Candidate& candidate, const SelectionPlan& selection,
                               const std::vector<double>& costs) {
  std::vector<double> burdens(selection.burdens.size());
  std::ranges::transform(selection.burdens, burdens.begin(), [&](Burden burden) {
    return burden == Burden::cost ? cost_of(candidate, costs) : static_cast<double>(candidate.kept_features().size());
  });
  return burdens;
}

}  // namespace flockfit::tune
