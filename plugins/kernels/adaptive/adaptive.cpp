// Matern plus Laplace on learned coordinates. Both parts are taken from one pass over the columns, which is about twice
// as fast as their sum in `mixed`.
#include <flockfit/pairs.hpp>

#include "../matern_profile.hpp"
#include "coordinates.hpp"

using namespace flockfit::sdk;

namespace {

// The positions of the parameters. The warp's slopes follow, and then the projections' coefficients.
constexpr std::size_t smooth_widths = 0;
constexpr std::size_t rough_weight = 1;
constexpr std::size_t rough_widths = 2;
constexpr std::size_t first_slope = 3;

/// Keeps the coordinates of a slice of rows in the cache.
constexpr std::size_t slice_rows = 384;

struct Difference {
  static simd::Pack term(simd::Pack x, double z) { return x - z; }
};

/// The arguments of the two parts, for each cell of a patch.
struct Distances {
  /// `ratios` turns each coordinate from the smooth part's unit to the rough part's.
  Distances(const Patch& patch, const std::vector<double>& ratios) {
#pragma GCC unroll 8
    for (std::size_t cell = 0; cell < Patch::cells; ++cell) squared[cell] = absolute[cell] = simd::Pack{};
    for (std::size_t column = 0; column < ratios.size(); ++column) {
#pragma GCC unroll 8
      for (std::size_t cell = 0; cell < Patch::cells; ++cell) {
        const simd::Pack difference = patch.term<Difference>(cell, column);
        squared[cell] += difference * difference;
        absolute[cell] += ratios[column] * simd::abs(difference);
      }
    }
  }

  Patch::Cells squared;
  Patch::Cells absolute;
};

/// Adding zero rounds the smooth part first. Otherwise the compiler may fuse either product with the sum, and a row's
/// bits would depend on its place in the tile.
simd::Pack entry(const Matern& smooth, double rough_factor, simd::Pack squared, simd::Pack absolute) {
  return (smooth.value(squared) + 0.0) + rough_factor * simd::exp(absolute, -1);
}

/// Sums over the pairs of two blocks, from which all derivatives follow.
class PairSums {
 public:
  /// The derivatives by single rows' coordinates are kept from coordinate `first_learned` on.
  PairSums(std::size_t coordinates, std::size_t first_learned, Block& by_a, Block& by_b)
      : squared(coordinates), absolute(coordinates), first_learned_(first_learned), by_a_(by_a), by_b_(by_b) {}

  /// `by_squared` and `by_absolute` are the weighted derivatives of the kernel by each cell's two distances.
  void add(const Patch& patch, const Patch::Cells& by_squared, const Patch::Cells& by_absolute,
           const std::vector<double>& ratios) {
    for (std::size_t column = 0; column < ratios.size(); ++column) {
      simd::Pack squares = squared[column];
      simd::Pack sizes = absolute[column];
#pragma GCC unroll 8
      for (std::size_t cell = 0; cell < Patch::cells; ++cell) {
        const simd::Pack difference = patch.term<Difference>(cell, column);
        squares += by_squared[cell] * (difference * difference);
        sizes += by_absolute[cell] * simd::abs(difference);
      }
      squared[column] = squares;
      absolute[column] = sizes;
    }
    for (std::size_t column = first_learned_; column < ratios.size(); ++column) {
      Patch::Cells pulls;
#pragma GCC unroll 8
      for (std::size_t cell = 0; cell < Patch::cells; ++cell) {
        const simd::Pack difference = patch.term<Difference>(cell, column);
        const simd::Pack rough = by_absolute[cell] * ratios[column];
        pulls[cell] = 2 * by_squared[cell] * difference + (difference < 0 ? -rough : rough);
      }
      for (std::size_t pack = 0; pack < Patch::packs; ++pack) {
        by_a_.pack(patch.i + pack * simd::lanes, column) +=
            pulls[pack] + pulls[2 + pack] + pulls[4 + pack] + pulls[6 + pack];
      }
      // Each row of b has a whole pack here, whose lanes are added up once all patches are done.
      for (std::size_t j = 0; j < Patch::width; ++j) {
        by_b_.pack(column * simd::lanes, patch.j + j) -= pulls[2 * j] + pulls[2 * j + 1];
      }
    }
  }

