#include "model/validator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/denormals.hpp"
#include "base/parallel.hpp"
#include "model/robust/outliers.hpp"
#include "model/validation/fold_data.hpp"
#include "solve/gradients.hpp"
#include "solve/iterative_solver.hpp"
#include "solve/primal_solver.hpp"

namespace flockfit::model {

using solve::Need;
using solve::Route;

namespace {

constexpr double unsolved = std::numeric_limits<double>::infinity();

}  // namespace

/// One candidate, ready to be fitted.
struct Validator::Request {
  Request(const Design& design, const Candidate& candidate, bool wants_gradient)
      : setting(design, candidate), kernel(*design.kernel, setting.values), with_gradient(wants_gradient) {}

  [[nodiscard]] Route route(const FoldData& fold, Need need, bool may_iterate) const {
    return solve::choose_route(kernel, fold.train_y.rows(), setting.columns.size(),
                               with_gradient ? Need::gradient : need, may_iterate);
  }

  Setting setting;
  solve::BoundKernel kernel;
  bool with_gradient;
};

struct Validator::FoldScore {
  Route route = Route::dual;
  Loss loss{.value = unsolved};
  /// By gamma, and then by the kernel's values.
  Vector gradient;
};

/// The memory in which one system at a time is solved.
struct Validator::Workspace {
  [[nodiscard]] solve::DirectSolver& direct(Route route) {
    return route == Route::primal ? static_cast<solve::DirectSolver&>(primal) : dual;
  }

