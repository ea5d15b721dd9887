// Each design writes its cost, and then its constraints, which hold where they are at most 0.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>
#include <span>

#include "../arithmetic.hpp"

namespace flockfit::problems::engineering {

using std::numbers::sqrt2;

inline double cube(double x) {
  return x * x * x;
}

inline void write(std::span<double> values, std::initializer_list<double> cost_and_constraints) {
  std::ranges::copy(cost_and_constraints, values.begin());
}

inline void pressure_vessel(Coordinates x, std::span<double> values) {
  constexpr double plate = 0.0625;
  const double shell = plate * x[0];
  const double head = plate * x[1];
  const double radius = x[2];
  const double length = x[3];
  const double cost = 0.6224 * shell * radius * length + 1.7781 * head * square(radius) +
                      square(shell) * (3.1661 * length + 19.84 * radius);
  const double volume = pi * square(radius) * (length + 4 * radius / 3);
  write(values, {cost, 0.0193 * radius - shell, 0.00954 * radius - head, 1296000 - volume, length - 240});
}

inline void spring(Coordinates x, std::span<double> values) {
  const double wire = x[0];
  const double coil = x[1];
  const double turns = x[2];
  const double deflection = cube(coil) * turns / (71785 * square(square(wire)));
  const double stress = coil * (4 * coil - wire) / (12566 * cube(wire) * (coil - wire)) + 1 / (5108 * square(wire));
  const double frequency = 140.45 * wire / (square(coil) * turns);
  write(values,
        {(turns + 2) * coil * square(wire), 1 - deflection, stress - 1, 1 - frequency, (coil + wire) / 1.5 - 1});
}

inline void welded_beam(Coordinates x, std::span<double> values) {
  constexpr double load = 6000;
  constexpr double overhang = 14;
  constexpr double young = 30e6;
  constexpr double shear_modulus = 12e6;
  const double weld = x[0];
  const double length = x[1];
  const double height = x[2];
  const double width = x[3];
  const double arm = (weld + height) / 2;
  const double radius = std::hypot(length / 2, arm);
  const double polar_moment = 2 * sqrt2 * weld * length * (square(length) / 12 + square(arm));
  const double direct = load / (sqrt2 * weld * length);
  const double torsional = load * (overhang + length / 2) * radius / polar_moment;
  const double shear = std::sqrt(square(direct) + direct * torsional * length / radius + square(torsional));
  const double bending = 6 * load * overhang / (width * square(height));
  const double deflection = 4 * load * cube(overhang) / (young * cube(height) * width);
  const double buckling = 4.013 * young * height * cube(width) / (6 * square(overhang)) *
                          (1 - height / (2 * overhang) * std::sqrt(young / (4 * shear_modulus)));
  const double bar = 0.04811 * height * width * (overhang + length);
  write(values, {1.10471 * square(weld) * length + bar, shear - 13600, bending - 30000, weld - width,
                 0.10471 * square(weld) + bar - 5, 0.125 - weld, deflection - 0.25, load - buckling});
}

inline void speed_reducer(Coordinates x, std::span<double> values) {
  const double face = x[0];
  const double tooth = x[1];
  const double teeth = x[2];
  const double pinion = tooth * teeth;
  double weight = 0.7854 * face * square(tooth) * (3.3333 * square(teeth) + 14.9334 * teeth - 43.0934);
  for (const std::size_t shaft : {3, 4}) {
    const double diameter = x[shaft + 2];
    weight += square(diameter) * (7.4777 * diameter + 0.7854 * x[shaft] - 1.508 * face);
  }
  const auto bending = [&](double length, double diameter) {
    return 1.93 * cube(length) / (pinion * square(square(diameter)));
  };
  const auto stress = [&](double length, double diameter, double torque_squared) {
    return std::sqrt(square(745 * length / pinion) + torque_squared) / cube(diameter);
  };
  write(values, {weight, 27 / (face * tooth * pinion) - 1, 397.5 / (face * square(pinion)) - 1, bending(x[3], x[5]) - 1,
                 bending(x[4], x[6]) - 1, stress(x[3], x[5], 16.9e6) / 110 - 1, stress(x[4], x[6], 157.5e6) / 85 - 1,
                 pinion / 40 - 1, 5 * tooth / face - 1, face / (12 * tooth) - 1, (1.5 * x[5] + 1.9) / x[3] - 1,
                 (1.1 * x[6] + 1.9) / x[4] - 1});
}

inline void three_bar_truss(Coordinates x, std::span<double> values) {
  const double stiffness = sqrt2 * square(x[0]) + 2 * x[0] * x[1];
  write(values, {100 * (2 * sqrt2 * x[0] + x[1]), 2 * (sqrt2 * x[0] + x[1]) / stiffness - 2, 2 * x[1] / stiffness - 2,
                 2 / (x[0] + sqrt2 * x[1]) - 2});
}

inline void gear_train(Coordinates x, std::span<double> values) {
  write(values, {square(1 / 6.931 - x[1] * x[2] / (x[0] * x[3]))});
}

inline void cantilever(Coordinates x, std::span<double> values) {
  write(values, {0.0624 * sum_of(x),
                 61 / cube(x[0]) + 37 / cube(x[1]) + 19 / cube(x[2]) + 7 / cube(x[3]) + 1 / cube(x[4]) - 1});
}

}  // namespace flockfit::problems::engineering
