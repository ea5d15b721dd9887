// The functions that both the single test functions and the suites use. Each struct has its least value, 0, at z = 0.
#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <numeric>
#include <span>

#include "arithmetic.hpp"

namespace flockfit::problems {

struct Sphere {
  static constexpr const char* formula = "sum z_i^2";
  static constexpr double bound = 100;

  static double value(Coordinates z) { return squared_norm(z); }

  static void gradient(Coordinates z, std::span<double> slope) {
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = 2 * z[j];
  }
};

struct Ellipsoid {
  static constexpr const char* formula = "sum 10^(6 (i-1)/(n-1)) z_i^2";
  static constexpr double bound = 100;

  static double ratio(std::size_t dimensions) {
    return dimensions > 1 ? std::pow(1e6, 1 / static_cast<double>(dimensions - 1)) : 1;
  }

  static double value(Coordinates z) {
    const double growth = ratio(z.size());
    double sum = 0;
    double weight = 1;
    for (std::size_t j = 0; j < z.size(); ++j, weight *= growth) sum += weight * z[j] * z[j];
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double growth = ratio(z.size());
    double weight = 1;
    for (std::size_t j = 0; j < z.size(); ++j, weight *= growth) slope[j] = 2 * weight * z[j];
  }
};

struct BentCigar {
  static constexpr const char* formula = "z_1^2 + 10^6 sum_{i>1} z_i^2";
  static constexpr double bound = 100;

  static double value(Coordinates z) { return z[0] * z[0] + 1e6 * squared_norm(z.subspan(1)); }

  static void gradient(Coordinates z, std::span<double> slope) {
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = (j == 0 ? 2 : 2e6) * z[j];
  }
};

struct Zakharov {
  static constexpr const char* formula = "sum z_i^2 + s^2 + s^4, with s = sum 0.5 i z_i";
  static constexpr double bound = 10;

  static double weighted_sum(Coordinates z) {
    double sum = 0;
    for (std::size_t j = 0; j < z.size(); ++j) sum += 0.5 * static_cast<double>(j + 1) * z[j];
    return sum;
  }

  static double value(Coordinates z) {
    const double s = weighted_sum(z);
    return squared_norm(z) + s * s + s * s * s * s;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double s = weighted_sum(z);
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = 2 * z[j] + (s + 2 * s * s * s) * static_cast<double>(j + 1);
  }
};

struct Schwefel12 {
  static constexpr const char* formula = "sum_i (sum_{j<=i} z_j)^2";
  static constexpr double bound = 100;

  static double value(Coordinates z) {
    double running = 0;
    double sum = 0;
    for (const double coordinate : z) {
      running += coordinate;
      sum += running * running;
    }
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    std::partial_sum(z.begin(), z.end(), slope.begin());
    std::partial_sum(slope.rbegin(), slope.rend(), slope.rbegin());
    for (double& part : slope) part *= 2;
  }
};

struct Rosenbrock {
  static constexpr const char* formula = "sum_{i<n} 100 (w_{i+1} - w_i^2)^2 + (w_i - 1)^2, with w = z + 1";
  static constexpr double bound = 2.048;
  static constexpr double usual_minimizer = 1;
  static constexpr std::size_t fewest_dimensions = 2;

  /// x[j + 1] - x[j]^2, for x = z + 1.
  static double off_valley(Coordinates z, std::size_t j) { return z[j + 1] - z[j] * (z[j] + 2); }

  static double value(Coordinates z) {
    double sum = 0;
    for (std::size_t j = 0; j + 1 < z.size(); ++j) {
      const double wall = off_valley(z, j);
      sum += 100 * wall * wall + z[j] * z[j];
    }
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    for (std::size_t j = 0; j + 1 < z.size(); ++j) {
      const double wall = off_valley(z, j);
      slope[j] += 2 * z[j] - 400 * wall * (z[j] + 1);
      slope[j + 1] += 200 * wall;
    }
  }
};

struct Rastrigin {
  static constexpr const char* formula = "sum z_i^2 - 10 cos(2 pi z_i) + 10";
  static constexpr double bound = 5.12;

