#pragma once

#include "base/text.hpp"
#include "data/read_options.hpp"
#include "io/table/container.hpp"
#include "io/table/grid.hpp"

namespace flockfit::data {

/// Puts the chosen variables of a MATLAB file side by side, a sample to a row. Unless `options` has names for the
/// columns, it gets X_1, X_2 and so on. A lone cell array may have names of its own, and stays as it is.
/// New data need not have the variables of training.
[[nodiscard]] Grid read_variables(Container& file, ReadOptions& options, bool is_new_data, Notes& notes);

}  // namespace flockfit::data
