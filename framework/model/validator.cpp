#include "model/validator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/denormals.hpp"
#include "base/parallel.hpp"
#include "model/prior.hpp"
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
    const solve::System system{.rows = static_cast<std::size_t>(fold.train_y.rows()),
                               .columns = setting.columns.size(),
                               .has_row_weights = fold.weights.size() > 0,
                               .has_room = may_iterate};
    return solve::choose_route(kernel, system, with_gradient ? Need::gradient : need);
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
  /// For the evidence of several blocks.
  std::vector<std::unique_ptr<Workspace>> blocks;
};

Validator::Validator(const Design& design, const data::Samples& samples, data::Validation validation, Metric metric)
    : design_(design), validation_(std::move(validation)), metric_(metric) {
  Task{samples.actual()}.require_defined(metric);
  std::optional<data::Samples> transformed;
  if (design.target.kind != Transform::none) transformed.emplace(samples).y = design.target.forward(samples.y);
  const data::Samples& learned = transformed ? *transformed : samples;
  const std::optional<Trusted> trusted = without_outliers(design, learned, validation_);
  prepare(trusted ? trusted->samples : learned, trusted ? trusted->validation : validation_);
}

Validator::~Validator() = default;

void Validator::prepare(const data::Samples& samples, const data::Validation& validation) {
  plan_ = plan_scoring(design_, samples, validation, metric_);
  workspaces_ = std::make_unique<LendingPool<Workspace>>(plan_.most_systems);
  preconditioners_ = std::make_unique<LendingPool<solve::NystromPreconditioner>>(plan_.most_systems);
  const data::InputMap common = design_.inputs_for(samples.x);
  const auto data_of = [&](const data::Fold& fold, const data::InputMap& inputs) {
    return std::make_unique<FoldData>(samples, fold, inputs, design_.class_weights, plan_.keeps_distances);
  };
  all_rows_ = data_of({plan_.all_rows, {}}, common);
  folds_.resize(plan_.folds.size());
  parallel_for(folds_.size(), [&](std::size_t k) {
    const bool own_map = validation.scale_per_fold && !plan_.in_blocks;
    folds_[k] =
        data_of(plan_.folds[k],
                own_map ? design_.inputs_for(samples.x(validation.folds[k].train, Eigen::indexing::all)) : common);
  });
  if (plan_.iterates) shared_parts_ = parts_to_share();
}

std::optional<solve::RowParts> Validator::parts_to_share() const {
  if (!plan_.part_sizes.empty()) return solve::RowParts{plan_.part_sizes, false};
  if (folds_.size() < 2 || !data::train_on_first_rows(plan_.folds)) return {};
  solve::RowParts parts;
  std::size_t before = 0;
  for (const auto& fold : folds_) {
    // A trend changes the scaling from fold to fold, and one kernel matrix then says little about the next.
    const auto rows = static_cast<std::size_t>(fold->train_y.rows());
    if (rows <= before || !fold->is_scaled_like(*all_rows_)) return {};
    parts.sizes.push_back(rows - std::exchange(before, rows));
  }
  return parts;
}

// The gradient of leave-one-out needs a loss whose slopes have the signs of the residuals.
bool Validator::has_gradient() const {
  return design_.kernel->has_gradient() && !counts_errors(metric_) && !(metric_ == Metric::log_loss && folds_.empty());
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
    score.tie_break += fold.loss.tie_break / static_cast<double>(folds.size());
    for (Eigen::Index k = 0; k < fold.gradient.size(); ++k) {
      score.gradient[request.setting.sources[k]] += fold.gradient[k] / static_cast<double>(folds.size());
    }
  }
  if (design_.prior > 0) add_prior(candidate, score);
  return score;
}

// The evidence and the logarithm of a squared error are both -2 times a mean log-likelihood.
void Validator::add_prior(const Candidate& candidate, Score& score) const {
  const Penalty penalty = prior_penalty(design_, candidate);
  // The columns of classes add up to 1, so the last one tells nothing new.
  const Matrix& y = all_rows_->train_y;
  const auto observations = static_cast<double>(y.rows() * std::max<Eigen::Index>(1, y.cols() - 1));
  const bool adds = metric_ == Metric::evidence;
  const double share = (adds || metric_ == Metric::mse ? 1 : 0.5) / observations;
  const double factor = adds ? 1 : std::exp(share * penalty.value);
  score.value = adds ? score.value + share * penalty.value : score.value * factor;
  for (std::size_t k = 0; k < score.gradient.size(); ++k) {
    score.gradient[k] = factor * score.gradient[k] + (adds ? 1 : score.value) * share * penalty.gradient[k];
  }
}