  std::vector<simd::Pack> squared;
  std::vector<simd::Pack> absolute;

 private:
  static_assert(Patch::packs == 2 && Patch::width == 4);

  std::size_t first_learned_;
  Block& by_a_;
  Block& by_b_;
};

std::string c_list(const std::string& name, std::size_t lists, std::size_t columns, Values values) {
  std::string text = "  static const double " + name + "[][" + std::to_string(columns) + "] = {";
  for (std::size_t k = 0; k < lists; ++k) {
    text += "\n    {";
    for (std::size_t j = 0; j < columns; ++j) text += literal(values[k][j]) + (j + 1 < columns ? ", " : "},");
  }
  return text + "};\n";
}

class Adaptive {
 public:
  explicit Adaptive(const KernelTask& task)
      : smooth_(task.options),
        pieces_(task.options.flag("warp") ? Coordinates::most_pieces : 0),
        projections_(task.options.count("projections")) {
    const auto columns = static_cast<double>(std::max<std::size_t>(task.columns, 1));
    const auto widths = [&](const char* name, double typical) {
      return Parameter{name,
                       1e-2 * std::min(typical, 3 * task.spread),
                       1e4 * typical,
                       typical,
                       FLOCKFIT_LOGARITHMIC | FLOCKFIT_WIDTH | FLOCKFIT_PER_FEATURE,
                       1e-100,
                       1e100};
    };
    parameters = {widths("smooth.sigma", task.spread * std::sqrt(columns)),
                  {.name = "rough.weight", .low = 1e-6, .high = 1e3, .start = 0.1, .minimum = 0},
                  widths("rough.sigma", task.spread * columns)};
    for (std::size_t k = 1; k <= pieces_; ++k) {
      parameters.push_back(
          {"slope" + std::to_string(k), 1e-3, 1e3, 1, FLOCKFIT_LOGARITHMIC | FLOCKFIT_PER_FEATURE, 0, 1e20});
    }
    for (std::size_t k = 1; k <= projections_; ++k) {
      parameters.push_back({"projection" + std::to_string(k), -8, 8, 0, FLOCKFIT_PER_FEATURE, -1e20, 1e20});
    }
  }

  std::vector<Parameter> parameters;

  void fill(Values values, const Rows& a, const Rows& b, Tile tile) const {
    // A row or two would leave most of each patch empty. As the second block, they are taken one at a time.
    if (a.count < Patch::width && a.count < b.count) {
      std::vector<double> transposed(a.count * b.count);
      fill(values, b, a, {transposed.data(), b.count});
      for (std::size_t k = 0; k < transposed.size(); ++k) tile(k / b.count, k % b.count) = transposed[k];
      return;
    }
    const Coordinates map = coordinates(values, a.columns);
    const std::vector<double> ratios = rough_ratios(values, map);
    const Block from = map.of(a);
    if (b.count < Patch::width) return fill_lines(from.rows(), map.of(b).rows(), ratios, values[rough_weight][0], tile);
    for (std::size_t first = 0; first < b.count; first += slice_rows) {
      const Block to = map.of(b.slice(first, slice_rows));
      for_each_patch(from.rows(), to.rows(), nullptr,
                     [&ratios, smooth = smooth_, weight = values[rough_weight][0],
                      part = tile.from_column(first)](const Patch& patch) {
                       const Distances distances(patch, ratios);
                       Patch::Cells entries;
#pragma GCC unroll 8
                       for (std::size_t cell = 0; cell < Patch::cells; ++cell) {
                         entries[cell] = entry(smooth, weight, distances.squared[cell], distances.absolute[cell]);
                       }
#pragma GCC unroll 8
                       for (std::size_t cell = 0; cell < Patch::cells; ++cell) patch.write(part, cell, entries[cell]);
                     });
    }
  }

