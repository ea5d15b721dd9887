// From the tables that a pipeline names to the samples of one target.
#pragma once

#include <optional>

#include "data/dataset.hpp"
#include "data/options.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// The files that [data] names.
struct Tables {
  Table main;
  std::optional<Table> test;

  /// What the reader said about them.
  [[nodiscard]] Notes notes() const;
};

[[nodiscard]] Tables read_tables(const DataOptions& options);

/// All that decides the samples and their split.
struct Recipe {
  DataOptions data;
  ValidationOptions validation;
  std::optional<SeriesOptions> series;
  std::uint64_t seed = 0;
};

/// The names of the targets: at least one.
[[nodiscard]] std::vector<std::string> target_names(const Tables& tables, const Recipe& recipe);

/// The forms in which a target can be modelled, among which validation chooses. There is at least one, and all have
/// the same rows. Throws InputError.
[[nodiscard]] std::vector<Dataset> prepare(const Tables& tables, const Recipe& recipe, const std::string& target);

}  // namespace flockfit::data