std::vector<Validator::FoldScore> Validator::score_folds(const Request& request) const {
  if (request.setting.columns.empty()) return {};
  const FlushedDenormals flushed;
  if (metric_ == Metric::evidence) return {score_evidence(request)};
  if (folds_.empty()) return {score_leaving_one_out(request)};
  const Route route = request.route(*folds_.front(), Need::predictions, plan_.iterates);
  if (plan_.shares_factor && route != Route::primal && !request.with_gradient) return score_from_one_factor(request);

  LendingPool<solve::NystromPreconditioner>::Loan shared;
  if (shared_parts_ && request.route(*folds_.back(), Need::predictions, plan_.iterates) == Route::iterative) {
    Matrix buffer;
    const Indices& sizes = shared_parts_->sizes;
    const flockfit_rows rows =
        solve::slice(all_rows_->rows(request.setting, buffer), 0, std::reduce(sizes.begin(), sizes.end()));
    shared = preconditioners_->borrow();
    shared->build({request.kernel, rows, rows}, request.setting.gamma, *shared_parts_);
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

Validator::FoldScore Validator::score_leaving_one_out(const Request& request) const {
  const Matrix& y = all_rows_->train_y;
  const auto work = workspaces_->borrow();
  const solve::KernelOperator matrix = all_rows_->operators(request.kernel, request.setting, work->columns).train;
  FoldScore score{request.route(*all_rows_, Need::closed_forms, false)};
  solve::DirectSolver& solver = work->direct(score.route);
  if (!solver.fit(matrix, request.setting.gamma, y)) return score;
  const solve::Gradient gradient{work->dual, matrix, request.setting.gamma};
  if (request.with_gradient) {
    score.gradient = gradient.of_leave_one_out([&](const Matrix& residuals) {
      score.loss = all_rows_->task.loss(metric_, residuals);
      return score.loss.slopes;
    });
  } else {
    score.loss = all_rows_->task.loss(metric_, solver.leave_out(Indices(y.rows(), 1)));
  }
  return score;
}

Validator::FoldScore Validator::score_evidence(const Request& request) const {
  const std::span blocks = plan_.in_blocks ? std::span(folds_) : std::span(&all_rows_, 1);
  const auto loan = workspaces_->borrow();
  std::vector<std::unique_ptr<Workspace>>& work = loan->blocks;
  while (work.size() < blocks.size()) work.push_back(std::make_unique<Workspace>());
  FoldScore score{request.route(*blocks.front(), Need::closed_forms, false)};
  const auto matrix_of = [&](std::size_t k) {
    return blocks[k]->operators(request.kernel, request.setting, work[k]->columns).train;
  };
  const auto for_each_block = [&](const std::function<void(std::size_t)>& body) {
    blocks.size() == 1 ? body(0) : parallel_for(blocks.size(), body);
  };

  std::vector<std::optional<solve::Evidence>> parts(blocks.size());
  for_each_block([&](std::size_t k) {
    solve::DirectSolver& solver = work[k]->direct(score.route);
    if (solver.fit(matrix_of(k), request.setting.gamma, blocks[k]->train_y)) parts[k] = solver.evidence();
  });
  solve::Evidence total;
  for (const std::optional<solve::Evidence>& part : parts) {
    if (!part) return score;
    total += *part;
  }
  // The evidence varies like the logarithm of a sample variance.
  score.loss = {total.loss(), std::sqrt(2 / total.rows)};
  if (!request.with_gradient) return score;

  std::vector<Vector> gradients(blocks.size());
  for_each_block([&](std::size_t k) {
    gradients[k] = solve::Gradient{work[k]->dual, matrix_of(k), request.setting.gamma}.of_evidence(total);
  });
  score.gradient = gradients.front();
  for (const Vector& gradient : std::span(gradients).subspan(1)) score.gradient += gradient;
  return score;
}

}  // namespace flockfit::model
