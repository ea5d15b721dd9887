#include "model/large/large_training.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "base/denormals.hpp"
#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/random.hpp"
#include "model/exact/exact_training.hpp"
#include "model/large/local.hpp"
#include "model/large/low_rank.hpp"
#include "model/memory.hpp"

namespace flockfit::model {
namespace {

constexpr std::size_t lowest_rank = 96;
constexpr std::size_t first_rank = 384;
constexpr std::size_t highest_rank = 3072;
/// Rows times the rank squared. It keeps training on a million rows to about a minute of one core.
constexpr double most_low_rank_work = 3e12;
/// Enough rows to tell two errors apart, and to calibrate intervals.
constexpr std::size_t most_judging_rows = 20000;
constexpr std::size_t cells_on_trial = 96;
/// The share of the squared error that a larger model has to remove.
constexpr double worthwhile_gain = 0.01;

/// The samples, their kept columns and those scaled.
double table_bytes(const data::Samples& samples) {
  return 3 * static_cast<double>(samples.x.size()) * sizeof(double);
}

data::Fold judging_fold(const data::Samples& samples, const data::Validation& validation, std::uint64_t seed) {
  const data::ValidationOptions holdout{.method = data::Method::holdout};
  data::Fold fold = validation.folds.empty() ? data::plan_validation(samples, holdout, false, seed).folds.front()
                                             : validation.folds.back();
  Random(seed, "judges").shuffle(fold.held);
  return fold;
}

class LargeTraining {
 public:
  LargeTraining(const Design& design, const Candidate& candidate, const data::Samples& samples, data::Fold fold,
                std::uint64_t seed)
      : trained_{.regressor = untrained(design, candidate, samples),
                 .residuals = Vector::Constant(samples.size(), std::numeric_limits<double>::quiet_NaN())},
        kernel_(*trained_.regressor.kernel, trained_.regressor.values),
        x_(trained_.regressor.centres),
        mean_(samples.y.mean()),
        y_(samples.y.array() - mean_),
        fold_(std::move(fold)),
        judges_(fold_.held.begin(), fold_.held.begin() + std::min(fold_.held.size(), most_judging_rows)),
        spare_bytes_(budget_bytes(design.options) - table_bytes(samples)),
        seed_(seed) {}

  Trained run() && {
    LowRankFit low_rank = grow_low_rank();
    const std::size_t rank = low_rank.centres().rows();
    const std::optional<Corrections> corrections = try_corrections(low_rank);

    const Indices all = data::positions(0, x_.rows());
    Indices unlearned;
    std::ranges::set_difference(all, fold_.train, std::back_inserter(unlearned));
    low_rank.learn(x_, y_, unlearned, [] { return false; });
    const Solution solution = solved(low_rank, rank);
    trained_.approximation = fmt::format("All {} rows were learned through {} centres (low rank)", all.size(), rank);
    Term& regressor = trained_.regressor;
    if (corrections && !interrupted()) {
      Cells cells = corrections->local.fit(all.size(), y_ - low_rank.predict(solution, x_), all);
      if (!interrupted()) {
        trained_.approximation += fmt::format(", with exact corrections in {} local cells", cells.list.size());
        trained_.residuals = corrections->residuals;
        regressor.cells = std::move(cells);
      }
    }
    trained_.approximation += '.';
    regressor.centres = low_rank.centres();
    regressor.alpha = solution.alpha;
    regressor.bias.setConstant(1, solution.bias + mean_);
    return std::move(trained_);
  }

 private:
  struct Corrections {
    LocalFit local;
    Vector residuals;
  };

  [[nodiscard]] Solution solved(const LowRankFit& low_rank, std::size_t rank) {
    Solution solution = low_rank.solve(rank);
    if (solution.alpha.size() > 0 && solution.alpha.allFinite()) return solution;
    trained_.regressor.centres = low_rank.centres();
    refuse_unsolvable(trained_.regressor);
  }

  [[nodiscard]] Vector residuals(const LowRankFit& low_rank, std::size_t rank, const Indices& rows) {
    return y_(rows) - low_rank.predict(solved(low_rank, rank), x_(rows, Eigen::indexing::all));
  }

