#include "model/predictor.hpp"

#include <algorithm>
#include <tuple>

#include "base/parallel.hpp"
#include "solve/kernel_operator.hpp"

namespace flockfit::model {
namespace {

using solve::rows_of;

constexpr std::size_t block_rows = 96;

bool is_same_map(const data::InputMap& a, const data::InputMap& b) {
  const auto same = [](const auto& one, const auto& other, const auto& fields) {
    return std::ranges::equal(one, other, {}, fields, fields);
  };
  return same(a.columns, b.columns,
              [](const data::ColumnScaling& rule) {
                return std::tie(rule.fill, rule.power, rule.centre, rule.spread, rule.low, rule.high);
              }) &&
         a.recombination.fills == b.recombination.fills &&
         same(a.recombination.normalized, b.recombination.normalized,
              [](const data::Spectrum& run) { return std::tie(run.first, run.count); }) &&
         same(a.recombination.subtractions, b.recombination.subtractions,
              [](const data::Subtraction& step) { return std::tie(step.column, step.other); });
}

}  // namespace

TermEvaluator::TermEvaluator(const Term& term)
    : term_(term), kernel_(*term.kernel, term.values), centres_(rows_of(term.centres)) {
  if (kernel_.prefers_primal(term.centres.rows(), term.centres.cols())) {
    coefficients_ = kernel_.map(centres_).transpose() * term.alpha;
  }
}

void TermEvaluator::align_centres() {
  constexpr std::size_t per_line = sizeof(CacheLine) / sizeof(double);
  const std::size_t stride = numerics::round_up(centres_.count, per_line);
  aligned_.resize(stride / per_line * centres_.columns);
  auto* const copy = reinterpret_cast<double*>(aligned_.data());
  Matrix::Map(copy, stride, centres_.columns).topRows(centres_.count) = term_.centres;
  centres_ = host::rows_view(copy, centres_.count, centres_.columns, stride);
}

Matrix TermEvaluator::global_part(const Matrix& mapped) const {
  Matrix sums = coefficients_ ? primal_sums(mapped)
                              : solve::KernelOperator{kernel_, rows_of(mapped), centres_}.times(term_.alpha);
  if (sums.hasNaN()) kernel_.require_numbers(rows_of(mapped), centres_);
  sums.rowwise() += term_.bias.transpose();
  return sums;
}

Matrix TermEvaluator::local_part(const Matrix& x) const {
  return term_.cells.list.empty() ? Matrix() : term_.cells.correction(kernel_, term_.inputs(x));
}

// A matrix product would round a row differently according to its place in the block.
Matrix TermEvaluator::primal_sums(const Matrix& mapped) const {
  const Matrix& coefficients = coefficients_.value();
  const Matrix features = kernel_.map(rows_of(mapped));
  Matrix sums = Matrix::Zero(mapped.rows(), coefficients.cols());
  for (Eigen::Index j = 0; j < sums.cols(); ++j) {
    for (Eigen::Index k = 0; k < features.cols(); ++k) sums.col(j) += coefficients(k, j) * features.col(k);
  }
  return sums;
}

Predictor::Predictor(std::span<const Term> terms, std::size_t calls)
    : terms_(terms), evaluators_(terms.begin(), terms.end()) {
  constexpr std::size_t calls_worth_a_copy = 400;
  if (calls >= calls_worth_a_copy) std::ranges::for_each(evaluators_, &TermEvaluator::align_centres);
  for (const Term& term : terms) {
    const auto owner = std::ranges::find_if(
        terms, [&](const Term& other) { return &other == &term || is_same_map(other.inputs, term.inputs); });
    map_owners_.push_back(owner - terms.begin());
  }
}

template <class Contribution>
Matrix Predictor::sum_of(const Matrix& x, Contribution contribution) const {
  // Cells take all rows at once, since each cell has a cost of its own however few rows fall in it.
  std::vector<Matrix> local_parts(terms_.size());
  for (std::size_t k = 0; k < terms_.size(); ++k) local_parts[k] = evaluators_[k].local_part(x);
  Matrix sum = Matrix::Zero(x.rows(), terms_.front().bias.size());
  parallel_blocks(x.rows(), block_rows, [&](std::size_t first, std::size_t size) {
    const Matrix block = x.middleRows(first, size);
    std::vector<Matrix> mapped(terms_.size());
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      if (map_owners_[k] == k) mapped[k] = terms_[k].inputs(block);
      Matrix f = evaluators_[k].global_part(mapped[map_owners_[k]]);
      if (local_parts[k].size() > 0) f += local_parts[k].middleRows(first, size);
      sum.middleRows(first, size) += contribution(terms_[k], std::move(f));
    }
  });
  return sum;
}

Matrix Predictor::operator()(const Matrix& x) const {
  return sum_of(x, [](const Term& term, Matrix f) {
    f = term.output.backward(std::move(f));
    f *= term.weight;
    return f;
  });
}

Matrix Predictor::outputs(const Matrix& x) const {
  return sum_of(x, [](const Term&, Matrix f) { return f; });
}

}  // namespace flockfit::model
