// A target that holds classes.
#pragma once

#include "data/dataset.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// The classes of these training rows: numeric labels first, by value, and then the others by name. Warns of classes
/// with a single row. Throws InputError for too many classes.
[[nodiscard]] std::vector<std::string> learned_classes(const Column& target, const Indices& rows, Notes& warnings);

/// The one-hot coding of these rows' classes. A row whose class the schema lacks is all zeros.
[[nodiscard]] Matrix class_indicators(const Schema& schema, const Table& table, const Indices& rows);

/// Fills `dataset.unknown_classes` with the test rows whose class no training row has, and warns of them.
void note_unknown_classes(const Table& table, Dataset& dataset);

/// Warns if a numeric target has only a few whole values, since those are often codes for classes.
void warn_of_class_codes(const Column& target, const Indices& rows, Notes& warnings);

}  // namespace flockfit::data
