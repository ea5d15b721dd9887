// All that happens to a row's columns before a kernel sees them.
#pragma once

#include <vector>

#include "data/scaling.hpp"

namespace flockfit::data {

/// Consecutive columns that hold a spectrum, or another curve that was sampled densely.
struct Spectrum {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Runs of columns in which each is like the one before it, and at least 10 in a row are much alike.
[[nodiscard]] std::vector<Spectrum> find_spectra(const Matrix& x);

/// x[column] -= x[other].
struct Subtraction {
  std::size_t column = 0;
  std::size_t other = 0;
};

/// Changes columns by means of other columns of the same row. Their number stays the same.
struct Recombination {
  /// For missing values, which would otherwise spread. Empty if nothing is recombined.
  std::vector<double> fills;
  /// Each row's values in these get mean 0 and standard deviation 1: the standard normal variate (SNV).
  std::vector<Spectrum> normalized;
  /// Made in this order, after that.
  std::vector<Subtraction> subtractions;

  [[nodiscard]] bool empty() const { return fills.empty(); }
  [[nodiscard]] Matrix operator()(Matrix x) const;
};

struct InputMap {
  Recombination recombination;
  Scaling columns;

  [[nodiscard]] Matrix operator()(const Matrix& x) const {
    return recombination.empty() ? scaled(columns, x) : scaled(columns, recombination(x));
  }
};

[[nodiscard]] bool recombines_columns(Scale scale);

/// Learns from these rows and no others. The recombination is empty if the scale finds no columns to work on.
[[nodiscard]] Recombination learn_recombination(Scale scale, const Matrix& x);
[[nodiscard]] InputMap learn_input_map(Scale scale, const Matrix& x);

/// A list of steps. Reading throws InputError or nlohmann's exception if it contradicts itself.
void to_json(Json& json, const InputMap& map);
void from_json(const Json& json, InputMap& map);

}  // namespace flockfit::data
