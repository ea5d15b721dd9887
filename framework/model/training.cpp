#include "model/training.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>

#include "base/denormals.hpp"
#include "base/parallel.hpp"
#include "model/large/large_training.hpp"
#include "model/memory.hpp"
#include "model/robust/outliers.hpp"
#include "model/robust/reweighting.hpp"
#include "solve/dual_solver.hpp"
#include "solve/primal_solver.hpp"
#include "solve/route.hpp"

namespace flockfit::model {
namespace {

using solve::Route;
using solve::rows_of;

/// An exact solve of up to this many rows takes a fraction of a second, so an interrupt waits for it.
constexpr std::size_t quick_rows = 3072;

/// The relative error that storing a prediction in a double may explain.
constexpr double rounding = 100 * std::numeric_limits<double>::epsilon();

/// Gives an untrained term its exact alpha and bias, under the scaling that it has. Each of the fits returns false
/// if it failed or was stopped.
class ExactTraining {
 public:
  ExactTraining(Term& term, const data::Samples& samples, Route route, numerics::Stop stop = {})
      : term_(term),
        samples_(samples),
        kernel_(*term.kernel, term.values),
        solver_(route == Route::primal ? static_cast<solve::DirectSolver&>(primal_) : dual_) {
    solver_.stop_when(std::move(stop));
  }

  /// Of every sample, in this order.
  [[nodiscard]] bool fit_all(const Indices& order) {
    if (!fit(order)) return false;
    solver_.refine();
    term_.alpha.resizeLike(samples_.y);
    term_.alpha(order, Eigen::indexing::all) = solver_.solution().alpha;
    term_.bias = solver_.solution().bias.transpose();
    return true;
  }

  /// Leaving out the factor's last rows costs little, so the wanted rows go there, group by group.
  [[nodiscard]] bool fit_leaving_out(const Indices& wanted, Matrix& residuals) {
    Indices last = with_their_groups(samples_, wanted);
    Indices order = difference(data::positions(0, samples_.size()), last);
    const auto group = [&](std::size_t row) { return samples_.groups.empty() ? row : samples_.groups[row]; };
    std::ranges::stable_sort(last, {}, group);
    Indices sizes;
    for (const std::size_t row : last) {
      if (sizes.empty() || group(row) != group(order.back())) sizes.push_back(0);
      ++sizes.back();
      order.push_back(row);
    }
    if (!fit_all(order)) return false;
    if (!last.empty()) residuals(last, Eigen::indexing::all) = solver_.leave_out(sizes);
    return true;
  }

  /// A fold that trains on the first rows has a leading block of the dual's factor as its own. Any other is refitted.
  [[nodiscard]] bool fit_with_folds(const std::vector<data::Fold>& folds, const Indices& wanted, Matrix& residuals) {
    const bool one_factor = &solver_ == &dual_ && data::train_on_first_rows(folds);
    if (!fit_all(data::positions(0, samples_.size()))) return false;
    for (const data::Fold& fold : folds) {
      const Indices held = intersection(fold.held, wanted);
      if (held.empty()) continue;
      residuals(held, Eigen::indexing::all) = samples_.y(held, Eigen::indexing::all);
      if (one_factor) {
        residuals(held, Eigen::indexing::all) -=
            dual_.predict_from_first(fold.train.size())(held, Eigen::indexing::all);
      } else {
        if (!fit(fold.train)) return false;
        const Matrix points = term_.centres(held, Eigen::indexing::all);
        residuals(held, Eigen::indexing::all) -= solver_.predict({kernel_, rows_of(points), rows_of(x_)});
      }
    }
    return true;
  }

 private:
  [[nodiscard]] bool fit(const Indices& rows) {
    x_ = term_.centres(rows, Eigen::indexing::all);
    const Vector weights = data::picked(samples_.weights, rows);
    return solver_.fit({kernel_, rows_of(x_), rows_of(x_), nullptr, solve::span_of(weights)}, term_.gamma,
                       samples_.y(rows, Eigen::indexing::all));
  }

