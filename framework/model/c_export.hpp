#pragma once

#include <string>

#include "model/model.hpp"

namespace flockfit::model {

/// A C99 header with `double PREFIX_predict(const double *features)`, which needs <math.h> and allocates nothing.
/// Throws InputError if the prefix is no C identifier, or if the kernel has no C source.
[[nodiscard]] std::string c_header(const Model& model, std::string prefix);

/// Throws InputError unless C names can begin with `prefix`.
void require_c_prefix(const std::string& prefix);

}  // namespace flockfit::model
