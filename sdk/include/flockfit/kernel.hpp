// A kernel is a class, made from a `const KernelTask&` or from nothing. Its members are const, as many threads call
// them at once. It needs one of
//
//   double entry(Values, Row x, Row z)                    simple
//   void fill(Values, Rows a, Rows b, Tile)               fast: see pairs.hpp
//
// and gains an ability with each of these that it has (abi.h has the details):
//
//   std::vector<Parameter> parameters                     what the search tunes
//   std::string formula(Values, std::size_t columns)
//   void contract(Values, Rows a, Rows b, Weights, Sums)  gradients
//   void from_distances(Values, const double* squared_distances, std::size_t count, double* entries)
//   std::size_t dimensions(Values, std::size_t columns)   with the next, the primal form
//   void map(Values, Rows, Tile)
//   std::string c_source(Values, std::size_t columns, const std::string& name)
//   bool offers(std::string_view extension)               false withdraws an ability from this instance
//
// For a function of distance, distance_kernel.hpp writes all of them.
#pragma once

#include <flockfit/abi.h>

#include <array>
#include <charconv>
#include <flockfit/plugin.hpp>
#include <flockfit/rows.hpp>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace flockfit::sdk {

/// The fields are those of flockfit_parameter.
struct Parameter {
  std::string name;
  double low;
  double high;
  double start;
  uint32_t flags = FLOCKFIT_LOGARITHMIC;
  double minimum = std::numeric_limits<double>::min();
  double maximum = std::numeric_limits<double>::max();
};

/// Valid while the kernel is being made.
class KernelTask {
 public:
  explicit KernelTask(const flockfit_kernel_task& task)
      : options(*task.settings), columns(task.columns), spread(task.spread), task_(task) {}

  const Options options;
  /// For default ranges: the number of columns, and their typical standard deviation.
  const std::size_t columns;
  const double spread;

  /// Another kernel, by name or label. It lasts as long as this one.
  [[nodiscard]] const flockfit_kernel_part& find_kernel(const std::string& name) const {
    const flockfit_kernel_part* part = task_.find_kernel(task_.host, name.c_str());
    if (part == nullptr) throw BadInput("there is no kernel '" + name + "'");
    return require_whole(part);
  }

 private:
  const flockfit_kernel_task task_;
};

