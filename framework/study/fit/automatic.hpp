#pragma once

#include "data/dataset.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// The default of `fit`: fills in what the pipeline's search leaves open, from the size and layout of the training
/// rows. It sets keys and defines labels, and nothing else, so the saved pipeline says all that it does.
void settle_automatically(Job& job, const data::Dataset& dataset);

}  // namespace flockfit::study
