#pragma once

#include <flockfit/box.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/instance.hpp"
#include "host/parameter.hpp"

namespace flockfit::host {

/// The fields are those of flockfit_encoding_task. An encoding reads them only while it is being created.
struct EncodingTask {
  std::vector<Parameter> parameters;
  std::vector<std::string> feature_names;
  flockfit_rows rows{.size = sizeof(flockfit_rows)};
  std::vector<std::size_t> column_features;
  std::span<const double> targets;
  std::size_t target_columns = 1;
  std::vector<double> feature_costs;
};

[[nodiscard]] bool decodes_features(const Configured& encoding);

/// An instance of an encoding plugin. Safe on many threads. The ABI header explains each function's arguments.
class Encoding {
 public:
  Encoding(Configured plugin, const EncodingTask& task);

  [[nodiscard]] const Configured& configured() const { return instance_.configured(); }
  [[nodiscard]] const sdk::Box& box() const { return box_; }

  /// Throws Failure, naming the plugin, if it yields NaN.
  void decode(std::span<const double> coordinates, std::span<double> parameters, std::span<double> weights) const;
  void encode(std::span<double> parameters, std::span<double> weights, std::span<double> coordinates) const;

  /// Leaves the coordinates alone if the plugin proposes no starts.
  void propose_start(Random& random, std::span<double> coordinates) const;

  [[nodiscard]] bool has_gradient() const { return gradient_.has_value(); }
  void pull_back(std::span<const double> coordinates, std::span<const double> parameters,
                 std::span<double> by_parameter, std::span<double> by_coordinate) const;

 private:
  void require_finite(std::span<const double> values) const;
  void clamp_to_box(std::span<double> coordinates) const;

  Instance<flockfit_encoding> instance_;
  sdk::Box box_;
  std::optional<flockfit_encoding_starts> starts_;
  std::optional<flockfit_encoding_gradient> gradient_;
};

}  // namespace flockfit::host