  [[nodiscard]] bool can_afford(std::size_t rank) const {
    const auto work = static_cast<double>(x_.rows()) * static_cast<double>(rank * rank);
    return rank <= std::min(highest_rank, fold_.train.size()) && LowRankFit::bytes_for(rank) <= spare_bytes_ &&
           work <= most_low_rank_work;
  }

  /// Doubles the rank for as long as its later half pays, which the same normal equations tell.
  LowRankFit grow_low_rank() {
    Indices order = fold_.train;
    Random(seed_, "centres").shuffle(order);
    std::size_t rank = std::min(first_rank, order.size());
    while (rank > lowest_rank && !can_afford(rank)) rank /= 2;
    for (const std::size_t quickest = rank;;) {
      LowRankFit low_rank(kernel_, x_(Indices(order.begin(), order.begin() + rank), Eigen::indexing::all),
                          trained_.regressor.gamma);
      if (!low_rank.learn(x_, y_, fold_.train, [&] { return rank > quickest && interrupted(); })) {
        rank = quickest;
        continue;
      }
      const Vector errors = residuals(low_rank, rank, judges_);
      trained_.residuals(judges_) = errors;
      const double at_half = residuals(low_rank, (rank + 1) / 2, judges_).squaredNorm();
      if (errors.squaredNorm() > (1 - worthwhile_gain) * at_half || !can_afford(2 * rank) || interrupted())
        return low_rank;
      rank *= 2;
    }
  }

  /// Present if corrections in a sample of the cells lower the error there.
  std::optional<Corrections> try_corrections(const LowRankFit& low_rank) {
    const double gamma = trained_.regressor.gamma;
    const double bytes =
        spare_bytes_ - LowRankFit::bytes_for(low_rank.centres().rows()) - LocalFit::bytes_for(x_.rows(), x_.cols());
    // What the centres miss cannot be learned while it is far below the noise, whose variance is 1 / gamma.
    const Indices some(judges_.begin(), judges_.begin() + std::min<std::size_t>(judges_.size(), 480));
    const double missed = gamma * low_rank.unexplained(x_(some, Eigen::indexing::all));
    if (missed < 4 * worthwhile_gain || bytes < triangle_bytes(first_rank) || interrupted()) return std::nullopt;

    LocalFit local(kernel_, x_, gamma, bytes, seed_);
    const Indices rows = local.rows_in_first(cells_on_trial, fold_.held);
    const Vector left = y_ - low_rank.predict(solved(low_rank, low_rank.centres().rows()), x_);
    const Vector corrected =
        left(rows) - local.fit(cells_on_trial, left, fold_.train).correction(kernel_, x_(rows, Eigen::indexing::all));
    if (!(corrected.squaredNorm() < (1 - worthwhile_gain) * left(rows).squaredNorm())) return std::nullopt;
    Corrections corrections{std::move(local), Vector::Constant(y_.size(), std::numeric_limits<double>::quiet_NaN())};
    corrections.residuals(rows) = corrected;
    return corrections;
  }

  Trained trained_;
  BoundKernel kernel_;
  /// The regressor's centres, which are every scaled row until training ends.
  const Matrix& x_;
  double mean_;
  Vector y_;
  data::Fold fold_;
  Indices judges_;
  double spare_bytes_;
  std::uint64_t seed_;
};

}  // namespace

bool is_exact_affordable(const Design& design, const data::Samples& samples) {
  if (interrupted() && samples.size() > highest_rank) return false;
  // Held-out groups are predicted by a second factor, with its own copies of the table.
  const double copies = samples.groups.empty() ? 1 : 2;
  const double bytes = copies * (triangle_bytes(samples.size()) + table_bytes(samples));
  return samples.size() <= lowest_rank ||
         (samples.size() <= design.options.exact_rows && bytes <= budget_bytes(design.options));
}

Trained train_approximately(const Design& design, const Candidate& candidate, const data::Samples& samples,
                            const data::Validation& validation, std::uint64_t seed) {
  require_memory(design.options, table_bytes(samples) + LowRankFit::bytes_for(lowest_rank), "training", samples.size());
  const FlushedDenormals flushed;
  return LargeTraining(design, candidate, samples, judging_fold(samples, validation, seed), seed).run();
}

}  // namespace flockfit::model
