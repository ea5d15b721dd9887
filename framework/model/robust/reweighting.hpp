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

  /// The relative size of each row's error in one target. It is computed once for the same samples.
  [[nodiscard]] const Vector& sizes(const data::Samples& samples, Eigen::Index target = 0) const;

 private:
  std::shared_ptr<const host::Kernel> kernel_;
  mutable std::mutex mutex_;
  /// By a hash of the samples.
  mutable std::map<std::uint64_t, Vector> sizes_;
};

struct Reweighted {
  /// At full weight, these targets give the model that the real ones give at their robust weights.
  Matrix y;
  /// The relative size of each row's largest error. Each target is weighed on its own.
  Vector sizes;
};

[[nodiscard]] Reweighted reweight(const Design& design, const Candidate& candidate, const data::Samples& samples);

}  // namespace flockfit::model