  void contract(Values values, const Rows& a, const Rows& b, Weights weights, Sums sums) const {
    const Coordinates map = coordinates(values, a.columns);
    const Block from = map.of(a);
    Block by_a(a.count, map.count());
    for (std::size_t first = 0; first < b.count; first += slice_rows / 4) {
      contract_slice(values, from, b.slice(first, slice_rows / 4), weights.from_column(first), by_a, sums);
    }
    map.pull_back(a, by_a, sums + first_slope, sums + first_slope + pieces_);
  }

  [[nodiscard]] std::string formula(Values, std::size_t) const {
    const std::string difference = pieces_ > 0 ? "w_j(x_j) - w_j(z_j)" : "x_j - z_j";
    std::string text =
        "smooth + rough.weight * rough\nsmooth: " +
        smooth_.formula("sum (" + difference + ")^2 / smooth.sigma_j^2" + (projections_ > 0 ? " + p" : "")) +
        "\nrough: exp(-sum |" + difference + "| / rough.sigma_j)";
    if (pieces_ > 0) text += "\nw_j has the slopes slope1_j to slope8_j, and bends at 0, +-0.32, +-0.67 and +-1.15";
    if (projections_ > 0) text += "\np = sum over k of (sum projectionk_j (x_j - z_j))^2 / the number of columns";
    return text;
  }

  [[nodiscard]] std::string c_source(Values values, std::size_t columns, const std::string& name) const {
    const std::string count = std::to_string(columns);
    std::string body = c_list("smooth", 1, columns, values + smooth_widths) +
                       c_list("rough", 1, columns, values + rough_widths) + "  double q = 0, absolute = 0;\n";
    std::string difference = "    const double difference = x[j] - z[j];\n";
    if (pieces_ > 0) {
      const double* const knots = Coordinates::knots.data();
      body += c_list("knots", 1, pieces_ + 1, &knots) + c_list("slopes", pieces_, columns, values + first_slope);
      difference = "    double difference = 0;\n    for (int k = 0; k < " + std::to_string(pieces_) +
                   "; ++k) {\n      const double low = knots[0][k], high = knots[0][k + 1];\n"
                   "      difference += slopes[k][j] * ((x[j] < low ? low : x[j] > high ? high : x[j]) -\n"
                   "                                    (z[j] < low ? low : z[j] > high ? high : z[j]));\n    }\n";
    }
    body += "  for (int j = 0; j < " + count + "; ++j) {\n" + difference +
            "    q += (difference / smooth[0][j]) * (difference / smooth[0][j]);\n"
            "    absolute += fabs(difference) / rough[0][j];\n  }\n";
    if (projections_ > 0) {
      body += c_list("projections", projections_, columns, values + first_slope + pieces_) + "  for (int k = 0; k < " +
              std::to_string(projections_) + "; ++k) {\n" + c_sum(columns, "projections[k][j] * (x[j] - z[j])") +
              "  q += sum * sum / " + count + ";\n  }\n";
    }
    return "static double " + name + "_smooth(double q) {\n" + smooth_.c_body() + "}\n\n" +
           c_function(name, body + "  return " + name + "_smooth(q) + " + literal(values[rough_weight][0]) +
                                " * exp(-absolute);\n");
  }

 private:
  [[nodiscard]] Coordinates coordinates(Values values, std::size_t columns) const {
    return {columns,      values[smooth_widths],         pieces_, values + first_slope,
            projections_, values + first_slope + pieces_};
  }

  /// Zero for the projections, which the rough part leaves out.
  static std::vector<double> rough_ratios(Values values, const Coordinates& map) {
    std::vector<double> ratios(map.count());
    for (std::size_t j = 0; j < map.columns; ++j) ratios[j] = values[smooth_widths][j] / values[rough_widths][j];
    return ratios;
  }

