#include "model/series/sliding_model.hpp"

#include <utility>

namespace flockfit::model {
namespace {

// The number of samples at the last `window` distinct times. With a horizon, several samples share a time.
std::size_t samples_in_window(const std::vector<double>& times, std::size_t window) {
  std::size_t first = times.size();
  for (std::size_t kept = 0; kept < window && first > 0; ++kept) {
    const double time = times[first - 1];
    while (first > 0 && !(times[first - 1] < time)) --first;
  }
  return times.size() - first;
}

}  // namespace

SlidingModel::SlidingModel(Model model, std::size_t window) : model_(std::move(model)), window_(window) {
  for (Term& term : std::exchange(model_.terms, {})) {
    term.is_exact ? fits_.emplace_back(std::move(term))
                  : fits_.emplace_back(std::move(term), model_.rows, model_.targets);
  }
}

void SlidingModel::learn(const data::Samples& samples) {
  if (samples.size() == 0) return;
  model_.times.insert(model_.times.end(), samples.times.begin(), samples.times.end());
  for (SlidingFit& fit : fits_) fit.slide(samples.x, samples.y, samples_in_window(model_.times, window_));
  const Eigen::Index kept = fits_.front().term().centres.rows();
  push_rows(model_.targets, samples.y, kept);
  if (model_.rows.size() > 0) push_rows(model_.rows, samples.x, kept);
  if (!samples.times.empty()) model_.times.erase(model_.times.begin(), model_.times.end() - kept);
  widen(model_.extents, samples.x);
  model_.lift_floor_for(samples);
}

Matrix SlidingModel::predict(const Matrix& x, const Vector& offsets) const {
  Matrix sum = Matrix::Zero(x.rows(), model_.targets.cols());
  for (const SlidingFit& fit : fits_) sum += fit.term().weight * fit.term().predict(x);
  return model_.finish(std::move(sum), offsets);
}

Model SlidingModel::model(data::Schema schema) const {
  Model model = model_;
  model.schema = std::move(schema);
  for (const SlidingFit& fit : fits_) model.terms.push_back(fit.term());
  return model;
}

}  // namespace flockfit::model
