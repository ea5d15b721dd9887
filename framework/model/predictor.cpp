#include "model/predictor.hpp"

#include <algorithm>
#include <memory>
#include <tuple>

#include "base/parallel.hpp"
#include "numerics/products.hpp"
#include "solve/dense.hpp"
#include "solve/kernel_operator.hpp"

namespace flockfit::model {
namespace {

using solve::rows_of;

constexpr std::size_t most_slice_centres = 384;

/// The centres that the kernel is given at a time, which should stay in the second-level cache.
std::size_t slice_centres(std::size_t columns) {
  constexpr std::size_t step = 48;
  constexpr std::size_t most_numbers = 1 << 15;
  return std::clamp(most_numbers / std::max<std::size_t>(columns, 1) / step * step, step, most_slice_centres);
}

struct alignas(64) KernelTile {
  double entries[most_slice_centres * TermEvaluator::block_rows];
};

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
  Matrix sums = coefficients_ ? primal_sums(mapped) : dual_sums(mapped);
  if (sums.hasNaN()) kernel_.require_numbers(rows_of(mapped), centres_);
  sums.rowwise() += term_.bias.transpose();
  return sums;
}

Matrix TermEvaluator::local_part(const Matrix& x) const {
  return term_.cells.list.empty() ? Matrix() : term_.cells.correction(kernel_, term_.inputs(x));
}

// The centres run down the tile, so a single row fills whole vectors, and is summed in the same order as one of many.
Matrix TermEvaluator::dual_sums(const Matrix& mapped) const {
  // A dot product for each row and class is slower than a product of panels, once there are many classes.
  constexpr Eigen::Index most_outputs = 4;
  if (term_.alpha.cols() > most_outputs) {
    return solve::KernelOperator{kernel_, rows_of(mapped), centres_}.times(term_.alpha);
  }
  const std::size_t height = slice_centres(centres_.columns);
  thread_local const auto tile = std::make_unique_for_overwrite<KernelTile>();
  Matrix sums = Matrix::Zero(mapped.rows(), term_.alpha.cols());
  for (std::size_t first = 0; first < centres_.count; first += height) {
    const std::size_t count = std::min(height, centres_.count - first);
    kernel_.fill(solve::slice(centres_, first, count), rows_of(mapped), tile->entries, height);
    for (Eigen::Index row = 0; row < sums.rows(); ++row) {
      for (Eigen::Index j = 0; j < sums.cols(); ++j) {
        sums(row, j) +=
            numerics::dot({tile->entries + row * height, count}, solve::span_of(term_.alpha, j).subspan(first, count));
      }
    }
  }
  return sums;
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

Matrix Predictor::operator()(const Matrix& x) const {
  // Cells take all rows at once, since each cell has a cost of its own however few rows fall in it.
  std::vector<Matrix> local_parts(terms_.size());
  for (std::size_t k = 0; k < terms_.size(); ++k) local_parts[k] = evaluators_[k].local_part(x);
  Matrix sum = Matrix::Zero(x.rows(), terms_.front().bias.size());
  parallel_blocks(x.rows(), TermEvaluator::block_rows, [&](std::size_t first, std::size_t size) {
    const Matrix block = x.middleRows(first, size);
    std::vector<Matrix> mapped(terms_.size());
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      if (map_owners_[k] == k) mapped[k] = terms_[k].inputs(block);
      Matrix outputs = evaluators_[k].global_part(mapped[map_owners_[k]]);
      if (local_parts[k].size() > 0) outputs += local_parts[k].middleRows(first, size);
      sum.middleRows(first, size) += terms_[k].weight * terms_[k].output.backward(std::move(outputs));
    }
  });
  return sum;
}

}  // namespace flockfit::model
