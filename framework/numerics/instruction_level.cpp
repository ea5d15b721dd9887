#include "numerics/instruction_level.hpp"

namespace flockfit::numerics {

const char* instruction_level() {
  return FLOCKFIT_INSTRUCTION_LEVEL;
}

}  // namespace flockfit::numerics
