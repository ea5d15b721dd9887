// A target that holds classes.
#pragma once

#include "data/dataset.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// The labels of these training rows, in the order of their numbers if all are numbers, and otherwise by name. Warns of
/// classes with too few rows to learn. Throws InputError for too many classes.
[[nodiscard]] std::vector<std::string> learned_classes(const Column& target, const Indices& rows, Notes& warnings);

/// A column for each of the schema's classes. A row of another class has no 1.
[[nodiscard]] Matrix class_indicators(const Schema& schema, const Table& table, const Indices& rows);

/// Lists the test rows of `table` whose class the training rows lack in the dataset, with a warning.
void note_unknown_classes(const Table& table, Dataset& dataset);

/// A number with only a few whole values is often a code for classes.
void warn_of_class_codes(const Column& target, const Indices& rows, Notes& warnings);

}  // namespace flockfit::data
