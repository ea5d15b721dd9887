#include "pipeline/consistency.hpp"

#include <algorithm>
#include <set>

#include "base/names.hpp"
#include "model/metric.hpp"
#include "search/chain.hpp"

namespace flockfit::pipeline {
namespace {

class Consistency {
 public:
  Consistency(const Pipeline& pipeline, const Document& document, const host::Catalog& catalog)
      : pipeline_(pipeline), document_(document), catalog_(catalog) {}

  void check_subject() const {
    if (!pipeline_.problem) {
      if (!pipeline_.data.path.empty()) return;
      throw InputError("{} names no table. Add [data] with path = \"table.csv\", or [problem] with a name.",
                       document_.file().string());
    }
    if (pipeline_.problem->name.empty()) refuse("problem", "needs a name, such as name = \"rastrigin\"");
    check_names("problem.name", {pipeline_.problem->name}, host::Kind::problem);
    for (const char* key :
         {"data", "series", "validation", "model", "parameters", "search.kernel", "search.encodings",
          "search.objectives", "search.rows", "search.deciding_rows", "search.distinct", "search.parameter_penalty"}) {
      if (document_.root().at_path(key)) refuse(key, "is for tables, and cannot go with [problem]");
    }
    if (pipeline_.search && pipeline_.search->expand_bounds) {
      refuse("search.expand_bounds", "is for tables: a problem sets its own box");
    }
  }

  void check_search(const SearchOptions& search) const {
    if (!search.optimizer.empty()) check_chains("search.optimizer", {search.optimizer});
    check_names("search.kernel", search.kernel, host::Kind::kernel);
    check_names("search.encodings", search.encodings, host::Kind::encoding);
    check_objectives(search.objectives);
    if (!selects_features(search, catalog_) && std::ranges::count(search.objectives, feature_count_objective) > 0) {
      refuse("search.objectives", R"(counts features, so add encodings = ["log-parameter", "feature-weight"])");
    }
    check_selection(search);
    if (std::ranges::adjacent_find(search.rows, std::greater_equal{}) != search.rows.end() ||
        (!search.rows.empty() && search.rows.front() < 2)) {
      refuse("search.rows", "must be sizes of at least 2, each larger than the one before it");
    }
    if (search.limits.tolerance > 0 && search.limits.patience == 0) {
      refuse("search.tolerance", "has no effect without search.patience; set that too");
    }
  }

  void check_chains(const std::string& key, const std::vector<std::string>& chains) const {
    check_each(key, chains, [&](const std::string& chain) { static_cast<void>(search::Chain(catalog_, chain)); });
  }

  void check_names(const std::string& key, const std::vector<std::string>& labels, host::Kind kind) const {
    check_each(key, labels, [&](const std::string& label) { static_cast<void>(catalog_.resolve(kind, label)); });
  }

  void check_distinct(const std::string& key, const std::vector<std::string>& items) const {
    if (std::set(items.begin(), items.end()).size() < items.size()) refuse(key, "names something twice");
  }

 private:
  void check_objectives(const std::vector<std::string>& objectives) const {
    std::vector<std::string> valid = names_of(model::Metric{});
    valid.emplace_back(feature_count_objective);
    for (std::size_t k = 0; k < objectives.size(); ++k) {
      if (std::ranges::count(valid, objectives[k]) == 0) {
        refuse("search.objectives", "is not known. " + suggest(objectives[k], valid));
      }
      if ((objectives[k] == feature_count_objective) != (k == 1)) {
        refuse("search.objectives", R"(must be one measure of error, followed by "feature-count" for a Pareto front)");
      }
    }
    if (objectives.size() > 2) refuse("search.objectives", "must have two items at most");
  }

  void check_selection(const SearchOptions& search) const {
    for (const char* key : {"search.feature_penalty", "search.moves", "search.refine"}) {
      if (!document_.root().at_path(key) || selects_features(search, catalog_)) continue;
      refuse(key, R"(is for feature selection, so add encodings = ["log-parameter", "feature-weight"])");
    }
    if (search.rows.size() > 1 && selects_features(search, catalog_)) {
      refuse("search.rows", "must be one size when features are selected");
    }
    if (search.deciding_rows && selects_features(search, catalog_)) {
      refuse("search.deciding_rows", "cannot go with feature selection");
    }
    const SelectionOptions& selection = search.selection;
    if (selection.feature_penalty && search.objectives.size() > 1) {
      refuse("search.feature_penalty", R"(has no effect when "feature-count" is an objective; leave one of them out)");
    }
    for (const auto& [key, label] : {std::pair("search.moves", selection.moves), {"search.refine", selection.refine}}) {
      if (!label.empty() && label != no_stage) check_names(key, {label}, host::Kind::optimizer);
    }
  }

  template <class Check>
  void check_each(const std::string& key, const std::vector<std::string>& items, Check check) const {
    try {
      std::ranges::for_each(items, check);
    } catch (const InputError& problem) {
      refuse(key, fmt::format("cannot be used: {}", problem.what()));
    }
  }

  [[noreturn]] void refuse(const std::string& key, std::string_view complaint) const {
    document_.refuse(*document_.root().at_path(key).node(), key, complaint);
  }

  const Pipeline& pipeline_;
  const Document& document_;
  const host::Catalog& catalog_;
};

}  // namespace

void require_consistent(const Pipeline& pipeline, const Document& document, const host::Catalog& catalog) {
  const Consistency consistency(pipeline, document, catalog);
  consistency.check_subject();
  if (pipeline.search) {
    consistency.check_search(*pipeline.search);
    consistency.check_distinct("search.kernel", pipeline.search->kernel);
    consistency.check_distinct("search.encodings", pipeline.search->encodings);
  }
  if (pipeline.compare) {
    consistency.check_chains("compare.optimizers", pipeline.compare->optimizers);
    consistency.check_distinct("compare.optimizers", pipeline.compare->optimizers);
  }
  if (pipeline.islands)
    consistency.check_names("islands.optimizers", pipeline.islands->optimizers, host::Kind::optimizer);
}

}  // namespace flockfit::pipeline
