#pragma once

#include "data/dataset.hpp"

namespace flockfit::data {

/// A few numbers beside a spectrum are usually other lab values of the same sample. They flatter the model, and a new
/// sample will not have them.
void warn_of_columns_beside_spectrum(Dataset& dataset);

}  // namespace flockfit::data
