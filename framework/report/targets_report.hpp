// One summary of a study of several targets.
#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"

namespace flockfit::report {

/// The opening of one target's report.
struct TargetDigest {
  std::string target;
  Notes verdict;
  bool useful = true;
  std::vector<Fact> highlights;
  /// The subfolder that has its results.
  std::string folder;
};

inline constexpr const char* targets_document = "summary.json";

[[nodiscard]] Report report_of(const std::vector<TargetDigest>& targets);

}  // namespace flockfit::report
