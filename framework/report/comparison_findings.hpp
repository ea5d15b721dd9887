#pragma once

#include "report/results.hpp"

namespace flockfit::report {

/// The outcome in plain words, claiming no more than the tests support.
[[nodiscard]] Notes findings_of(const Comparison& comparison);

}  // namespace flockfit::report