  Term& term_;
  const data::Samples& samples_;
  solve::BoundKernel kernel_;
  solve::DualSolver dual_;
  solve::PrimalSolver primal_;
  solve::DirectSolver& solver_;
  /// The scaled rows of the latest fit.
  Matrix x_;
};

Route route_for(const Term& term, const data::Samples& samples, bool has_room) {
  const solve::System system{.rows = static_cast<std::size_t>(term.centres.rows()),
                             .columns = static_cast<std::size_t>(term.centres.cols()),
                             .has_row_weights = samples.weights.size() > 0,
                             .has_room = has_room};
  return solve::choose_route(solve::BoundKernel(*term.kernel, term.values), system, solve::Need::model);
}

bool has_room_to_be_exact(const Design& design, const data::Samples& samples, const Indices& wanted) {
  // Leaving out groups takes up to three more triangles, in the number of their rows.
  const double groups = samples.groups.empty() ? 0 : 3 * triangle_bytes(with_their_groups(samples, wanted).size());
  const double bytes = triangle_bytes(samples.size()) + groups + training_table_bytes(samples);
  return samples.size() <= lowest_rank ||
         (samples.size() <= most_exact_rows(design.options) && bytes <= budget_bytes(design.options));
}

/// Empty if an interrupt cut it short, and `term` is then as it was but for alpha and the bias.
std::optional<HeldOut> solve_exactly(Term& term, Route route, const data::Samples& samples,
                                     const data::Validation& validation, const Indices& wanted) {
  const auto stop = [&] { return samples.size() > quick_rows && stop_requested(); };
  ExactTraining training(term, samples, route, stop);
  Matrix residuals(samples.y.rows(), samples.y.cols());
  HeldOut held_out{.rows = wanted};
  const bool by_folds = follows_time(validation);
  if (by_folds) held_out = {validation.method, rows_to_hold_out(samples, validation, wanted, 0)};
  const bool solved = by_folds ? training.fit_with_folds(validation.folds, wanted, residuals)
                               : training.fit_leaving_out(wanted, residuals);
  if (!solved && stop()) return {};
  if (solved) held_out.residuals = residuals(held_out.rows, Eigen::indexing::all);
  if (!solved || !held_out.residuals.allFinite()) refuse_unsolvable(term);
  return held_out;
}

/// An approximation has no equation for each row. But it minimizes the squared errors, so it is no worse than the mean.
void verify_least_squares(const Term& term, const Matrix& y, const Matrix& fitted) {
  const double spread = (y.rowwise() - y.colwise().mean()).norm();
  if (!((y - fitted).norm() <= 1.01 * spread + rounding * y.norm())) refuse_unsolvable(term);
}

Trained train_at_full_weight(const Design& design, const Candidate& candidate, const data::Samples& samples,
                             const data::Validation& validation, const Indices& wanted, std::uint64_t seed) {
  const FlushedDenormals flushed;
  Trained trained{.term = untrained(design, candidate, samples)};
  const Route route = route_for(trained.term, samples, has_room_to_be_exact(design, samples, wanted));
  std::optional<HeldOut> held_out;
  if (route != Route::nystrom) {
    require_memory(design.options, triangle_bytes(samples.size()), "exact training", samples.size());
    held_out = solve_exactly(trained.term, route, samples, validation, wanted);
  }
  if (!held_out) {
    held_out = solve_approximately(trained.term, design.options, samples, validation, wanted, seed);
    trained.term.is_exact = false;
  }
  trained.held_out = std::move(*held_out);
  trained.fitted = trained.term.evaluate(kept_columns(design, candidate, samples.x));
  if (trained.term.is_exact) {
    verify_equations(trained.term, samples.y, trained.fitted, samples.weights);
  } else if (samples.weights.size() == 0) {
    verify_least_squares(trained.term, samples.y, trained.fitted);
  }
  return trained;
}

Trained train_on_own_scale(const Design& design, const Candidate& candidate, const data::Samples& samples,
                           const data::Validation& validation, const Indices& wanted, std::uint64_t seed) {
  if (design.options.robust == Robust::none) {
    Trained trained = train_at_full_weight(design, candidate, samples, validation, wanted, seed);
    if (samples.has_classes()) return trained;
    Matrix residuals = Matrix::Constant(samples.y.rows(), samples.y.cols(), data::no_value);
    residuals(trained.held_out.rows, Eigen::indexing::all) = trained.held_out.residuals;
    hint_at_outliers(samples, residuals, trained.warnings);
    return trained;
  }
  const Reweighted reweighted = reweight(design, candidate, samples);
  data::Samples cleaned = samples;
  cleaned.y = reweighted.y;
  Trained trained = train_at_full_weight(design, candidate, cleaned, validation, wanted, seed);
  // The errors are those of the real targets, since intervals must cover outliers too.
  trained.held_out.residuals += (samples.y - cleaned.y)(trained.held_out.rows, Eigen::indexing::all);
  report_outliers(samples, reweighted.sizes, trained.warnings);
  return trained;
}

}  // namespace

std::string Trained::describe_approximation() const {
  if (term.is_exact) return "";
  const std::size_t cells = term.cells.list.size();
  return fmt::format("All {} rows were learned through {} centres (low rank){}.", fitted.rows(), term.centres.rows(),
                     cells == 0 ? "" : fmt::format(", with exact corrections in {} local cells", cells));
}

Trained train(const Design& design, const Candidate& candidate, const data::Samples& samples,
              const data::Validation& validation, const Indices& wanted, std::uint64_t seed) {
  if (design.target.kind == Transform::none)
    return train_on_own_scale(design, candidate, samples, validation, wanted, seed);

  data::Samples transformed = samples;
  transformed.y = design.target.forward(samples.y);
  // The correction is a mean over held-out rows, and a few would not do for that.
  constexpr std::size_t enough = 1000;
  const Indices all = data::positions(0, samples.size());
  Indices asked = wanted;
  if (wanted.size() < enough) {
    asked.clear();
    std::ranges::set_union(wanted, rows_to_hold_out(samples, validation, all, seed), std::back_inserter(asked));
  }
  Trained trained = train_on_own_scale(design, candidate, transformed, validation, asked, seed);

  HeldOut& held_out = trained.held_out;
  Matrix outputs = transformed.y;
  outputs(held_out.rows, Eigen::indexing::all) -= held_out.residuals;
  TargetMap& map = trained.term.output;
  map.correct(samples.y(held_out.rows, Eigen::indexing::all), outputs(held_out.rows, Eigen::indexing::all));
  held_out.rows = intersection(held_out.rows, wanted);
  held_out.residuals =
      samples.y(held_out.rows, Eigen::indexing::all) - map.backward(outputs(held_out.rows, Eigen::indexing::all));
  trained.fitted = map.backward(std::move(trained.fitted));
  return trained;
}

double training_bytes(const ModelOptions& options, const data::Samples& samples) {
  // An approximation takes about as much as an exact solve of 6,000 rows, and copies the table more often.
  const std::size_t rows = samples.size() <= most_exact_rows(options) ? samples.size() : 6000;
  return 4 * training_table_bytes(samples) + (samples.groups.empty() ? 2 : 4) * triangle_bytes(rows);
}

Term train_exactly(const Design& design, const Candidate& candidate, const data::Samples& samples) {
  require_memory(design.options, triangle_bytes(samples.size()), "exact training", samples.size());
  const FlushedDenormals flushed;
  data::Samples cleaned{.y = design.target.forward(samples.y), .weights = samples.weights};
  if (design.options.robust != Robust::none) cleaned.y = reweight(design, candidate, samples).y;
  Term term = untrained(design, candidate, samples);
  ExactTraining training(term, cleaned, route_for(term, cleaned, true));
  if (!training.fit_all(data::positions(0, samples.size()))) refuse_unsolvable(term);
  return term;
}

// A factorization can succeed on a matrix so ill-conditioned that alpha is huge, and then every prediction is the
// difference of huge terms. Their rounding errors show in the defect.
void verify_equations(const Term& term, const Matrix& y, const Matrix& fitted, const Vector& weights) {
  constexpr double share_of_error = 0.1;
  constexpr double share_of_spread = 1e-6;
  for (Eigen::Index j = 0; j < y.cols(); ++j) {
    Vector errors = term.alpha.col(j) / term.gamma;
    if (weights.size() > 0) errors.array() /= weights.array();
    const double spread = (y.col(j).array() - y.col(j).mean()).matrix().norm();
    const double allowed = share_of_error * errors.norm() + share_of_spread * spread + rounding * y.col(j).norm();
    if (!((y.col(j) - fitted.col(j) - errors).norm() <= allowed)) refuse_unsolvable(term);
  }
}

void refuse_unsolvable(const Term& term) {
  const flockfit_rows rows = rows_of(term.centres);
  solve::BoundKernel(*term.kernel, term.values).require_numbers(rows, rows);
  throw Unsolvable("the system of {} rows cannot be solved with {} and gamma = {}; lower gamma, or scale the features",
                   rows.count, term.kernel->configured().title(), term.gamma);
}

Term untrained(const Design& design, const Candidate& candidate, const data::Samples& samples) {
  Setting setting(design, candidate);
  const Matrix x = kept_columns(design, candidate, samples.x);
  Term term{.kernel = design.kernel,
            .gamma = setting.gamma,
            .values = std::move(setting.values),
            .inputs = design.inputs_for(x),
            .output = design.target};
  for (std::size_t j = 0; j < setting.weights.size(); ++j) term.inputs.columns[j].spread /= setting.weights[j];
  term.centres = term.inputs(x);
  return term;
}

Matrix kept_columns(const Design& design, const Candidate& candidate, const Matrix& x) {
  return x(Eigen::indexing::all, Setting(design, candidate).columns);
}

}  // namespace flockfit::model