  Matrix columns;
  solve::DualSolver dual;
  solve::PrimalSolver primal;
  solve::IterativeSolver iterative{dual.scratch()};
};

Validator::Validator(const Design& design, const data::Samples& samples, data::Validation validation, Metric metric)
    : design_(design), validation_(std::move(validation)), metric_(metric) {
  Task(samples.actual()).require_defined(metric);
  const std::optional<Trusted> trusted = without_outliers(design, samples, validation_);
  prepare(trusted ? trusted->samples : samples, trusted ? trusted->validation : validation_);
}

Validator::~Validator() = default;

void Validator::prepare(const data::Samples& samples, const data::Validation& validation) {
  plan_ = plan_scoring(design_, samples, validation, metric_);
  workspaces_ = std::make_unique<LendingPool<Workspace>>(plan_.most_systems);
  preconditioners_ = std::make_unique<LendingPool<solve::NystromPreconditioner>>(plan_.most_systems);
  const data::Scaling common = data::learn_scaling(design_.scale, samples.x);
  all_rows_ = std::make_unique<FoldData>(samples, data::Fold{plan_.all_rows, {}}, common, plan_.keeps_distances);
  folds_.resize(plan_.folds.size());
  parallel_for(folds_.size(), [&](std::size_t k) {
    const Indices& train = validation.folds[k].train;
    const data::Scaling scaling =
        validation.scale_per_fold ? data::learn_scaling(design_.scale, samples.x(train, Eigen::indexing::all)) : common;
    folds_[k] = std::make_unique<FoldData>(samples, plan_.folds[k], scaling, plan_.keeps_distances);
  });
}

Score Validator::score(const Candidate& candidate) const {
  return average(candidate, false);
}

Score Validator::score_with_gradient(const Candidate& candidate) const {
  return average(candidate, true);
}

std::vector<Route> Validator::routes(const Candidate& candidate) const {
  std::vector<Route> taken;
  for (const FoldScore& fold : score_folds({design_, candidate, false})) taken.push_back(fold.route);
  return taken;
}

Score Validator::average(const Candidate& candidate, bool with_gradient) const {
  const Request request(design_, candidate, with_gradient);
  Score score{.value = unsolved, .gradient = std::vector<double>(with_gradient ? candidate.parameters.size() : 0)};
  std::vector<FoldScore> folds = score_folds(request);
  // A fold has no MAPE if all of its targets are zero.
  std::erase_if(folds, [](const FoldScore& fold) { return std::isnan(fold.loss.value); });
  if (folds.empty()) return score;
  const Vector values = Vector::NullaryExpr(folds.size(), [&](Eigen::Index k) { return folds[k].loss.value; });
  if (!values.allFinite()) {
    Matrix buffer;
    const flockfit_rows rows = all_rows_->rows(request.setting, buffer);
    request.kernel.require_numbers(rows, rows);
    return score;
  }
  if (!std::ranges::all_of(folds, [](const FoldScore& fold) { return fold.gradient.allFinite(); })) return score;
  score.value = values.mean();
  score.standard_error = folds.size() == 1 ? folds.front().loss.standard_error : standard_error(values);
  for (const FoldScore& fold : folds) {
    for (Eigen::Index k = 0; k < fold.gradient.size(); ++k) {
      score.gradient[request.setting.sources[k]] += fold.gradient[k] / static_cast<double>(folds.size());
    }
  }
  return score;
}

std::vector<Validator::FoldScore> Validator::score_folds(const Request& request) const {
  if (request.setting.columns.empty()) return {};
  const FlushedDenormals flushed;
  if (folds_.empty()) return {score_all_rows(request)};
  const Route route = request.route(*folds_.front(), Need::predictions, plan_.iterates);
  if (plan_.shares_factor && route != Route::primal && !request.with_gradient) return score_from_one_factor(request);

  LendingPool<solve::NystromPreconditioner>::Loan shared;
  if (route == Route::iterative && !plan_.part_sizes.empty()) {
    Matrix buffer;
    const flockfit_rows rows = all_rows_->rows(request.setting, buffer);
    shared = preconditioners_->borrow();
    shared->build({request.kernel, rows, rows}, request.setting.gamma, plan_.part_sizes);
  }
  std::vector<FoldScore> scores(folds_.size());
  // Later folds of a rolling validation are larger, and threads end together if those go first.
  parallel_for(folds_.size(), [&](std::size_t step) {
    const std::size_t k = folds_.size() - 1 - step;
    scores[k] = score_fold(request, k, shared.get());
  });
  return scores;
}

Validator::FoldScore Validator::score_fold(const Request& request, std::size_t k,
                                           const solve::NystromPreconditioner* shared) const {
  const FoldData& fold = *folds_[k];
  const double gamma = request.setting.gamma;
  const auto work = workspaces_->borrow();
  const auto [train, held] = fold.operators(request.kernel, request.setting, work->columns);
  FoldScore score{request.route(fold, Need::predictions, plan_.iterates)};
  work->iterative.share(shared, k);
  solve::Solver* solver = &work->iterative;
  if (score.route == Route::iterative && !solver->fit(train, gamma, fold.train_y)) score.route = Route::dual;
  if (score.route != Route::iterative) {
    solver = &work->direct(score.route);
    if (!solver->fit(train, gamma, fold.train_y)) return score;
  }
  score.loss = fold.task.loss(metric_, fold.held_y - solver->predict(held));
  if (request.with_gradient) {
    score.gradient = solve::Gradient{work->dual, train, gamma}.of_held_rows(held, score.loss.slopes);
  }
  return score;
}

std::vector<Validator::FoldScore> Validator::score_from_one_factor(const Request& request) const {
  std::vector<FoldScore> scores(folds_.size());
  const Matrix& y = all_rows_->train_y;
  const auto work = workspaces_->borrow();
  const solve::KernelOperator matrix = all_rows_->operators(request.kernel, request.setting, work->columns).train;
  if (!work->dual.fit(matrix, request.setting.gamma, y)) return scores;
  const bool in_parts = !plan_.part_sizes.empty();
  Matrix residuals(y.rows(), y.cols());
  if (in_parts) residuals(plan_.all_rows, Eigen::indexing::all) = work->dual.leave_out(plan_.part_sizes);
  for (std::size_t k = 0; k < scores.size(); ++k) {
    const data::Fold& fold = plan_.folds[k];
    if (!in_parts) residuals = y - work->dual.predict_from_first(fold.train.size());
    scores[k].loss = folds_[k]->task.loss(metric_, residuals(fold.held, Eigen::indexing::all));
  }
  return scores;
}

Validator::FoldScore Validator::score_all_rows(const Request& request) const {
  const Matrix& y = all_rows_->train_y;
  const auto work = workspaces_->borrow();
  const solve::KernelOperator matrix = all_rows_->operators(request.kernel, request.setting, work->columns).train;
  FoldScore score{request.route(*all_rows_, Need::closed_forms, false)};
  solve::DirectSolver& solver = work->direct(score.route);
  if (!solver.fit(matrix, request.setting.gamma, y)) return score;
  const solve::Gradient gradient{work->dual, matrix, request.setting.gamma};
  if (metric_ == Metric::evidence) {
    // Each target's evidence varies like the logarithm of a sample variance.
    score.loss = {solver.evidence(), std::sqrt(2 * static_cast<double>(y.cols()) / static_cast<double>(y.rows()))};
    if (request.with_gradient) score.gradient = gradient.of_evidence();
  } else if (request.with_gradient) {
    score.gradient = gradient.of_leave_one_out([&](const Matrix& residuals) {
      score.loss = all_rows_->task.loss(metric_, residuals);
      return score.loss.slopes;
    });
  } else {
    score.loss = all_rows_->task.loss(metric_, solver.leave_out(Indices(y.rows(), 1)));
  }
  return score;
}

}  // namespace flockfit::model
