// Fits a model to measurements, then finds the settings at which it predicts the lowest cost.
#include <cmath>
#include <flockfit/library.hpp>
#include <iostream>
#include <random>

int main() {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> draw(0, 1);
  std::vector<double> settings, costs;
  for (int row = 0; row < 200; ++row) {
    const double heat = draw(random), time = draw(random);
    settings.insert(settings.end(), {heat, time});
    costs.push_back(std::pow(heat - 0.7, 2) + std::pow(time - 0.3, 2) + 0.02 * draw(random));
  }

  const flockfit::FitResult fitted = flockfit::fit({.x = settings, .y = costs, .feature_names = {"heat", "time"}});
  std::cout << "kernel " << fitted.kernel << ", validation RMSE " << fitted.validation_error << '\n';

  const auto cost = [&](std::span<const double> point, std::span<double> value) {
    value[0] = fitted.model.predict(point)[0];
  };
  const flockfit::sdk::Box box(2, 0, 1);
  const flockfit::ScoredPoint best = flockfit::minimize({cost}, box, {.optimizer = "pso+nelder-mead"}).front[0];
  const flockfit::Prediction there = fitted.model.predict_in_full({best.x}, 0.9);
  std::cout << "cost " << there.lower[0] << " to " << there.upper[0] << " at heat " << best.x[0] << " and time "
            << best.x[1] << '\n';
}
