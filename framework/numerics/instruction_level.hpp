#pragma once

#include "numerics/export.hpp"

namespace flockfit::numerics {

/// The build of this library that the loader chose: "x86-64", "x86-64-v3" or "x86-64-v4". On other processors there
/// is one build, named after the processor.
FLOCKFIT_NUMERICS_API const char* instruction_level();

}  // namespace flockfit::numerics
