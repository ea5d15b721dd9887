#include "model/target_map.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/keys.hpp"
#include "base/names.hpp"

namespace flockfit::model {

bool TargetMap::takes(const Matrix& y) const {
  if (kind == Transform::none) return true;
  return kind == Transform::log && shift == 0 ? !(y.array() <= 0).any() : !(y.array() < 0).any();
}

Matrix TargetMap::forward(Matrix y) const {
  if (kind == Transform::none) return y;
  if (!takes(y)) {
    throw InputError(R"(the target is {:g} in one row, which has no {}. Set `transform` to "none".)", y.minCoeff(),
                     kind == Transform::log ? "logarithm" : "square root");
  }
  return y.unaryExpr(
      [this](double value) { return kind == Transform::log ? std::log(value + shift) : std::sqrt(value); });
}

Matrix TargetMap::undo(Matrix transformed) const {
  const TargetMap exact{kind, shift, HUGE_VAL, kind == Transform::log ? 1.0 : 0.0};
  return exact.backward(std::move(transformed));
}

Matrix TargetMap::backward(Matrix outputs) const {
  if (kind == Transform::none) return outputs;
  return outputs.unaryExpr([this](double output) {
    const double inside = std::min(output, highest);
    if (kind == Transform::log) return correction * std::exp(inside) * (1 + output - inside) - shift;
    return correction + std::max(inside, 0.0) * (2 * output - inside);
  });
}

void TargetMap::correct(const Matrix& y, const Matrix& outputs) {
  if (kind == Transform::none || y.size() == 0) return;
  correction = kind == Transform::log ? 1 : 0;
  const double taken_back = backward(outputs).mean();
  correction = kind == Transform::log ? (y.mean() + shift) / (taken_back + shift) : y.mean() - taken_back;
}

TargetMap learn_target_map(Transform kind, const Matrix& y) {
  TargetMap map{.kind = kind, .correction = kind == Transform::log ? 1.0 : 0.0};
  if (kind == Transform::none) return map;
  std::vector<double> positives(y.data(), y.data() + y.size());
  if (std::erase(positives, 0.0) > 0 && !positives.empty() && kind == Transform::log) {
    // Zeros then lie close to the small values, whatever the target's unit.
    const auto decile = positives.begin() + std::ssize(positives) / 10;
    std::ranges::nth_element(positives, decile);
    map.shift = *decile;
  }
  const double top = map.forward(y).maxCoeff();
  map.highest = kind == Transform::log ? top + 1 : 2 * top;
  return map;
}

}  // namespace flockfit::model
