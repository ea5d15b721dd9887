#include "io/pipeline/variables.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace flockfit::pipeline {
namespace {

/// The columns that stand beside the variables in the results.
std::set<std::string> result_columns(const ProblemOptions& problem) {
  std::set<std::string> names{"evaluation", "stage",       "generation", "rows",    "trial",      "score",
                              "optimizer",  "repeat",      "seed",       "seconds", "test_rmse",  "problem",
                              "feasible",   "evaluations", "dimensions", "igd",     "hypervolume"};
  for (std::size_t k = 1; k <= problem.objectives && problem.objectives > 1; ++k) names.insert(fmt::format("f{}", k));
  for (std::size_t k = 1; k <= problem.constraints; ++k) names.insert(fmt::format("g{}", k));
  return names;
}

/// Empty if the variable is sound.
std::string complaint_about(const Variable& variable) {
  if (variable.name.empty()) return "needs a name";
  if (!variable.low || !variable.high) return "needs the keys low and high";
  const double low = *variable.low;
  const double high = *variable.high;
  if (low > high) return fmt::format("has low = {}, which is above high = {}", low, high);
  if (!std::isfinite(high - low)) return "has too wide a range";
  if (variable.integer && (std::ceil(low) > high || std::max(-low, high) > 1e15)) {
    return "is an integer, so its range must hold a whole number, and stay within 1e15 of 0";
  }
  if (variable.start && (*variable.start < low || *variable.start > high)) return "has its start outside its range";
  if (variable.integer && variable.start && *variable.start != std::round(*variable.start)) {
    return "is an integer, but its start is not";
  }
  return "";
}

}  // namespace

void read_variables(const TomlDocument& document, const toml::table& tables, ProblemOptions& problem) {
  constexpr std::size_t most_values = 10'000;
  if (tables.empty()) document.refuse(tables, "variables", "is empty. Add a table [variables.NAME] for each.");
  if (std::max({problem.objectives, problem.constraints, tables.size()}) > most_values) {
    throw InputError("a program can have at most {} variables, objectives and constraints each", most_values);
  }
  std::vector<std::string> names;
  for (const auto& [name, table] : tables) names.emplace_back(name.str());
  std::ranges::stable_sort(names, {}, [&](const std::string& name) {
    const toml::source_region& source = tables.get(name)->source();
    return std::tuple(source.path == nullptr, source.begin.line, source.begin.column);
  });
  const std::set<std::string> taken = result_columns(problem);
  for (const std::string& name : names) {
    const toml::node& table = *tables.get(name);
    const std::string key = "variables." + name;
    if (!table.is_table()) document.refuse(table, key, "must be a table, such as { low = 0, high = 1 }");
    if (taken.contains(name)) document.refuse(table, key, "has the name of a column of the results; choose another");
    Variable& variable = problem.variables.emplace_back(Variable{name});
    KeyReader keys(document, *table.as_table(), key + ".");
    list_keys(variable, keys);
    keys.refuse_unknown_keys();
    if (const std::string complaint = complaint_about(variable); !complaint.empty()) {
      document.refuse(table, key, complaint);
    }
  }
}

}  // namespace flockfit::pipeline
