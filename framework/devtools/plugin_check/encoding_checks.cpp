#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "devtools/plugin_check/check.hpp"
#include "devtools/plugin_check/tools.hpp"
#include "host/encoding.hpp"

namespace flockfit::devtools {
namespace {

/// An encoding for a parameter of every sort, and a small table in which one feature has two columns.
class EncodingBench {
 public:
  struct Decoded {
    std::vector<double> parameters;
    std::vector<double> weights;
  };

  explicit EncodingBench(const Specimen& specimen) : encoding(specimen.plugin, task()) {}

  [[nodiscard]] Decoded fresh() const {
    Decoded candidate{{}, std::vector<double>(features_.size(), 1)};
    for (const host::Parameter& parameter : parameters) candidate.parameters.push_back(parameter.start);
    return candidate;
  }

  [[nodiscard]] Decoded decoded(const std::vector<double>& point, Decoded candidate) const {
    encoding.decode(point, candidate.parameters, candidate.weights);
    return candidate;
  }
  [[nodiscard]] Decoded decoded(const std::vector<double>& point) const { return decoded(point, fresh()); }

  /// Two corners, then uniform points and the encoding's own starts in turn.
  [[nodiscard]] std::vector<std::vector<double>> points() const {
    Random random(0, "points");
    std::vector<std::vector<double>> all{encoding.box().lower, encoding.box().upper};
    while (all.size() < 100) {
      all.push_back(uniform_point(encoding.box(), random));
      if (all.size() % 2 == 0) encoding.propose_start(random, all.back());
    }
    return all;
  }

  const std::vector<host::Parameter> parameters{
      {"gamma", FLOCKFIT_LOGARITHMIC, 1e-3, 1e6, 10, 1e-300, 1e300},
      {"sigma", FLOCKFIT_LOGARITHMIC | FLOCKFIT_WIDTH, 0.01, 100, 2, 1e-150, 1e300},
      {"degree", FLOCKFIT_WHOLE, 2, 6, 3, 1, 20},
      {"held", FLOCKFIT_LOGARITHMIC, 0.5, 0.5, 0.5, 1e-300, 1e300},
      {"offset", 0, -2, 5, 1, -1e300, 1e300}};

 private:
  [[nodiscard]] host::EncodingTask task() {
    constexpr std::size_t rows = 40;
    const std::vector<std::size_t> column_features{0, 1, 2, 2, 3, 4};
    Random random(0, "rows");
    cells_ = uniform_point(sdk::Box(rows * column_features.size(), -2, 2), random);
    for (std::size_t i = 0; i < rows; ++i) targets_.push_back(cells_[i] + std::sin(cells_[rows + i]));
    return {parameters,
            features_,
            {sizeof(flockfit_rows), cells_.data(), rows, column_features.size(), rows},
            column_features,
            targets_};
  }

  const std::vector<std::string> features_{"a", "b", "c", "d", "e"};
  std::vector<double> cells_;
  std::vector<double> targets_;