/// The shortest text that reads back as the same double, in C as well.
inline std::string literal(double value) {
  std::array<char, 32> digits{};
  const std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

/// The C function that `c_source` returns. `body` sees the rows `x` and `z`.
inline std::string c_function(const std::string& name, const std::string& body) {
  return "static double " + name + "(const double *x, const double *z) {\n" + body + "}\n";
}

/// C statements that leave in `sum` the total of `term`, an expression of x[j] and z[j], over the columns.
inline std::string c_sum(std::size_t columns, const std::string& term) {
  return "  double sum = 0;\n  for (int j = 0; j < " + std::to_string(columns) + "; ++j) sum += " + term + ";\n";
}

/// Presents a kernel class to the host.
template <class Kernel>
class KernelAdapter {
 public:
  static const flockfit_kernel* functions() {
    static constexpr flockfit_kernel table{sizeof(table), create, destroy, parameter, fill};
    return &table;
  }

  static const void* extension(const void* instance, const char* name) {
    const std::string_view wanted = name;
    if constexpr (requires { &Kernel::offers; }) {
      try {
        if (instance != nullptr && !of(instance).offers(wanted)) return nullptr;
      } catch (...) {
        return nullptr;  // The ABI has no way to report it, and a kernel works without any extension.
      }
    }
    if constexpr (requires { &Kernel::formula; }) {
      static constexpr flockfit_kernel_formula table{sizeof(table), formula};
      if (wanted == FLOCKFIT_KERNEL_FORMULA) return &table;
    }
    if constexpr (requires { &Kernel::contract; }) {
      static constexpr flockfit_kernel_gradient table{sizeof(table), contract};
      if (wanted == FLOCKFIT_KERNEL_GRADIENT) return &table;
    }
    if constexpr (requires { &Kernel::from_distances; }) {
      static constexpr flockfit_kernel_distances table{sizeof(table), from_distances};
      if (wanted == FLOCKFIT_KERNEL_DISTANCES) return &table;
    }
    if constexpr (requires { &Kernel::map; }) {
      static constexpr flockfit_kernel_feature_map table{sizeof(table), dimensions, map, count_dimensions};
      if (wanted == FLOCKFIT_KERNEL_FEATURE_MAP) return &table;
    }
    if constexpr (requires { &Kernel::c_source; }) {
      static constexpr flockfit_kernel_c_source table{sizeof(table), c_source};
      if (wanted == FLOCKFIT_KERNEL_C_SOURCE) return &table;
    }
    return nullptr;
  }

 private:
  using Error = const flockfit_writer*;
  using Block = const flockfit_rows*;

  explicit KernelAdapter(const KernelTask& task) : kernel_(make(task)) {
    if constexpr (requires { kernel_.parameters; }) {
      for (const Parameter& p : kernel_.parameters) {
        parameters_.push_back(
            {sizeof(flockfit_parameter), p.name.c_str(), p.flags, p.low, p.high, p.start, p.minimum, p.maximum});
      }
    }
  }

  static Kernel make([[maybe_unused]] const KernelTask& task) {
    if constexpr (std::is_constructible_v<Kernel, const KernelTask&>) {
      return Kernel(task);
    } else {
      return Kernel{};
    }
  }

  static const Kernel& of(const void* instance) { return static_cast<const KernelAdapter*>(instance)->kernel_; }

  static flockfit_status create(const flockfit_kernel_task* task, void** instance, Error error) {
    return guarded(error, [&] { *instance = new KernelAdapter(KernelTask(copy_of(task))); });
  }

  static void destroy(void* instance) { delete static_cast<KernelAdapter*>(instance); }

  static const flockfit_parameter* parameter(const void* instance, std::size_t index) {
    const auto& parameters = static_cast<const KernelAdapter*>(instance)->parameters_;
    return index < parameters.size() ? &parameters[index] : nullptr;
  }

  static flockfit_status fill(const void* instance, Values values, Block a, Block b, double* tile, std::size_t stride,
                              Error error) {
    return guarded(error, [&] {
      fill_tile(of(instance), values, Rows{copy_of(a)}, Rows{copy_of(b)}, Tile{tile, stride});
    });
  }

  static void fill_tile(const Kernel& kernel, Values values, const Rows& a, const Rows& b, Tile tile) {
    if constexpr (requires { &Kernel::fill; }) {
      kernel.fill(values, a, b, tile);
    } else {
      for (std::size_t j = 0; j < b.count; ++j) {
        for (std::size_t i = 0; i < a.count; ++i) tile(i, j) = kernel.entry(values, a[i], b[j]);
      }
    }
  }

  static flockfit_status formula(const void* instance, Values values, std::size_t columns, const flockfit_writer* text,
                                 Error error) {
    return guarded(error,
                   [&] { require_whole(text).append(text->context, of(instance).formula(values, columns).c_str()); });
  }

  static flockfit_status contract(const void* instance, Values values, Block a, Block b, const double* weights,
                                  std::size_t stride, Sums sums, Error error) {
    return guarded(error, [&] {
      of(instance).contract(values, Rows{copy_of(a)}, Rows{copy_of(b)}, Weights{weights, stride}, sums);
    });
  }

  static flockfit_status from_distances(const void* instance, Values values, const double* squared_distances,
                                        std::size_t count, double* entries, Error error) {
    return guarded(error, [&] { of(instance).from_distances(values, squared_distances, count, entries); });
  }

  static flockfit_status count_dimensions(const void* instance, Values values, std::size_t columns, std::size_t* count,
                                          Error error) {
    return guarded(error, [&] { *count = of(instance).dimensions(values, columns); });
  }

  /// For callers that predate `count_dimensions`. On a failure, it claims a map so large that none of them uses it.
  static std::size_t dimensions(const void* instance, Values values, std::size_t columns) noexcept {
    try {
      return of(instance).dimensions(values, columns);
    } catch (...) {
      return std::numeric_limits<uint32_t>::max();
    }
  }

  static flockfit_status map(const void* instance, Values values, Block rows, double* mapped, std::size_t stride,
                             Error error) {
    return guarded(error, [&] { of(instance).map(values, Rows{copy_of(rows)}, Tile{mapped, stride}); });
  }

  static flockfit_status c_source(const void* instance, Values values, std::size_t columns, const char* name,
                                  const flockfit_writer* source, Error error) {
    return guarded(error, [&] {
      require_whole(source).append(source->context, of(instance).c_source(values, columns, name).c_str());
    });
  }

  const Kernel kernel_;
  std::vector<flockfit_parameter> parameters_;
};

template <class Kernel>
Plugin kernel(About about) {
  return {std::move(about), FLOCKFIT_KERNEL, KernelAdapter<Kernel>::functions(), KernelAdapter<Kernel>::extension};
}

}  // namespace flockfit::sdk
