#include "model/large/large_training.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "model/large/local.hpp"
#include "model/memory.hpp"
#include "solve/nystrom_solver.hpp"

namespace flockfit::model {
namespace {

using solve::NystromSolver;

constexpr std::size_t first_rank = 384;
constexpr std::size_t highest_rank = 3072;
/// Rows times the rank squared. It keeps training on a million rows to about a minute of one core.
constexpr double most_low_rank_work = 3e12;
/// Enough rows to tell two errors apart.
constexpr std::size_t most_judging_rows = 20000;
constexpr std::size_t cells_on_trial = 96;
/// The share of the squared error that a larger model has to remove.
constexpr double worthwhile_gain = 0.003;
/// Beyond this many rows, finding each row's cells takes longer than the low-rank model does.
constexpr double rows_for_quick_cells = 1e5;

/// The samples in the order in which they are learned.
struct Stages {
  Indices order;
  /// In `order`, the judging rows are [first_judge, end_judge), and the wanted ones begin at `known`.
  std::size_t first_judge = 0;
  std::size_t end_judge = 0;
  std::size_t known = 0;
  Indices wanted;
};

/// Sets aside a fifth of `rows`, in whole groups if there are several. The fold lists positions among all samples.
data::Fold hold_out_fifth(const data::Samples& samples, const Indices& rows, bool ordered, std::uint64_t seed) {
  data::Samples part = samples.subset(rows);
  if (std::ranges::adjacent_find(part.groups, std::not_equal_to{}) == part.groups.end()) part.groups.clear();
  const data::Fold fold =
      data::plan_validation(part, {.method = ValidationMethod::holdout}, ordered, seed).folds.front();
  return {data::picked(rows, fold.train), data::picked(rows, fold.held)};
}

/// Its held rows are those of `wanted` that get a residual.
data::Fold wanted_fold(const data::Samples& samples, const data::Validation& validation, Indices wanted,
                       std::uint64_t seed) {
  const Indices rows = data::positions(0, samples.size());
  if (follows_time(validation)) {
    for (auto fold = validation.folds.rbegin(); fold != validation.folds.rend(); ++fold) {
      if (Indices held = intersection(fold->held, wanted); !held.empty()) return {fold->train, std::move(held)};
    }
    return {rows, {}};
  }
  if (3 * with_their_groups(samples, wanted).size() > rows.size()) {
    wanted = intersection(wanted, hold_out_fifth(samples, rows, false, seed).held);
  }
  return {difference(rows, with_their_groups(samples, wanted)), wanted};
}

Stages plan_stages(const data::Samples& samples, const data::Validation& validation, const Indices& wanted,
                   std::uint64_t seed) {
  const data::Fold outer = wanted_fold(samples, validation, wanted, seed);
  const data::Fold inner = hold_out_fifth(samples, outer.train, validation.ordered, seed);
  Indices judges = inner.held;
  Random(seed, "judges").shuffle(judges);
  Stages stages{inner.train, inner.train.size(), inner.train.size() + judges.size(), outer.train.size(), outer.held};
  // A series has a gap before each set of held rows, which is learned after them.
  const Indices inner_gap = difference(difference(outer.train, inner.train), inner.held);
  const Indices rest = difference(difference(data::positions(0, samples.size()), outer.train), outer.held);
  for (const Indices& rows : {judges, inner_gap, outer.held, rest}) {
    stages.order.insert(stages.order.end(), rows.begin(), rows.end());
  }
  return stages;
}

class LargeTraining {
 public:
  LargeTraining(Term& term, const data::Samples& samples, Stages stages, std::size_t most_centres, double spare_bytes,
                std::uint64_t seed)
      : term_(term),
        kernel_(*term.kernel, term.values),
        stages_(std::move(stages)),
        x_(term.centres(stages_.order, Eigen::indexing::all)),
        y_(samples.y(stages_.order, Eigen::indexing::all)),
        weights_(data::picked(samples.weights, stages_.order)),
        most_centres_(most_centres),
        spare_bytes_(spare_bytes),
        seed_(seed) {}

  HeldOut run() {
    choose_rank();
    const std::optional<LocalFit> local = try_corrections();
    const std::size_t rows = x_.rows();
    const std::size_t known = stages_.known;
    const std::size_t wanted = stages_.wanted.size();
    learn(stages_.first_judge, known);
    const solve::Solution before = solver_.solution();
    HeldOut held_out{ValidationMethod::holdout, stages_.wanted, residuals(before, known, known + wanted)};
    learn(known, rows);
    const solve::Solution& after = solver_.solution();
    term_.alpha = after.alpha;
    term_.bias = after.bias.transpose();
    if (!local || stop_requested()) return held_out;

    // One pass over the kernel gives the residuals of both solutions.
    solve::Solution both{Matrix(after.alpha.rows(), 2 * y_.cols()), Eigen::RowVectorXd(2 * y_.cols())};
    both.alpha << after.alpha, before.alpha;
    both.bias << after.bias, before.bias;
    const Matrix left = y_.replicate(1, 2) - both.predict(matrix(0, rows));
    LocalFit::HoldOut hold_out{known, left.rightCols(y_.cols())};
    Cells cells = local->fit(rows, left.leftCols(y_.cols()), &hold_out);
    if (stop_requested()) return held_out;
    term_.cells = std::move(cells);
    held_out.residuals = hold_out.residuals.middleRows(known, wanted);
    return held_out;
  }

