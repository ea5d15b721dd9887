#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/text.hpp"
#include "host/catalog.hpp"
#include "pipeline/pipeline.hpp"
#include "search/search.hpp"

namespace flockfit::study {

/// Where results go.
struct Destination {
  /// Empty: a new folder named after `source`.
  std::filesystem::path folder;
  /// The pipeline or table that the user named.
  std::filesystem::path source;
  bool force = false;
  bool resume = false;
};

/// What the user asked for.
struct Job {
  pipeline::Pipeline pipeline;
  host::Catalog catalog;
  /// Whether what [search] leaves open is chosen as `fit` chooses it.
  bool automatic = false;
  Destination destination;
  search::Services services;
};

/// What to tell the user at the end.
struct Outcome {
  /// For standard output.
  std::string text;
  Notes notes;
  Notes warnings;
};

/// What a search within a study needs. The pipeline has its defaults filled in.
struct Context {
  const pipeline::Pipeline& pipeline;
  const host::Catalog& catalog;
  search::Services services;
  /// Tells its scores from all others in the journal.
  std::string name;
  /// Of the optimizers alone. Splits and folds follow the pipeline's.
  std::uint64_t seed = 0;

  /// For a search on other rows, or with another kernel or box.
  [[nodiscard]] Context part(const std::string& label) const {
    return {pipeline, catalog, services, name + "/" + label, seed};
  }

  /// For the same search with other random numbers. Repeat 0 keeps the seed.
  [[nodiscard]] Context repeat(std::size_t index) const {
    return {pipeline, catalog, services, name,
            index == 0 ? seed : Random(seed, "repeat " + std::to_string(index)).bits() >> 33};
  }

  void announce(const std::string& activity) const {
    if (services.watcher != nullptr) services.watcher->announce(activity);
  }
};

}  // namespace flockfit::study
