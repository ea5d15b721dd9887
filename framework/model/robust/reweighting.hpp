// Iteratively reweighted LS-SVM (Suykens, De Brabanter, Lukas and Vandewalle 2002), on leave-one-out errors: a flexible
// model bends towards an outlier, which hides it from the training errors.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "data/samples.hpp"
#include "model/design.hpp"

namespace flockfit::model {

/// Looks for outliers with a pilot model. The pilot has a kernel and a scaling of its own and tunes itself, so that
/// every design and every candidate is judged on the same rows. Safe on many threads.
class Screen {
 public:
  explicit Screen(std::shared_ptr<const host::Kernel> kernel) : kernel_(std::move(kernel)) {}

  /// Each row's standardized residual in one target, as `relative_sizes` gives it. The result is cached.
  [[nodiscard]] const Vector& sizes(const data::Samples& samples, Eigen::Index target = 0) const;

 private:
  std::shared_ptr<const host::Kernel> kernel_;
  mutable std::mutex mutex_;
  /// By a hash of the samples.
  mutable std::map<std::uint64_t, Vector> sizes_;
};

struct Reweighted {
  /// Pseudo-observations: an unweighted fit to them equals the weighted fit to the real targets.
  Matrix y;
  /// The relative size of each row's largest error. Each target is weighed on its own.
  Vector sizes;
};

[[nodiscard]] Reweighted reweight(const Design& design, const Candidate& candidate, const data::Samples& samples);

}  // namespace flockfit::model
