#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/error.hpp"
#include "devtools/plugin_check/check.hpp"
#include "host/kernel.hpp"
#include "model/parameter_space.hpp"
#include "numerics/cholesky.hpp"

namespace flockfit::devtools {
namespace {

/// Not a multiple of any SIMD width, so that a kernel's remainder loop is tested too.
constexpr std::size_t sample_rows = 53;
constexpr std::size_t sample_columns = 5;
constexpr std::size_t sample_settings = 8;

/// A value for each parameter of a kernel: its starts for seed 0, and otherwise drawn from its ranges.
struct KernelValues {
  KernelValues(const host::Kernel& kernel, std::size_t seed) {
    Random random(seed, "setting");
    for (const host::Parameter& p : kernel.parameters()) {
      auto& values = numbers.emplace_back(p.has(FLOCKFIT_PER_FEATURE) ? sample_columns : 1, p.start);
      for (std::size_t j = 0; seed > 0 && j < values.size(); ++j)
        values[j] = model::rounded_at_share(p, random.uniform());
      pointers.push_back(values.data());
      text += fmt::format("{} {} = {:.4g}", text.empty() ? " at" : ",", p.name, values[0]);
    }
  }
  KernelValues(const KernelValues&) = delete;

  std::vector<std::vector<double>> numbers;
  std::vector<const double*> pointers;
  /// For messages: " at sigma = 2".
  std::string text;
};

/// A kernel with a small table of random rows, the last of which repeats the first.
struct KernelFixture {
  explicit KernelFixture(const PluginUnderTest& tested)
      : kernel(tested.catalog, tested.plugin.label, {.columns = sample_columns}) {
    Random random(0, "rows");
    cells = uniform_point(sdk::Box(sample_rows * sample_columns, -2, 2), random);
    for (std::size_t first = 0; first < cells.size(); first += sample_rows)
      cells[first + sample_rows - 1] = cells[first];
  }

  [[nodiscard]] flockfit_rows block(std::size_t first = 0, std::size_t count = sample_rows,
                                    std::size_t columns = sample_columns) const {
    return host::rows_view(cells.data() + first, count, columns, sample_rows);
  }

  [[nodiscard]] std::vector<double> tile(const KernelValues& setting, const flockfit_rows& a,
                                         const flockfit_rows& b) const {
    std::vector<double> entries(a.count * b.count, std::numeric_limits<double>::quiet_NaN());
    kernel.fill(setting.pointers.data(), a, b, entries.data(), a.count);
    if (std::ranges::all_of(entries, [](double entry) { return std::isfinite(entry); })) return entries;
    throw Failure("it leaves NaN or infinity in a tile{}", setting.text);
  }

  [[nodiscard]] std::vector<double> matrix(const KernelValues& setting) const {
    return tile(setting, block(), block());
  }

