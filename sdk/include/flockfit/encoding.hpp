// An encoding is a class that turns coordinates of the box into parameter values or feature weights:
//
//   explicit Mine(const EncodingTask& task);
//   Box box() const;                                           // its own coordinates; -1 to 1 is recommended
//   void decode(Coordinates from, Decoded to) const;
//   void encode(Decoded from, std::span<double> to) const;     // also undoes, in `from`, what `decode` adapted
//
// It may also have:
//
//   void draw(Random& random, std::span<double> coordinates) const;          // a first population's point
//   void pull_back(Coordinates at, const Derivatives& derivatives) const;    // the chain rule
//
// All but the constructor may run on many threads at once. Their arguments are views of the host's memory, and are
// valid only during the call.
#pragma once

#include <flockfit/abi.h>

#include <algorithm>
#include <flockfit/box.hpp>
#include <flockfit/plugin.hpp>
#include <flockfit/random.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace flockfit::sdk {

/// What the host tells a new encoding. It is valid only while the encoding's constructor runs, and so are its `options`
/// and its spans. Copy the values that are needed later.
class EncodingTask {
 public:
  /// A flockfit_parameter that owns its name.
  struct Parameter {
    std::string name;
    uint32_t flags;
    double low;
    double high;
    double start;

    [[nodiscard]] bool has(uint32_t flag) const { return (flags & flag) != 0; }
    [[nodiscard]] bool is_fixed() const { return low == high; }
  };

  explicit EncodingTask(const flockfit_encoding_task& task)
      : options(*task.settings),
        features(task.feature_names, task.feature_names + task.feature_count),
        column_features(task.column_features, require_whole(task.rows).columns),
        targets(task.targets, task.rows->count),
        target_columns(std::max<std::size_t>(1, task.target_columns)),
        costs(task.feature_costs, task.feature_costs != nullptr ? task.feature_count : 0),
        rows_(copy_of(task.rows)) {
    for (const flockfit_parameter* given : std::span(task.parameters, task.parameter_count)) {
      require_whole(given);
      parameters.push_back({given->name, given->flags, given->low, given->high, given->start});
    }
  }

  const Options options;
  /// Single numbers: one with FLOCKFIT_PER_FEATURE is listed for each feature.
  std::vector<Parameter> parameters;
  const std::vector<std::string> features;
  /// The feature of each column. A category has a column for each level.
  const std::span<const std::size_t> column_features;
  /// The training rows' targets. For classes, this is only the first column; `target_column` gives each of them.
  const std::span<const double> targets;
  /// 1 for regression. For classification, each class has a column that is 1 in its rows and 0 in the others.
  const std::size_t target_columns;
  /// Each feature's cost. Empty unless the total cost is one of the objectives.
  const std::span<const double> costs;

  [[nodiscard]] std::span<const double> target_column(std::size_t index) const {
    return {targets.data() + index * targets.size(), targets.size()};
  }

  /// One column of the scaled training rows.
  [[nodiscard]] std::span<const double> column(std::size_t index) const {
    return {rows_.values + index * rows_.stride, rows_.count};
  }

 private:
  const flockfit_rows rows_;
};

/// A candidate model. It begins with each parameter's `start` and weights of 1.
struct Decoded {
  std::span<double> parameters;
  /// A scaled feature is multiplied by its weight; 0 drops it.
  std::span<double> weights;
};

/// The objective's gradient, which `pull_back` carries from the parameters to the coordinates.
struct Derivatives {
  /// The decoded values at which it was taken.
  std::span<const double> parameters;
  /// The gradient with respect to them. An encoding that adapts a parameter, as `feature-weight` does with a width,
  /// multiplies its entry by the derivative of that adaptation.
  std::span<double> by_parameter;
  /// The output: the gradient with respect to this encoding's coordinates. It begins as zeros.
  std::span<double> by_coordinate;
};

/// Implements the C ABI for an encoding's class. Plugins call `encoding`, below, and need not use this.
template <class Encoding>
class EncodingAdapter {
 public:
  static flockfit_status create(const flockfit_encoding_task* task, void** instance, const flockfit_writer* error) {
    return guarded(error, [&] { *instance = new EncodingAdapter(EncodingTask(copy_of(task))); });
  }

