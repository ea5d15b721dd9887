#pragma once

#include "data/dataset.hpp"
#include "host/catalog.hpp"

namespace flockfit::tune {

/// The default of `fit`: fills in what the spec leaves open, from the size and layout of the training rows. It only
/// sets keys and defines labels, so the resolved spec says all that it does.
void choose_automatically(FitSpec& spec, host::Catalog& catalog, const data::Dataset& dataset);

}  // namespace flockfit::tune
