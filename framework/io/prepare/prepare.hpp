// From the tables that a pipeline names to the samples of one target.
#pragma once

#include <optional>

#include "data/dataset.hpp"
#include "data/options.hpp"
#include "data/series/series.hpp"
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

/// The options that decide the samples and their split.
struct DatasetSpec {
  DataOptions data;
  ValidationOptions validation;
  std::optional<SeriesOptions> series;
  std::uint64_t seed = 0;
};

/// Makes data.mark_missing default to true if the spec leaves the search to `fit`.
void resolve_marks(DataOptions& options, const FitSpec& spec);

/// The names of the targets: at least one.
[[nodiscard]] std::vector<std::string> target_names(const Tables& tables, const DatasetSpec& spec);

/// A dataset for each form of the target: one for a plain table, and up to two for a series. All have the same rows.
/// Throws InputError.
[[nodiscard]] std::vector<Dataset> prepare(const Tables& tables, const DatasetSpec& spec, const std::string& target);

/// A sample for each row that has a target. Throws InputError.
[[nodiscard]] Dataset plain_dataset(const Tables& tables, const DatasetSpec& spec, const Column& target);

/// The samples of a test table for a plain model. If `ordered`, they are sorted by the table's dates.
[[nodiscard]] Samples plain_samples(const Schema& schema, const Table& table, bool ordered, Notes& notes,
                                    Notes& warnings);

/// Whether [series] is given, the table is a block, or it holds only the target and perhaps dates. In a dated table,
/// columns that cannot be features, such as a row index, are disregarded.
[[nodiscard]] bool is_series(const Tables& tables, const DatasetSpec& spec);

/// Reads the target's history, and chooses its test period and inputs. Throws InputError.
[[nodiscard]] Series prepare_series(const Tables& tables, const DatasetSpec& spec, const std::string& target);

}  // namespace flockfit::data
