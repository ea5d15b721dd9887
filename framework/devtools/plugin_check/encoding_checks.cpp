#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "devtools/plugin_check/check.hpp"
#include "host/encoding.hpp"

namespace flockfit::devtools {
namespace {

/// An encoding for a parameter of every sort, and a small table in which one feature has two columns.
class EncodingFixture {
 public:
  struct Decoded {
    std::vector<double> parameters;
    std::vector<double> weights;
  };

  /// With `classes`, the target has three of them and the features have costs.
  explicit EncodingFixture(const PluginUnderTest& tested, bool classes = false)
      : encoding(tested.plugin, task(classes)) {}

  [[nodiscard]] Decoded initial() const {
    Decoded candidate{{}, std::vector<double>(features_.size(), 1)};
    for (const host::Parameter& parameter : parameters) candidate.parameters.push_back(parameter.start);
    return candidate;
  }

  [[nodiscard]] Decoded decoded(const std::vector<double>& point, Decoded candidate) const {
    encoding.decode(point, candidate.parameters, candidate.weights);
    return candidate;
  }
  [[nodiscard]] Decoded decoded(const std::vector<double>& point) const { return decoded(point, initial()); }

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
  [[nodiscard]] host::EncodingTask task(bool classes) {
    constexpr std::size_t rows = 40;
    const std::vector<std::size_t> column_features{0, 1, 2, 2, 3, 4};
    Random random(0, "rows");
    cells_ = uniform_point(sdk::Box(rows * column_features.size(), -2, 2), random);
    for (std::size_t i = 0; i < rows; ++i) targets_.push_back(cells_[i] + std::sin(cells_[rows + i]));
    if (classes) {
      std::vector<double> indicators(3 * rows, 0.0);
      for (std::size_t i = 0; i < rows; ++i)
        indicators[(targets_[i] < -1 ? 0 : targets_[i] < 1 ? rows : 2 * rows) + i] = 1;
      targets_ = std::move(indicators);
    }
    return {parameters,
            features_,
            {sizeof(flockfit_rows), cells_.data(), rows, column_features.size(), rows},
            column_features,
            targets_,
            targets_.size() / rows,
            classes ? std::vector<double>{5, 0, 1, 1, 20} : std::vector<double>()};
  }

  const std::vector<std::string> features_{"a", "b", "c", "d", "e"};
  std::vector<double> cells_;
  std::vector<double> targets_;

 public:
  /// Declared last, since it is made from the members above.
  const host::Encoding encoding;
};

void require_decoding_within_range(const PluginUnderTest& tested, bool classes) {
  const EncodingFixture fixture(tested, classes);
  // An encoding of features may adapt a parameter beyond its searched range.
  const bool adapts = host::decodes_features(tested.plugin);
  for (const auto& point : fixture.points()) {
    const auto [values, weights] = fixture.decoded(point);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const host::Parameter& p = fixture.parameters[k];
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
}

std::string decodes_within_range(const PluginUnderTest& tested) {
  for (const bool classes : {false, true}) require_decoding_within_range(tested, classes);
  return "parameters stay in their ranges, whole ones whole, and some feature is kept";
}

/// Many points may decode alike, so it is the decoded values that must come back.
std::string makes_round_trip(const PluginUnderTest& tested) {
  const EncodingFixture fixture(tested);
  for (auto point : fixture.points()) {
    const auto first = fixture.decoded(point);
    auto undone = first;
    std::ranges::fill(point, 0.0);
    fixture.encoding.encode(undone.parameters, undone.weights, point);
    undone.weights = fixture.initial().weights;
    const auto second = fixture.decoded(point, host::decodes_features(tested.plugin) ? undone : fixture.initial());
    for (std::size_t k = 0; k < first.parameters.size(); ++k) {
      require_agreement({&first.parameters[k], 1}, {&second.parameters[k], 1}, 1e-9,
                        "a parameter changes when it is encoded and decoded again");
    }
    require_agreement(first.weights, second.weights, 1e-9, "a weight changes when it is encoded and decoded again");
  }
  return "what is decoded, encoded and decoded again stays the same";
}

std::string decodes_on_threads(const PluginUnderTest& tested) {
  const EncodingFixture fixture(tested);
  const auto points = fixture.points();
  return require_thread_safety([&](std::size_t index) {
    auto [values, weights] = fixture.decoded(points[index]);
    values.insert(values.end(), weights.begin(), weights.end());
    return values;
  });
}

/// Checks the derivatives of the k-th decoded parameter.
void require_encoding_slopes(const EncodingFixture& fixture, const std::vector<double>& point, std::size_t k,
                             bool adapts) {
  const sdk::Box& box = fixture.encoding.box();
  const std::vector<double> values = fixture.decoded(point).parameters;
  std::vector<double> by_parameter(values.size());
  std::vector<double> by_coordinate(point.size());
  by_parameter[k] = 1;
  fixture.encoding.pull_back(point, values, by_parameter, by_coordinate);

  const double magnitude = 10 * (std::abs(values[k]) + std::abs(fixture.parameters[k].low));
  if (adapts) {
    const auto from_other_input = [&](double step) {
      auto input = fixture.initial();
      input.parameters[k] += step;
      return fixture.decoded(point, input).parameters[k];
    };
    require_slope(by_parameter[k], from_other_input, magnitude, "a parameter that it adapts");
    return;
  }
  for (std::size_t j = 0; j < point.size(); ++j) {
    const auto from_moved_point = [&](double step) {
      auto moved = point;
      moved[j] += step * box.width(j);
      return fixture.decoded(moved).parameters[k];
    };
    require_slope(by_coordinate[j] * box.width(j), from_moved_point, magnitude, fmt::format("coordinate {}", j + 1));
  }
}

std::string has_true_encoding_gradient(const PluginUnderTest& tested) {
  const EncodingFixture fixture(tested);
  if (!fixture.encoding.has_gradient()) return offers_no_gradient;
  const sdk::Box& box = fixture.encoding.box();
  sdk::Box inner;
  for (std::size_t j = 0; j < box.dimensions(); ++j) {
    inner.add(box.lower[j] + 0.01 * box.width(j), box.upper[j] - 0.01 * box.width(j));
  }
  Random random(0, "points");
  for (int repeat = 0; repeat < 10; ++repeat) {
    const auto point = uniform_point(inner, random);
    for (std::size_t k = 0; k < fixture.parameters.size(); ++k) {
      if (fixture.parameters[k].has(FLOCKFIT_WHOLE) || fixture.parameters[k].is_fixed()) continue;
      require_encoding_slopes(fixture, point, k, host::decodes_features(tested.plugin));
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
