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
  KernelPart(const KernelTask& task, const std::string& label) : name(label), part_(task.find_kernel(label)) {
    while (const flockfit_parameter* p = functions().parameter(part_.instance, parameters.size())) {
      parameters.push_back({p->name, p->low, p->high, p->start, p->flags, p->minimum, p->maximum});
    }
  }

  std::string name;
  std::vector<Parameter> parameters;

  [[nodiscard]] bool offers(std::string_view extension) const {
    return find<void>(std::string(extension).c_str()) != nullptr;
  }

  void fill(Values values, const Rows& a, const Rows& b, Tile tile) const {
    call(functions().fill, values, &a, &b, tile.values, tile.stride);
  }

  [[nodiscard]] std::string formula(Values values, std::size_t columns) const {
    return written(find<flockfit_kernel_formula>(FLOCKFIT_KERNEL_FORMULA)->write, values, columns);
  }

  void contract(Values values, const Rows& a, const Rows& b, Weights weights, Sums sums) const {
    call(find<flockfit_kernel_gradient>(FLOCKFIT_KERNEL_GRADIENT)->contract, values, &a, &b, weights.values,
         weights.stride, sums);
  }

  void from_distances(Values values, const double* squared_distances, std::size_t count, double* entries) const {
    call(find<flockfit_kernel_distances>(FLOCKFIT_KERNEL_DISTANCES)->fill, values, squared_distances, count, entries);
  }

  [[nodiscard]] std::size_t dimensions(Values values, std::size_t columns) const {
    return find<flockfit_kernel_feature_map>(FLOCKFIT_KERNEL_FEATURE_MAP)->dimensions(part_.instance, values, columns);
  }

  void map(Values values, const Rows& rows, Tile mapped) const {
    call(find<flockfit_kernel_feature_map>(FLOCKFIT_KERNEL_FEATURE_MAP)->map, values, &rows, mapped.values,
         mapped.stride);
  }

  [[nodiscard]] std::string c_source(Values values, std::size_t columns, const std::string& function) const {
    return written(find<flockfit_kernel_c_source>(FLOCKFIT_KERNEL_C_SOURCE)->write, values, columns, function.c_str());
  }

 private:
  static flockfit_writer writer(std::string& text) {
    return {sizeof(flockfit_writer), &text,
            [](void* context, const char* piece) { static_cast<std::string*>(context)->append(piece); }};
  }

  [[nodiscard]] const flockfit_kernel& functions() const {
    return *static_cast<const flockfit_kernel*>(part_.descriptor->functions);
  }

  template <class Extension>
  const Extension* find(const char* extension) const {
    const auto lookup = part_.descriptor->extension;
    return static_cast<const Extension*>(lookup != nullptr ? lookup(part_.instance, extension) : nullptr);
  }

  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    std::string reason;
    const flockfit_writer error = writer(reason);
    const flockfit_status status = function(part_.instance, arguments..., &error);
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

  flockfit_kernel_part part_;
};

}  // namespace flockfit::sdk
