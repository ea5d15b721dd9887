#pragma once

#include <memory>

#include "report/report.hpp"

namespace flockfit::python {

/// Python's `core.Report`. The pointer keeps the result alive too.
struct SharedReport {
  std::shared_ptr<const report::Report> report;
};

}  // namespace flockfit::python