  static void destroy(void* instance) { delete static_cast<EncodingAdapter*>(instance); }

  static const flockfit_box* box(const void* instance) { return &of(instance).box_view_; }

  static flockfit_status decode(const void* instance, const double* coordinates, const flockfit_candidate* candidate,
                                const flockfit_writer* error) {
    const EncodingAdapter& self = of(instance);
    return guarded(error, [&] { self.encoding_.decode(self.owned(coordinates), self.decoded(copy_of(candidate))); });
  }

  static flockfit_status encode(const void* instance, const flockfit_candidate* candidate, double* coordinates,
                                const flockfit_writer* error) {
    const EncodingAdapter& self = of(instance);
    return guarded(error, [&] { self.encoding_.encode(self.decoded(copy_of(candidate)), self.owned(coordinates)); });
  }

  static const void* extension(const void* /*instance*/, const char* name) {
    [[maybe_unused]] const std::string_view wanted = name;
    if constexpr (requires { &Encoding::draw; }) {
      static constexpr flockfit_encoding_starts starts{sizeof(flockfit_encoding_starts), draw};
      if (wanted == FLOCKFIT_ENCODING_STARTS) return &starts;
    }
    if constexpr (requires { &Encoding::pull_back; }) {
      static constexpr flockfit_encoding_gradient gradient{sizeof(flockfit_encoding_gradient), pull_back};
      if (wanted == FLOCKFIT_ENCODING_GRADIENT) return &gradient;
    }
    return nullptr;
  }

 private:
  explicit EncodingAdapter(const EncodingTask& task)
      : encoding_(task),
        box_(encoding_.box()),
        box_view_(box_.view()),
        parameter_count_(task.parameters.size()),
        feature_count_(task.features.size()) {}

  static const EncodingAdapter& of(const void* instance) { return *static_cast<const EncodingAdapter*>(instance); }

  static flockfit_status draw(const void* instance, const flockfit_random* stream, double* coordinates,
                              const flockfit_writer* error) {
    return guarded(error, [&] {
      Random random(*stream);
      of(instance).encoding_.draw(random, of(instance).owned(coordinates));
    });
  }

  static flockfit_status pull_back(const void* instance, const double* coordinates, const double* parameters,
                                   double* by_parameter, double* by_coordinate, const flockfit_writer* error) {
    const EncodingAdapter& self = of(instance);
    const Derivatives derivatives{
        {parameters, self.parameter_count_}, {by_parameter, self.parameter_count_}, self.owned(by_coordinate)};
    std::ranges::fill(derivatives.by_coordinate, 0.0);
    return guarded(error, [&] { self.encoding_.pull_back(self.owned(coordinates), derivatives); });
  }

  template <class Number>
  [[nodiscard]] std::span<Number> owned(Number* coordinates) const {
    return {coordinates, box_.dimensions()};
  }

  [[nodiscard]] Decoded decoded(const flockfit_candidate& candidate) const {
    return {{candidate.parameters, parameter_count_}, {candidate.weights, feature_count_}};
  }

  const Encoding encoding_;
  const Box box_;
  const flockfit_box box_view_;
  const std::size_t parameter_count_;
  const std::size_t feature_count_;
};

/// Encodings of parameters decode first, so one of features can adapt a width to its subset.
enum class Decodes : int32_t { parameters = FLOCKFIT_DECODES_PARAMETERS, features = FLOCKFIT_DECODES_FEATURES };

/// Makes a plugin of an encoding's class, for FLOCKFIT_PLUGIN.
template <class Encoding, Decodes decodes = Decodes::parameters>
Plugin encoding(About about) {
  using Adapter = EncodingAdapter<Encoding>;
  static constexpr flockfit_encoding functions{sizeof(flockfit_encoding),
                                               static_cast<int32_t>(decodes),
                                               Adapter::create,
                                               Adapter::destroy,
                                               Adapter::box,
                                               Adapter::decode,
                                               Adapter::encode};
  return {std::move(about), FLOCKFIT_ENCODING, &functions, Adapter::extension};
}

}  // namespace flockfit::sdk