  static double value(Coordinates z) {
    double sum = 0;
    for (const double coordinate : z) sum += coordinate * coordinate + 10 * (1 - std::cos(2 * pi * coordinate));
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = 2 * z[j] + 20 * pi * std::sin(2 * pi * z[j]);
  }
};

struct Ackley {
  static constexpr const char* formula = "20 + e - 20 exp(-0.2 sqrt(mean z_i^2)) - exp(mean cos(2 pi z_i))";
  static constexpr double bound = 32.768;

  static double radius(Coordinates z) { return std::sqrt(squared_norm(z) / static_cast<double>(z.size())); }

  /// The mean of cos(2 pi z), less 1.
  static double ripple(Coordinates z) {
    double sum = 0;
    for (const double coordinate : z) sum += std::cos(2 * pi * coordinate) - 1;
    return sum / static_cast<double>(z.size());
  }

  static double value(Coordinates z) {
    // The usual form, rearranged so that rounding leaves exactly 0 at the minimum.
    return -20 * std::expm1(-0.2 * radius(z)) - std::numbers::e * std::expm1(ripple(z));
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double r = radius(z);
    const double funnel = r > 0 ? 4 * std::exp(-0.2 * r) / r : 0;
    const double waves = 2 * pi * std::exp(1 + ripple(z));
    for (std::size_t j = 0; j < z.size(); ++j) {
      slope[j] = (funnel * z[j] + waves * std::sin(2 * pi * z[j])) / static_cast<double>(z.size());
    }
  }
};

struct Griewank {
  static constexpr const char* formula = "1 + sum z_i^2 / 4000 - prod cos(z_i / sqrt(i))";
  static constexpr double bound = 600;

  static double frequency(std::size_t j) { return 1 / std::sqrt(static_cast<double>(j + 1)); }

  static double ripple(Coordinates z) {
    double product = 1;
    for (std::size_t j = 0; j < z.size(); ++j) product *= std::cos(frequency(j) * z[j]);
    return product;
  }

  static double value(Coordinates z) { return squared_norm(z) / 4000 + (1 - ripple(z)); }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double product = ripple(z);
    for (std::size_t j = 0; j < z.size(); ++j)
      slope[j] = z[j] / 2000 + product * frequency(j) * std::tan(frequency(j) * z[j]);
  }
};

struct Levy {
  static constexpr const char* formula =
      "sin^2(pi w_1) + sum_{i<n} (w_i - 1)^2 (1 + 10 sin^2(pi w_i + 1)) + (w_n - 1)^2 (1 + sin^2(2 pi w_n)), "
      "with w = 1 + z/4";
  static constexpr double bound = 10;
  static constexpr double usual_minimizer = 1;

  /// With u = z / 4, the w - 1 of the usual form, each coordinate adds u^2 (1 + height sin^2(frequency u + phase)).
  struct Wave {
    double height, frequency, phase;
  };

  static Wave wave(bool last) { return last ? Wave{1, 2 * pi, 0} : Wave{10, pi, 1}; }

  static double value(Coordinates z) {
    double sum = sine_squared(pi * z[0] / 4);
    for (std::size_t j = 0; j < z.size(); ++j) {
      const auto [height, frequency, phase] = wave(j + 1 == z.size());
      const double u = z[j] / 4;
      sum += u * u * (1 + height * sine_squared(frequency * u + phase));
    }
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    slope[0] = pi / 4 * std::sin(pi * z[0] / 2);
    for (std::size_t j = 0; j < z.size(); ++j) {
      const auto [height, frequency, phase] = wave(j + 1 == z.size());
      const double u = z[j] / 4;
      const double angle = frequency * u + phase;
      slope[j] += (2 * u * (1 + height * sine_squared(angle)) + u * u * height * frequency * std::sin(2 * angle)) / 4;
    }
  }
};

/// The function as papers print it, with its minimum away from the origin. It uses the scratch point.
template <class Function>
double value_as_printed(Coordinates x) {
  const std::span<double> z = scratch_point(x.size());
  for (std::size_t j = 0; j < z.size(); ++j) z[j] = x[j] - Function::usual_minimizer;
  return Function::value(z);
}

/// One coordinate's term of Schwefel's problem 2.26.
inline double schwefel_wave(double x) {
  return -x * std::sin(std::sqrt(std::abs(x)));
}

}  // namespace flockfit::problems
