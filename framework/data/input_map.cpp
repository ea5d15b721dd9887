#include "data/input_map.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace flockfit::data {
namespace {

/// Enough to tell how the columns are related.
Matrix evenly_spaced_rows(const Matrix& x) {
  Indices rows(std::min<Eigen::Index>(x.rows(), 400));
  for (std::size_t place = 0; place < rows.size(); ++place) rows[place] = place * x.rows() / rows.size();
  return x(rows, Eigen::indexing::all);
}

/// The standard deviation that a normal distribution with the same quartiles has.
double robust_spread(const Vector& values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / 1.349;
}

/// Takes the difference over a hundredth of the spectrum, since that of next neighbours is mostly noise in a fine one.
void differentiate(Spectrum spectrum, std::size_t order, std::vector<Subtraction>& subtractions) {
  const std::size_t gap = std::max<std::size_t>(1, spectrum.count / 100);
  for (std::size_t pass = 1; pass <= order; ++pass) {
    for (std::size_t column = spectrum.first + spectrum.count; column-- > spectrum.first + pass * gap;) {
      subtractions.push_back({column, column - gap});
    }
  }
}

/// Where a column all but equals an earlier one, what matters is often their small difference, such as the distance
/// between two places. Scaled, each column alone hides it.
std::vector<Subtraction> small_differences(const Matrix& x) {
  constexpr double small_share = 0.04;
  constexpr double only_rounding = 1e-6;
  constexpr Eigen::Index most_columns = 100;
  if (x.cols() > most_columns) return {};
  Matrix rows = evenly_spaced_rows(x);
  rows = scaled(learn_scaling(Scale::none, rows), rows);
  const Vector spreads = Vector::NullaryExpr(x.cols(), [&](Eigen::Index j) { return robust_spread(rows.col(j)); });
  std::vector<Subtraction> subtractions;
  for (std::size_t column = x.cols(); column-- > 1;) {
    for (std::size_t other = column; other-- > 0;) {
      if (!(std::abs(spreads[other] - spreads[column]) < 2 * small_share * spreads[column])) continue;
      const double share = robust_spread(rows.col(column) - rows.col(other)) / spreads[column];
      if (share > small_share || share < only_rounding) continue;
      subtractions.push_back({column, other});
      break;
    }
  }
  return subtractions;
}

void read_recombination(const Json& json, std::size_t columns, Recombination& recombination) {
  json.at("fills").get_to(recombination.fills);
  bool fits = recombination.fills.size() == columns;
  for (const Json& run : json.at("normalized")) {
    const Spectrum& spectrum = recombination.normalized.emplace_back(Spectrum{run.at(0), run.at(1)});
    fits = fits && spectrum.first < columns && spectrum.count <= columns - spectrum.first;
  }
  for (const Json& step : json.at("subtractions")) {
    const Subtraction& each = recombination.subtractions.emplace_back(Subtraction{step.at(0), step.at(1)});
    fits = fits && std::max(each.column, each.other) < columns;
  }
  if (!fits) throw InputError("an input map names a column that the model lacks");
}

}  // namespace

std::vector<Spectrum> find_spectra(const Matrix& x) {
  constexpr std::size_t fewest_columns = 10;
  const auto columns = static_cast<std::size_t>(x.cols());
  if (columns < fewest_columns) return {};
  Matrix rows = evenly_spaced_rows(x);
  const Scaling scaling = learn_scaling(Scale::standard, rows);
  rows = scaled(scaling, rows);
  const auto continues = [&](std::size_t column, double least_correlation) {
    const double ratio = scaling[column].spread / scaling[column - 1].spread;
    const double correlation = rows.col(column).dot(rows.col(column - 1)) / static_cast<double>(rows.rows());
    return correlation > least_correlation && ratio > 0.5 && ratio < 2;
  };
  std::vector<Spectrum> spectra;
  for (std::size_t first = 0, end = 1; first < columns; first = end++) {
    // Noise weakens the likeness of neighbours, often at a spectrum's ends. So one clean stretch vouches for the rest.
    std::size_t longest_clean = 1;
    for (std::size_t clean = 1; end < columns && continues(end, 0.5); ++end) {
      clean = continues(end, 0.8) ? clean + 1 : 1;
      longest_clean = std::max(longest_clean, clean);
    }
    if (longest_clean >= fewest_columns) spectra.push_back({first, end - first});
  }
  return spectra;
}