  host::Kernel kernel;
  std::vector<double> cells;
};

template <class Body>
void for_each_setting(const KernelFixture& fixture, Body body) {
  for (std::size_t seed = 0; seed < sample_settings; ++seed) {
    KernelValues setting(fixture.kernel, seed);
    body(setting);
  }
}

template <class Entry>
std::vector<double> tabulated(Entry entry) {
  std::vector<double> entries(sample_rows * sample_rows);
  for (std::size_t k = 0; k < entries.size(); ++k) entries[k] = entry(k % sample_rows, k / sample_rows);
  return entries;
}

std::string is_symmetric(const PluginUnderTest& tested) {
  const KernelFixture fixture(tested);
  for_each_setting(fixture, [&](const KernelValues& setting) {
    const auto K = fixture.matrix(setting);
    const auto transposed = tabulated([&](std::size_t i, std::size_t j) { return K[i * sample_rows + j]; });
    require_agreement(K, transposed, 1e-10, "K(x, z) is not K(z, x)" + setting.text);
  });
  return "K(x, z) = K(z, x), and both are finite, across the parameters' ranges";
}

std::string is_semidefinite(const PluginUnderTest& tested) {
  const KernelFixture fixture(tested);
  for_each_setting(fixture, [&](const KernelValues& setting) {
    const auto K = fixture.matrix(setting);
    const double largest = largest_magnitude(K);
    numerics::Panels<double> jittered(numerics::Shape::lower, sample_rows, sample_rows);
    jittered.set_zero();
    for (std::size_t j = 0; j < sample_rows; ++j) {
      for (std::size_t i = j; largest > 0 && i < sample_rows; ++i) jittered(i, j) = K[j * sample_rows + i] / largest;
      jittered(j, j) += 1e-9;
    }
    if (!numerics::factorize(jittered)) throw Failure("its matrix has a negative eigenvalue{}", setting.text);
  });
  return "no eigenvalue of its matrix is negative";
}

/// Fills tiles inside a matrix of marker values, which also reveals writes outside a tile.
void require_same_tile(const KernelFixture& fixture, const KernelValues& setting, std::size_t columns, Random& random) {
  const flockfit_rows all = fixture.block(0, sample_rows, columns);
  const auto K = fixture.tile(setting, all, all);
  for (const std::size_t height : {1, 3, 17, 32}) {
    const std::size_t width = 1 + random.below(20);
    const std::size_t top = random.below(sample_rows - height);
    const std::size_t left = random.below(sample_rows - width);
    const auto inside = [&](std::size_t i, std::size_t j) { return i - top < height && j - left < width; };
    const double marker = -0.123 * largest_magnitude(K);
    auto patched = tabulated([&](std::size_t, std::size_t) { return marker; });
    fixture.kernel.fill(setting.pointers.data(), fixture.block(top, height, columns),
                        fixture.block(left, width, columns), patched.data() + left * sample_rows + top, sample_rows);
    require_agreement(
        tabulated([&](std::size_t i, std::size_t j) { return inside(i, j) ? K[j * sample_rows + i] : marker; }),
        patched, 1e-10, fmt::format("a tile of {} by {} differs from the whole matrix, or spills over", height, width));
  }
}

std::string has_agreeing_tiles(const PluginUnderTest& tested) {
  const KernelFixture fixture(tested);
  Random random(0, "tiles");
  for_each_setting(fixture, [&](const KernelValues& setting) {
    for (const std::size_t columns : {sample_columns, std::size_t{1}})
      require_same_tile(fixture, setting, columns, random);
  });
  return "tiles of any size and place agree with the whole matrix";
}

std::string fills_on_threads(const PluginUnderTest& tested) {
  const KernelFixture fixture(tested);
  return require_thread_safety([&](std::size_t index) {
    return fixture.tile(KernelValues(fixture.kernel, index), fixture.block(index, 40), fixture.block());
  });
}

std::vector<double> matrix_from_distances(const KernelFixture& fixture, const KernelValues& setting) {
  auto entries = tabulated([&](std::size_t i, std::size_t j) {
    double sum = 0;
    for (std::size_t c = 0; c < fixture.cells.size(); c += sample_rows)
      sum += std::pow(fixture.cells[c + i] - fixture.cells[c + j], 2);
    return sum;
  });
  fixture.kernel.fill_from_distances(setting.pointers.data(), entries.data(), entries.size(), entries.data());
  return entries;
}

std::vector<double> matrix_from_map(const KernelFixture& fixture, const KernelValues& setting, std::size_t dimensions) {
  std::vector<double> mapped(sample_rows * dimensions);
  fixture.kernel.map(setting.pointers.data(), fixture.block(), mapped.data(), sample_rows);
  return tabulated([&](std::size_t i, std::size_t j) {
    double sum = 0;
    for (std::size_t k = 0; k < mapped.size(); k += sample_rows) sum += mapped[k + i] * mapped[k + j];
    return sum;
  });
}

std::string has_true_shortcuts(const PluginUnderTest& tested) {
  const KernelFixture fixture(tested);
  const host::Kernel& kernel = fixture.kernel;
  if (!kernel.has_distances() && !kernel.has_feature_map()) return "it offers neither distances nor a feature map";
  for_each_setting(fixture, [&](const KernelValues& setting) {
    const auto K = fixture.matrix(setting);
    if (kernel.has_distances()) {
      require_agreement(K, matrix_from_distances(fixture, setting), 1e-9, "it differs from distances" + setting.text);
    }
    const std::size_t size =
        kernel.has_feature_map() ? kernel.mapped_dimensions(setting.pointers.data(), sample_columns) : 0;
    if (size > 0 && size < 5000) {
      require_agreement(K, matrix_from_map(fixture, setting, size), 1e-9, "its feature map differs" + setting.text);
    }
  });
  return "what it computes from distances or a feature map agrees with its tiles";
}

void require_kernel_slopes(const KernelFixture& fixture, KernelValues& setting) {
  const flockfit_rows a = fixture.block(0, 29);
  const flockfit_rows b = fixture.block(26, 27);
  Random random(0, "weights");
  const auto weights = uniform_point(sdk::Box(a.count * b.count, -1, 1), random);
  const double magnitude = largest_magnitude(fixture.tile(setting, a, b)) * static_cast<double>(weights.size());

  auto sums = setting.numbers;
  std::vector<double*> sum_pointers;
  for (auto& sum : sums) {
    std::ranges::fill(sum, 0.0);
    sum_pointers.push_back(sum.data());
  }
  // Twice, since a kernel must add to the sums.
  for (int twice = 0; twice < 2; ++twice) {
    fixture.kernel.contract(setting.pointers.data(), a, b, weights.data(), a.count, sum_pointers.data());
  }

  for (std::size_t k = 0; k < sums.size(); ++k) {
    const host::Parameter& parameter = fixture.kernel.parameters()[k];
    for (std::size_t j = 0; j < sums[k].size() && !parameter.has(FLOCKFIT_WHOLE) && !parameter.is_fixed(); ++j) {
      double& value = setting.numbers[k][j];
      const double centre = value;
      const double unit = centre != 0 ? std::abs(centre) : 1;
      const auto weighted_sum = [&](double step) {
        value = centre + step * unit;
        const auto entries = fixture.tile(setting, a, b);
        return std::inner_product(entries.begin(), entries.end(), weights.begin(), 0.0);
      };
      require_slope(sums[k][j] / 2 * unit, weighted_sum, magnitude, parameter.name + setting.text);
      value = centre;
    }
  }
}

std::string has_true_kernel_gradient(const PluginUnderTest& tested) {
  const KernelFixture fixture(tested);
  if (!fixture.kernel.has_gradient()) return offers_no_gradient;
  for_each_setting(fixture, [&](KernelValues& setting) { require_kernel_slopes(fixture, setting); });
  return gradient_agrees;
}

}  // namespace

std::vector<Check> kernel_checks() {
  return {{"symmetry", is_symmetric},    {"semidefinite", is_semidefinite}, {"tiles", has_agreeing_tiles},
          {"threads", fills_on_threads}, {"shortcuts", has_true_shortcuts}, {"gradient", has_true_kernel_gradient}};
}

}  // namespace flockfit::devtools