 private:
  /// The kernel between rows [first, end) and the centres.
  [[nodiscard]] solve::KernelOperator matrix(std::size_t first, std::size_t end) const {
    return {kernel_, solve::slice(solve::rows_of(x_), first, end - first), solve::rows_of(term_.centres), nullptr,
            solve::span_of(weights_).subspan(weights_.size() > 0 ? first : 0)};
  }

  [[nodiscard]] Matrix residuals(const solve::Solution& solution, std::size_t first, std::size_t end) const {
    solve::KernelOperator truncated = matrix(first, end);
    truncated.columns.count = solution.alpha.rows();
    return y_.middleRows(first, end - first) - solution.predict(truncated);
  }

  void learn(std::size_t first, std::size_t end) {
    if (first < end && !solver_.extend(matrix(first, end), y_.middleRows(first, end - first))) {
      refuse_unsolvable(term_);
    }
  }

  [[nodiscard]] bool can_afford(std::size_t rank) const {
    const auto work = static_cast<double>(x_.rows()) * static_cast<double>(rank * rank);
    // Who asks for fewer centres wants to wait less, on the longest tables too.
    const double share = rank <= first_rank ? 1 : std::pow(static_cast<double>(most_centres_) / highest_rank, 2);
    return rank <= std::min(most_centres_, stages_.first_judge) && NystromSolver::bytes_for(rank) <= spare_bytes_ &&
           work <= share * most_low_rank_work;
  }

  /// Fits the first stage, and doubles the rank for as long as the later half of the centres lowers the judges' error.
  /// An interrupt falls back to the first rank.
  void choose_rank() {
    const std::size_t first = stages_.first_judge;
    const std::size_t end = std::min(stages_.end_judge, first + most_judging_rows);
    Indices centres = data::positions(0, first);
    Random(seed_, "centres").shuffle(centres);
    std::size_t rank = std::min(first_rank, first);
    while (rank > lowest_rank && !can_afford(rank)) rank /= 2;
    const std::size_t quickest = rank;
    const auto stop = [&] { return rank > quickest && stop_requested(); };
    solver_.stop_when(stop);
    for (;;) {
      term_.centres = x_(Indices(centres.begin(), centres.begin() + rank), Eigen::indexing::all);
      if (!solver_.fit(matrix(0, first), term_.gamma, y_.topRows(first))) {
        if (!stop()) refuse_unsolvable(term_);
        rank = quickest;
        continue;
      }
      if (!can_afford(2 * rank) || stop_requested()) break;
      const std::optional<solve::Solution> half = solver_.truncated((rank + 1) / 2);
      const double error = residuals(solver_.solution(), first, end).squaredNorm();
      if (!half || error > (1 - worthwhile_gain) * residuals(*half, first, end).squaredNorm()) break;
      rank *= 2;
    }
    solver_.stop_when({});
  }

  /// Present if corrections in a sample of the cells lower the judges' error there.
  [[nodiscard]] std::optional<LocalFit> try_corrections() const {
    constexpr std::size_t probed_rows = 480;
    const std::size_t first = stages_.first_judge;
    const std::size_t end = stages_.end_judge;
    const double bytes =
        spare_bytes_ - NystromSolver::bytes_for(term_.centres.rows()) - LocalFit::bytes_for(x_.rows(), x_.cols());
    // Who asks for fewer centres waits for slow cells only if they gain much.
    const double slowness = most_centres_ < highest_rank ? static_cast<double>(x_.rows()) / rows_for_quick_cells : 1;
    const double gain = worthwhile_gain * std::clamp(slowness, 1.0, 10.0);
    // What the centres miss cannot be learned while it is far below the noise, whose variance is 1 / gamma.
    const double missed = term_.gamma * solver_.residual_variance(matrix(first, std::min(end, first + probed_rows)));
    if (missed < 10 * gain || bytes < triangle_bytes(first_rank) || stop_requested()) return {};

    LocalFit local(kernel_, x_, weights_, term_.gamma, bytes, seed_);
    const Indices judges = local.rows_in_first(cells_on_trial, data::positions(first, end));
    const Matrix left = residuals(solver_.solution(), 0, end);
    const Matrix errors = left(judges, Eigen::indexing::all);
    const Matrix corrections =
        local.fit(cells_on_trial, left.topRows(first)).correction(kernel_, x_(judges, Eigen::indexing::all));
    if ((errors - corrections).squaredNorm() < (1 - gain) * errors.squaredNorm()) return local;
    return {};
  }

  Term& term_;
  solve::BoundKernel kernel_;
  Stages stages_;
  /// The scaled rows and their targets, in the order of the stages.
  Matrix x_;
  Matrix y_;
  Vector weights_;
  std::size_t most_centres_;
  double spare_bytes_;
  std::uint64_t seed_;
  NystromSolver solver_;
};

}  // namespace

double training_table_bytes(const data::Samples& samples) {
  return 3 * static_cast<double>(samples.x.size()) * sizeof(double);
}

HeldOut solve_approximately(Term& term, const ModelOptions& options, const data::Samples& samples,
                            const data::Validation& validation, const Indices& wanted, std::uint64_t seed) {
  const double table = training_table_bytes(samples);
  require_memory(options, table + NystromSolver::bytes_for(lowest_rank), "training", samples.size());
  Stages stages = plan_stages(samples, validation, wanted, seed);
  return LargeTraining(term, samples, std::move(stages), options.centres > 0 ? options.centres : highest_rank,
                       budget_bytes(options) - table, seed)
      .run();
}

}  // namespace flockfit::model
