// The basic functions of the CEC suites, as the organizers' code computes them where their reports differ.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "basic_functions.hpp"

namespace flockfit::problems::cec {

struct Basic {
  const char* name;
  /// The coordinates are multiplied by it, in hybrids and compositions too.
  double scale;
  const char* formula;
  double (*value)(Coordinates z);
};

/// Adds up term(z_i, z_{i+1}), where the first coordinate follows the last.
template <class Term>
double sum_around(Coordinates z, Term term) {
  double sum = term(z.back(), z.front());
  for (std::size_t j = 1; j < z.size(); ++j) sum += term(z[j - 1], z[j]);
  return sum;
}

/// What HappyCat and HGBat are made of: the sums of z - 1 and of its squares.
struct CatSums {
  explicit CatSums(Coordinates z) {
    for (const double coordinate : z) {
      sum += coordinate - 1;
      squares += square(coordinate - 1);
    }
    slope = (0.5 * squares + sum) / count_of(z) + 0.5;
  }

  double sum = 0;
  double squares = 0;
  double slope;
};

inline double discus_value(Coordinates z) {
  return 1e6 * square(z[0]) + squared_norm(z.subspan(1));
}

inline double different_powers_value(Coordinates z) {
  double sum = 0;
  for (std::size_t j = 0; j < z.size(); ++j) sum += std::pow(std::abs(z[j]), static_cast<double>(j + 1));
  return sum;
}

inline double schwefel_value(Coordinates z) {
  double sum = 418.9828872724338 * count_of(z);
  for (const double coordinate : z) {
    const double w = coordinate + 420.9687462275036;
    const double excess = std::abs(w) - 500;
    if (excess <= 0) {
      sum += schwefel_wave(w);
    } else {
      sum += schwefel_wave(std::copysign(500 - std::fmod(excess, 500), w)) + square(excess / 100) / count_of(z);
    }
  }
  return sum;
}

inline double weierstrass_value(Coordinates z) {
  double sum = 0;
  for (const double coordinate : z) {
    double cosine = std::cos(2 * pi * coordinate);
    double sine = std::sin(2 * pi * coordinate);
    double weight = 1;
    for (int k = 0; k <= 20; ++k, weight /= 2) {
      sum += weight * (1 - cosine);
      // Cubing cosine + i sine triples the angle, which is far cheaper than the cosine of a huge angle.
      const double next_cosine = cosine * (square(cosine) - 3 * square(sine));
      sine *= 3 * square(cosine) - square(sine);
      cosine = next_cosine;
    }
  }
  return sum;
}

inline double katsuura_value(Coordinates z) {
  double product = 1;
  for (std::size_t j = 0; j < z.size(); ++j) {
    double gap = std::abs(z[j] - std::round(z[j]));
    double sum = 0;
    double weight = 0.5;
    for (int k = 1; k <= 32; ++k, weight /= 2) {
      // Doubling a number folds its distance from the nearest integer in this way, with no rounding error.
      gap = std::min(2 * gap, 1 - 2 * gap);
      sum += weight * gap;
    }
    product *= 1 + static_cast<double>(j + 1) * sum;
  }
  return 10 / square(count_of(z)) * (std::pow(product, 10 / std::pow(count_of(z), 1.2)) - 1);
}

inline double happy_cat_value(Coordinates z) {
  const CatSums sums(z);
  return std::sqrt(std::sqrt(std::abs(sums.squares - count_of(z)))) + sums.slope;
}

inline double hgbat_value(Coordinates z) {
  const CatSums sums(z);
  return std::sqrt(std::abs(square(sums.squares) - square(sums.sum))) + sums.slope;
}

inline double griewank_rosenbrock_value(Coordinates z) {
  return sum_around(z, [](double a, double b) {
    const double pair[] = {a, b};
    const double height[] = {Rosenbrock::value(pair)};
    return Griewank::value(height);
  });
}

inline double schaffer_f6_value(Coordinates z) {
  return sum_around(z, [](double a, double b) {
    const double q = a * a + b * b;
    return 0.5 + (sine_squared(std::sqrt(q)) - 0.5) / square(1 + 0.001 * q);
  });
}

inline double schaffer_f7_value(Coordinates z) {
  double sum = 0;
  for (std::size_t j = 1; j < z.size(); ++j) {
    const double radius = std::sqrt(square(z[j - 1]) + square(z[j]));
    sum += std::sqrt(radius) * (1 + sine_squared(50 * std::pow(radius, 0.2)));
  }
  return square(sum / (count_of(z) - 1));
}

/// Lunacek's function without its cosines.
inline double two_funnels(Coordinates z) {
  const double s = 1 - 1 / (2 * std::sqrt(count_of(z) + 20) - 8.2);
  const double separation = 2.5 + std::sqrt(5.25 / s);
  double far = 0;
  for (const double coordinate : z) far += square(coordinate + separation);
  return std::min(squared_norm(z), count_of(z) + s * far);
}

inline double lunacek_ripples(Coordinates z) {
  return -10 * count_of(z) * Ackley::ripple(z);
}

inline double lunacek_value(Coordinates z) {
  return two_funnels(z) + lunacek_ripples(z);
}

inline constexpr Basic ackley{"Ackley", 1, Ackley::formula, Ackley::value};
inline constexpr Basic bent_cigar{"Bent cigar", 1, BentCigar::formula, BentCigar::value};
inline constexpr Basic different_powers{"Different powers", 1, "sum |z_i|^i", different_powers_value};
inline constexpr Basic discus{"Discus", 1, "10^6 z_1^2 + sum_{i>1} z_i^2", discus_value};
inline constexpr Basic elliptic{"Elliptic", 1, Ellipsoid::formula, Ellipsoid::value};
inline constexpr Basic griewank{"Griewank", 6, Griewank::formula, Griewank::value};
inline constexpr Basic griewank_rosenbrock{
    "Griewank-Rosenbrock", 0.05,
    "sum 1 + r_i^2 / 4000 - cos r_i, with r_i = Rosenbrock(z_i, z_{i+1}) and z_{n+1} = z_1", griewank_rosenbrock_value};
inline constexpr Basic happy_cat{
    "HappyCat", 0.05, "|q - n|^0.25 + (q/2 + s)/n + 0.5, with s = sum (z_i - 1), q = sum (z_i - 1)^2", happy_cat_value};
inline constexpr Basic hgbat{
    "HGBat", 0.05, "|q^2 - s^2|^0.5 + (q/2 + s)/n + 0.5, with s = sum (z_i - 1), q = sum (z_i - 1)^2", hgbat_value};
inline constexpr Basic katsuura{"Katsuura", 0.05,
                                "10/n^2 (prod_i (1 + i sum_{k=1..32} |2^k z_i - round(2^k z_i)| / 2^k)^(10/n^1.2) - 1)",
                                katsuura_value};
inline constexpr Basic levy{"Levy", 1, Levy::formula, Levy::value};
inline constexpr Basic levy_at_one{"Levy at z - 1", 1, Levy::formula, value_as_printed<Levy>};
inline constexpr Basic lunacek{
    "Lunacek", 0.2,
    "min(sum z_i^2, n + s sum (z_i + 2.5 + sqrt(5.25/s))^2) + 10 sum (1 - cos(2 pi z_i)), "
    "with s = 1 - 1/(2 sqrt(n + 20) - 8.2). z_i is negated where o_i < 0. Alone, it rotates z in the cosines only",
    lunacek_value};
inline constexpr Basic rastrigin{"Rastrigin", 0.0512, Rastrigin::formula, Rastrigin::value};
inline constexpr Basic rosenbrock{"Rosenbrock", 0.02048, Rosenbrock::formula, Rosenbrock::value};
inline constexpr Basic schaffer_f6{
    "Schaffer F6", 1,
    "sum 0.5 + (sin^2(sqrt q_i) - 0.5) / (1 + q_i/1000)^2, with q_i = z_i^2 + z_{i+1}^2 and z_{n+1} = z_1",
    schaffer_f6_value};
inline constexpr Basic schaffer_f7{"Schaffer F7", 1,
                                   "(mean_{i<n} q_i^0.25 (1 + sin^2(50 q_i^0.1)))^2, with q_i = z_i^2 + z_{i+1}^2. "
                                   "In a hybrid, it reads the first n coordinates in place of its own",
                                   schaffer_f7_value};
inline constexpr Basic schwefel{
    "Schwefel", 10,
    "sum 418.9828872724338 - w_i sin(sqrt |w_i|), with w = z + 420.9687462275036. "
    "Past 500, |w_i| becomes 500 - (|w_i| mod 500), and (|w_i| - 500)^2 / (10^4 n) is added",
    schwefel_value};
inline constexpr Basic weierstrass{"Weierstrass", 0.005, "sum_i sum_{k=0..20} (1 - cos(2 pi 3^k z_i)) / 2^k",
                                   weierstrass_value};
inline constexpr Basic zakharov{"Zakharov", 1, Zakharov::formula, Zakharov::value};

}  // namespace flockfit::problems::cec
