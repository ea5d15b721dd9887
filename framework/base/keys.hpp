// How files and messages spell the options of <flockfit/spec.hpp>. Each `list_keys` calls keys(name, field) for the
// keys of one table, which is how a pipeline is read, checked and written.
#pragma once

#include <flockfit/spec.hpp>

namespace flockfit {

inline std::vector<std::string> names_of(PluginKind) {
  return {"optimizer", "kernel", "encoding", "problem"};
}

inline std::vector<std::string> names_of(Scale) {
  return {"standard",          "minmax",      "power",    "none", "balanced", "balanced-power", "snv", "derivative",
          "second-derivative", "differences", "ls-svmlab"};
}
inline std::vector<std::string> names_of(Effort) {
  return {"quick", "standard", "thorough"};
}
inline std::vector<std::string> names_of(Transform) {
  return {"none", "log", "sqrt"};
}

inline std::vector<std::string> names_of(ValidationMethod) {
  return {"kfold", "loo", "holdout", "rolling"};
}

inline std::vector<std::string> names_of(Robust) {
  return {"none", "huber", "hampel"};
}

inline std::vector<std::string> names_of(Stop) {
  return {"evaluations", "generations", "patience", "seconds", "converged", "interrupted", "nothing-to-search"};
}

template <class Keys>
void list_keys(IslandOptions& options, Keys&& keys) {
  keys("count", options.count);
  keys("exchange_every", options.exchange_every);
  keys("optimizers", options.optimizers);
}

template <class Keys>
void list_keys(SearchOptions& options, Keys&& keys) {
  keys("optimizer", options.optimizer);
  keys("kernel", options.kernel);
  keys("encodings", options.encodings);
  keys("objectives", options.objectives);
  keys("effort", options.effort);
  keys("evaluations", options.limits.evaluations);
  keys("generations", options.limits.generations);
  keys("patience", options.limits.patience);
  keys("tolerance", options.limits.tolerance);
  keys("seconds", options.limits.seconds);
  keys("expand_bounds", options.expand_bounds);
  keys("repeats", options.repeats);
  keys("rows", options.rows);
  keys("deciding_rows", options.deciding_rows);
  keys("distinct", options.distinct);
  keys("parameter_penalty", options.parameter_penalty);
  keys("prior", options.prior);
  keys("feature_penalty", options.feature_penalty);
  keys("moves", options.moves);
  keys("refine", options.refine);
  keys("bare", options.bare);
  keys("feature_costs", options.feature_costs);
}

template <class Keys>
void list_keys(ValidationOptions& options, Keys&& keys) {
  keys("method", options.method);
  keys("folds", options.folds);
  keys("holdout_fraction", options.holdout_fraction);
  keys("scale_per_fold", options.scale_per_fold);
  keys("stratify", options.stratify);
  keys("outer_folds", options.outer_folds);
  keys("calibrate", options.calibrate);
  keys("group", options.group);
  keys("auto_group", options.auto_group);
}

template <class Keys>
void list_keys(ModelOptions& options, Keys&& keys) {
  keys("robust", options.robust);
  keys("refit", options.refit);
  keys("memory_gb", options.memory_gb);
  keys("exact_rows", options.exact_rows);
  keys("centres", options.centres);
  keys("transform", options.transform);
  keys("bounds", options.bounds);
  keys("lift_floor", options.lift_floor);
  keys("adaptive_intervals", options.adaptive_intervals);
  keys("class_weights", options.class_weights);
  keys("balance_classes", options.balance_classes);
}

template <class Keys>
void list_keys(Member& member, Keys&& keys) {
  keys("name", member.name);
  keys("kernel", member.kernel);
  keys("scale", member.scale);
  keys("transform", member.transform);
  keys("prior", member.prior);
  keys("builds_on_first", member.builds_on_first);
}

template <class Keys>
void list_keys(EnsembleOptions& options, Keys&& keys) {
  keys("folds", options.folds);
  keys("block_rows", options.block_rows);
  keys("members", options.members);
}

}  // namespace flockfit
