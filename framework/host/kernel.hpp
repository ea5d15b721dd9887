#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/instance.hpp"
#include "host/parameter.hpp"

namespace flockfit::host {

class Catalog;

/// The facts about the data from which a kernel sets its default ranges. The fields are those of flockfit_kernel_task.
struct DataShape {
  std::size_t columns = 1;
  double spread = 1;
};

[[nodiscard]] inline flockfit_rows rows_view(const double* values, std::size_t count, std::size_t columns,
                                             std::size_t stride) {
  return {sizeof(flockfit_rows), values, count, columns, stride};
}

/// A kernel with its options. Safe on many threads. The ABI header explains each function's arguments.
class Kernel {
 public:
  /// A pointer for each of `parameters()`.
  using Values = const double* const*;

  Kernel(const Catalog& catalog, const std::string& label, DataShape shape);

  [[nodiscard]] const Configured& configured() const { return instance_.configured(); }
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }

  /// This kernel and its parts, at any depth. Defining these in a catalog is enough to create it again.
  [[nodiscard]] std::vector<Configured> components() const;

  void fill(Values values, const flockfit_rows& a, const flockfit_rows& b, double* tile, std::size_t stride) const;

  /// The kernel as a formula for the reader, or empty if the plugin gives none.
  [[nodiscard]] std::string formula(Values values, std::size_t columns) const;

  [[nodiscard]] bool has_gradient() const { return gradient_.has_value(); }
  void contract(Values values, const flockfit_rows& a, const flockfit_rows& b, const double* weights,
                std::size_t stride, double* const* sums) const;

  [[nodiscard]] bool has_distances() const { return distances_.has_value(); }
  void fill_from_distances(Values values, const double* squared_distances, std::size_t count, double* entries) const;

  [[nodiscard]] bool has_feature_map() const { return feature_map_.has_value(); }
  [[nodiscard]] std::size_t mapped_dimensions(Values values, std::size_t columns) const;
  void map(Values values, const flockfit_rows& rows, double* mapped, std::size_t stride) const;

  /// Throws InputError if the plugin cannot be exported.
  [[nodiscard]] std::string c_source(Values values, std::size_t columns, const std::string& function_name) const;

 private:
  struct PartFinder;

  Kernel(const Catalog& catalog, const std::string& label, DataShape shape, std::vector<std::string> ancestors);
  void read_parameters();

  // Declared before the instance, which uses the parts until it is destroyed.
  std::vector<std::unique_ptr<const Kernel>> parts_;
  Instance<flockfit_kernel> instance_;
  flockfit_kernel_part as_part_{};
  std::vector<Parameter> parameters_;
  std::optional<flockfit_kernel_gradient> gradient_;
  std::optional<flockfit_kernel_distances> distances_;
  std::optional<flockfit_kernel_feature_map> feature_map_;
};

}  // namespace flockfit::host