  /// Sets the entries for each row of `b` in turn, with the bits that a patch would give. `a` is padded as a Block is.
  void fill_lines(const Rows& a, const Rows& b, const std::vector<double>& ratios, double weight, Tile tile) const {
    for (std::size_t j = 0; j < b.count; ++j) {
      for (std::size_t i = 0; i < a.count; i += simd::lanes) {
        simd::Pack squared{};
        simd::Pack absolute{};
        for (std::size_t column = 0; column < ratios.size(); ++column) {
          const simd::Pack difference = simd::load(a.column(column) + i) - b.column(column)[j];
          squared += difference * difference;
          absolute += ratios[column] * simd::abs(difference);
        }
        simd::store(&tile(i, j), entry(smooth_, weight, squared, absolute), a.count - i);
      }
    }
  }

  void contract_slice(Values values, const Block& from, const Rows& b, Weights weights, Block& by_a, Sums sums) const {
    const Coordinates map = coordinates(values, b.columns);
    const std::vector<double> ratios = rough_ratios(values, map);
    const std::size_t first_learned = pieces_ > 0 ? 0 : map.columns;
    const bool learns = first_learned < map.count();
    Block lanes_of_b(map.count() * simd::lanes, learns ? b.count + Patch::width : 0);
    PairSums pairs(map.count(), first_learned, by_a, lanes_of_b);
    simd::Pack by_weight{};
    for_each_patch(from.rows(), map.of(b).rows(), nullptr,
                   [&, smooth = smooth_, weight = values[rough_weight][0]](const Patch& patch) {
                     Distances slopes(patch, ratios);
#pragma GCC unroll 8
                     for (std::size_t cell = 0; cell < Patch::cells; ++cell) {
                       const simd::Pack given = patch.read(weights, cell);
                       const simd::Pack rough = given * simd::exp(slopes.absolute[cell], -1);
                       by_weight += rough;
                       slopes.squared[cell] = given * smooth.slope(slopes.squared[cell]);
                       slopes.absolute[cell] = -weight * rough;
                     }
                     pairs.add(patch, slopes.squared, slopes.absolute, ratios);
                   });
    sums[rough_weight][0] += simd::sum(by_weight);
    for (std::size_t j = 0; j < map.columns; ++j) {
      sums[smooth_widths][j] -= 2 * simd::sum(pairs.squared[j]) / values[smooth_widths][j];
      sums[rough_widths][j] -= ratios[j] * simd::sum(pairs.absolute[j]) / values[rough_widths][j];
    }
    if (!learns) return;
    Block by_b(b.count, map.count());
    for (std::size_t row = 0; row < b.count; ++row) {
      for (std::size_t j = first_learned; j < map.count(); ++j) {
        by_b.cell(row, j) = simd::sum(lanes_of_b.pack(j * simd::lanes, row));
      }
    }
    map.pull_back(b, by_b, sums + first_slope, sums + first_slope + pieces_);
  }

  Matern smooth_;
  std::size_t pieces_;
  std::size_t projections_;
};

}  // namespace

FLOCKFIT_PLUGIN(kernel<Adaptive>({
    .name = "adaptive",
    .summary =
        "Matern plus Laplace, each with a width for each feature, and optionally on learned warps and projections",
    .citation =
        "Snoek, Swersky, Zemel and Adams (2014), Input warping for Bayesian optimization of non-stationary "
        "functions; Vivarelli and Williams (1999), Discovering hidden features with Gaussian process regression",
    .options = {real("smoothness", 2.5, {0.5, 2.5}, "Of the Matern part: 0.5 (rough), 1.5 or 2.5 (smooth)"),
                flag("warp", false, "Pass each standardized feature through a learned monotone map of 8 linear pieces"),
                integer("projections", 0, {0, 32}, "Learned linear combinations that the Matern part sees too")},
}))
