#pragma once

#include "io/prepare/prepare.hpp"

namespace flockfit::data {

/// A sample for each row that has a target. Throws InputError.
[[nodiscard]] Dataset plain_dataset(const Tables& tables, const Recipe& recipe, const Column& target);

/// The samples that a table holds for a model that is no series, in time order if the table has dates.
[[nodiscard]] Samples plain_samples(const Schema& schema, const Table& table, bool ordered, Notes& notes,
                                    Notes& warnings);

}  // namespace flockfit::data
