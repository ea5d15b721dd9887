#pragma once

#include "data/dataset.hpp"

namespace flockfit::data {

/// Warns of a few numeric features before or after a spectrum. They are usually other lab values of the same sample,
/// which a new sample will lack, so the reported errors would be too low.
void warn_of_columns_beside_spectrum(Dataset& dataset);

}  // namespace flockfit::data
