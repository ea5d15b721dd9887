#pragma once

#include <flockfit/abi.h>

#include <flockfit/kernel.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace flockfit::sdk {

/// Another kernel, for one that is made of parts. Its members are those that kernel.hpp lists; call an optional one
/// only if the part `offers` it.
class KernelPart {
 public:
  KernelPart(const KernelTask& task, const std::string& label) : name(label) {
    const flockfit_kernel_part& part = task.find_kernel(label);
    instance_ = part.instance;
    descriptor_ = copy_of(part.descriptor);
    functions_ = copy_of(static_cast<const flockfit_kernel*>(descriptor_.functions));
    while (const flockfit_parameter* declared = functions_.parameter(instance_, parameters.size())) {
      const flockfit_parameter p = copy_of(declared);
      parameters.push_back({p.name, p.low, p.high, p.start, p.flags, p.minimum, p.maximum});
    }
  }

  std::string name;
  std::vector<Parameter> parameters;

  [[nodiscard]] bool offers(std::string_view extension) const {
    const std::string wanted(extension);
    if (wanted == FLOCKFIT_KERNEL_FORMULA) return is_whole(find<flockfit_kernel_formula>(wanted.c_str()));
    if (wanted == FLOCKFIT_KERNEL_GRADIENT) return is_whole(find<flockfit_kernel_gradient>(wanted.c_str()));
    if (wanted == FLOCKFIT_KERNEL_DISTANCES) return is_whole(find<flockfit_kernel_distances>(wanted.c_str()));
    if (wanted == FLOCKFIT_KERNEL_FEATURE_MAP) return is_whole(find<flockfit_kernel_feature_map>(wanted.c_str()));
    if (wanted == FLOCKFIT_KERNEL_C_SOURCE) return is_whole(find<flockfit_kernel_c_source>(wanted.c_str()));
    return is_whole(find<flockfit_marker>(wanted.c_str()));
  }

  void fill(Values values, const Rows& a, const Rows& b, Tile tile) const {
    call(functions_.fill, values, &a, &b, tile.values, tile.stride);
  }

  [[nodiscard]] std::string formula(Values values, std::size_t columns) const {
    return written(get<flockfit_kernel_formula>(FLOCKFIT_KERNEL_FORMULA).write, values, columns);
  }

  void contract(Values values, const Rows& a, const Rows& b, Weights weights, Sums sums) const {
    call(get<flockfit_kernel_gradient>(FLOCKFIT_KERNEL_GRADIENT).contract, values, &a, &b, weights.values,
         weights.stride, sums);
  }

  void from_distances(Values values, const double* squared_distances, std::size_t count, double* entries) const {
    call(get<flockfit_kernel_distances>(FLOCKFIT_KERNEL_DISTANCES).fill, values, squared_distances, count, entries);
  }

  [[nodiscard]] std::size_t dimensions(Values values, std::size_t columns) const {
    const auto feature_map = get<flockfit_kernel_feature_map>(FLOCKFIT_KERNEL_FEATURE_MAP);
    if (feature_map.count_dimensions == nullptr) return feature_map.dimensions(instance_, values, columns);
    std::size_t count = 0;
    call(feature_map.count_dimensions, values, columns, &count);
    return count;
  }

  void map(Values values, const Rows& rows, Tile mapped) const {
    call(get<flockfit_kernel_feature_map>(FLOCKFIT_KERNEL_FEATURE_MAP).map, values, &rows, mapped.values,
         mapped.stride);
  }

  [[nodiscard]] std::string c_source(Values values, std::size_t columns, const std::string& function) const {
    return written(get<flockfit_kernel_c_source>(FLOCKFIT_KERNEL_C_SOURCE).write, values, columns, function.c_str());
  }

 private:
  static flockfit_writer writer(std::string& text) {
    return {sizeof(flockfit_writer), &text,
            [](void* context, const char* piece) { static_cast<std::string*>(context)->append(piece); }};
  }

  template <class Extension>
  const Extension* find(const char* extension) const {
    const auto lookup = descriptor_.extension;
    return static_cast<const Extension*>(lookup != nullptr ? lookup(instance_, extension) : nullptr);
  }

  /// Throws if the part does not offer it.
  template <class Extension>
  Extension get(const char* extension) const {
    return copy_of(find<Extension>(extension));
  }

  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    std::string reason;
    const flockfit_writer error = writer(reason);
    const flockfit_status status = function(instance_, arguments..., &error);
    if (status == FLOCKFIT_OK) return;
    reason = "its part '" + name + "': " + reason;
    if (status == FLOCKFIT_BAD_INPUT) throw BadInput(reason);
    throw std::runtime_error(reason);
  }

  template <class Function, class... Arguments>
  std::string written(Function function, Arguments... arguments) const {
    std::string text;
    const flockfit_writer to = writer(text);
    call(function, arguments..., &to);
    return text;
  }

  const void* instance_ = nullptr;
  flockfit_descriptor descriptor_{};
  flockfit_kernel functions_{};
};

}  // namespace flockfit::sdk