Matrix Recombination::operator()(Matrix x) const {
  for (std::size_t column = 0; column < fills.size(); ++column) {
    x.col(column) = x.col(column).array().isNaN().select(fills[column], x.col(column));
  }
  for (const auto& [first, count] : normalized) {
    // Summed a column at a time, so that a row's result does not depend on its place.
    Eigen::ArrayXd means = Eigen::ArrayXd::Zero(x.rows());
    Eigen::ArrayXd squares = means;
    for (std::size_t j = first; j < first + count; ++j) means += x.col(j).array() / static_cast<double>(count);
    for (std::size_t j = first; j < first + count; ++j) squares += (x.col(j).array() -= means).square();
    const Eigen::ArrayXd spreads = (squares > 0).select((squares / static_cast<double>(count)).sqrt(), 1);
    x.middleCols(first, count).array().colwise() /= spreads;
  }
  for (const auto& [column, other] : subtractions) x.col(column) -= x.col(other);
  return x;
}

bool recombines_columns(Scale scale) {
  return scale == Scale::snv || scale == Scale::derivative || scale == Scale::second_derivative ||
         scale == Scale::differences;
}

Recombination learn_recombination(Scale scale, const Matrix& x) {
  Recombination recombination;
  if (scale == Scale::snv) {
    recombination.normalized = find_spectra(x);
  } else if (scale == Scale::differences) {
    recombination.subtractions = small_differences(x);
  } else if (recombines_columns(scale)) {
    for (const Spectrum& spectrum : find_spectra(x)) {
      differentiate(spectrum, scale == Scale::derivative ? 1 : 2, recombination.subtractions);
    }
  }
  if (recombination.normalized.empty() && recombination.subtractions.empty()) return {};
  for (const ColumnScaling& rule : learn_scaling(Scale::none, x)) recombination.fills.push_back(rule.fill);
  return recombination;
}

InputMap learn_input_map(Scale scale, const Matrix& x) {
  InputMap map{learn_recombination(scale, x)};
  if (map.recombination.empty()) return {.columns = learn_scaling(scale, x)};
  const Matrix recombined = map.recombination(x);
  map.columns = learn_scaling(scale, recombined);
  if (scale != Scale::differences) return map;
  // One wrong cell makes a difference hundreds of times its usual size.
  for (const Subtraction& each : map.recombination.subtractions) {
    const double spread = robust_spread(recombined.col(each.column));
    if (spread > 0) map.columns[each.column] = {.centre = quantile(recombined.col(each.column), 0.5), .spread = spread};
  }
  return map;
}

void to_json(Json& json, const InputMap& map) {
  if (const Recombination& first = map.recombination; !first.empty()) {
    Json step{{"kind", "recombination"},
              {"fills", first.fills},
              {"normalized", Json::array()},
              {"subtractions", Json::array()}};
    for (const auto& [start, count] : first.normalized) step["normalized"].push_back({start, count});
    for (const auto& [column, other] : first.subtractions) step["subtractions"].push_back({column, other});
    json.push_back(std::move(step));
  }
  json.push_back({{"kind", "scaling"}, {"columns", map.columns}});
}

void from_json(const Json& json, InputMap& map) {
  if (json.empty() || json.size() > 2) throw InputError("a term has {} input maps, not 1 or 2", json.size());
  json.back().at("columns").get_to(map.columns);
  if (json.size() == 2) read_recombination(json.front(), map.columns.size(), map.recombination);
}

}  // namespace flockfit::data