 public:
  /// Last, since it is made from the members above.
  const host::Encoding encoding;
};

std::string decodes_within_range(const Specimen& specimen) {
  const EncodingBench bench(specimen);
  // An encoding of features may adapt a parameter beyond its searched range.
  const bool adapts = host::decodes_features(specimen.plugin);
  for (const auto& point : bench.points()) {
    const auto [values, weights] = bench.decoded(point);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const host::Parameter& p = bench.parameters[k];
      const double low = adapts && !p.is_fixed() ? p.minimum : p.low;
      const double high = adapts && !p.is_fixed() ? p.maximum : p.high;
      if (values[k] < low || values[k] > high) {
        throw Failure("it decodes {} for a parameter whose range is {} to {}", values[k], low, high);
      }
      if (p.has(FLOCKFIT_WHOLE) && values[k] != std::round(values[k])) {
        throw Failure("it decodes {} for a parameter that is a whole number", values[k]);
      }
    }
    if (std::ranges::min(weights) < 0) throw Failure("it gives a feature the weight {}", std::ranges::min(weights));
    if (std::ranges::max(weights) == 0) throw Failure("it drops every feature");
  }
  return "parameters stay in their ranges, whole ones whole, and some feature is kept";
}

/// Many points may decode alike, so it is the decoded values that must come back.
std::string makes_round_trip(const Specimen& specimen) {
  const EncodingBench bench(specimen);
  for (auto point : bench.points()) {
    const auto first = bench.decoded(point);
    auto undone = first;
    std::ranges::fill(point, 0.0);
    bench.encoding.encode(undone.parameters, undone.weights, point);
    undone.weights = bench.fresh().weights;
    const auto second = bench.decoded(point, host::decodes_features(specimen.plugin) ? undone : bench.fresh());
    for (std::size_t k = 0; k < first.parameters.size(); ++k) {
      require_agreement({&first.parameters[k], 1}, {&second.parameters[k], 1}, 1e-9,
                        "a parameter changes when it is encoded and decoded again");
    }
    require_agreement(first.weights, second.weights, 1e-9, "a weight changes when it is encoded and decoded again");
  }
  return "what is decoded, encoded and decoded again stays the same";
}

std::string decodes_on_threads(const Specimen& specimen) {
  const EncodingBench bench(specimen);
  const auto points = bench.points();
  return require_thread_safety([&](std::size_t index) {
    auto [values, weights] = bench.decoded(points[index]);
    values.insert(values.end(), weights.begin(), weights.end());
    return values;
  });
}

/// For the objective that is the k-th decoded parameter.
void require_encoding_slopes(const EncodingBench& bench, const std::vector<double>& point, std::size_t k, bool adapts) {
  const sdk::Box& box = bench.encoding.box();
  const std::vector<double> values = bench.decoded(point).parameters;
  std::vector<double> by_parameter(values.size());
  std::vector<double> by_coordinate(point.size());
  by_parameter[k] = 1;
  bench.encoding.pull_back(point, values, by_parameter, by_coordinate);

  const double magnitude = 10 * (std::abs(values[k]) + std::abs(bench.parameters[k].low));
  if (adapts) {
    const auto from_other_input = [&](double step) {
      auto input = bench.fresh();
      input.parameters[k] += step;
      return bench.decoded(point, input).parameters[k];
    };
    require_slope(by_parameter[k], from_other_input, magnitude, "a parameter that it adapts");
    return;
  }
  for (std::size_t j = 0; j < point.size(); ++j) {
    const auto from_moved_point = [&](double step) {
      auto moved = point;
      moved[j] += step * box.width(j);
      return bench.decoded(moved).parameters[k];
    };
    require_slope(by_coordinate[j] * box.width(j), from_moved_point, magnitude, fmt::format("coordinate {}", j + 1));
  }
}

std::string has_true_encoding_gradient(const Specimen& specimen) {
  const EncodingBench bench(specimen);
  if (!bench.encoding.has_gradient()) return offers_no_gradient;
  const sdk::Box& box = bench.encoding.box();
  sdk::Box inner;
  for (std::size_t j = 0; j < box.dimensions(); ++j) {
    inner.add(box.lower[j] + 0.01 * box.width(j), box.upper[j] - 0.01 * box.width(j));
  }
  Random random(0, "points");
  for (int trial = 0; trial < 10; ++trial) {
    const auto point = uniform_point(inner, random);
    for (std::size_t k = 0; k < bench.parameters.size(); ++k) {
      if (bench.parameters[k].has(FLOCKFIT_WHOLE) || bench.parameters[k].is_fixed()) continue;
      require_encoding_slopes(bench, point, k, host::decodes_features(specimen.plugin));
    }
  }
  return gradient_agrees;
}

}  // namespace

std::vector<Check> encoding_checks() {
  return {{"range", decodes_within_range},
          {"round-trip", makes_round_trip},
          {"threads", decodes_on_threads, false},
          {"gradient", has_true_encoding_gradient}};
}

}  // namespace flockfit::devtools
