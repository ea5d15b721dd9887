#include "host/kernel.hpp"

#include <algorithm>
#include <cmath>
#include <exception>

#include "base/error.hpp"
#include "host/catalog.hpp"

namespace flockfit::host {

/// Serves a plugin's requests for other kernels while it is being created.
struct Kernel::PartFinder {
  Kernel& parent;
  const Catalog& catalog;
  DataShape shape;
  /// The labels from the outermost kernel down to `parent`.
  std::vector<std::string> ancestors;
  std::exception_ptr failure;

  static const flockfit_kernel_part* find(void* self, const char* name) {
    constexpr std::size_t deepest = 4;
    constexpr std::size_t most_parts = 16;
    PartFinder& finder = *static_cast<PartFinder*>(self);
    try {
      if (std::ranges::find(finder.ancestors, name) != finder.ancestors.end()) {
        throw InputError("kernel '{}' has itself among its parts; give the part a label of its own", name);
      }
      if (finder.ancestors.size() >= deepest || finder.parent.parts_.size() >= most_parts) {
        throw InputError("kernel '{}' is too large: the limits are {} parts and {} levels", finder.ancestors.front(),
                         most_parts, deepest);
      }
      const auto& part =
          finder.parent.parts_.emplace_back(new Kernel(finder.catalog, name, finder.shape, finder.ancestors));
      finder.parent.instance_.add_part(part->instance_);
      return &part->as_part_;
    } catch (...) {
      finder.failure = std::current_exception();
      return nullptr;
    }
  }
};

Kernel::Kernel(const Catalog& catalog, const std::string& label, DataShape shape) : Kernel(catalog, label, shape, {}) {}

Kernel::Kernel(const Catalog& catalog, const std::string& label, DataShape shape, std::vector<std::string> ancestors)
    : instance_(catalog.resolve(PluginKind::kernel, label)) {
  ancestors.push_back(label);
  PartFinder finder{*this, catalog, shape, std::move(ancestors), nullptr};
  try {
    instance_.create(flockfit_kernel_task{sizeof(flockfit_kernel_task), instance_.settings(), shape.columns,
                                          shape.spread, &finder, PartFinder::find});
  } catch (...) {
    std::rethrow_exception(finder.failure ? finder.failure : std::current_exception());
  }
  as_part_ = {sizeof(flockfit_kernel_part), &configured().plugin->descriptor, instance_.object()};
  gradient_ = instance_.extension<flockfit_kernel_gradient>(FLOCKFIT_KERNEL_GRADIENT);
  distances_ = instance_.extension<flockfit_kernel_distances>(FLOCKFIT_KERNEL_DISTANCES);
  feature_map_ = instance_.extension<flockfit_kernel_feature_map>(FLOCKFIT_KERNEL_FEATURE_MAP);
  read_parameters();
}

void Kernel::read_parameters() {
  while (const auto* declared = instance_.query(instance_.functions().parameter, parameters_.size())) {
    if (!sdk::is_whole(declared) || declared->name == nullptr) {
      raise(configured(), FLOCKFIT_FAILED, "one of its parameters lacks a size or a name");
    }
    const Parameter parameter{declared->name,  declared->flags,   declared->low,    declared->high,
                              declared->start, declared->minimum, declared->maximum};
    const bool ordered = parameter.minimum <= parameter.low && parameter.low <= parameter.start &&
                         parameter.start <= parameter.high && parameter.high <= parameter.maximum;
    if (!ordered || !std::isfinite(parameter.high - parameter.low)) {
      raise(configured(), FLOCKFIT_FAILED,
            fmt::format("its parameter '{}' needs minimum <= low <= start <= high <= maximum", parameter.name));
    }
    if (parameter.name == "gamma" || std::ranges::count(parameters_, parameter.name, &Parameter::name) > 0) {
      raise(configured(), FLOCKFIT_FAILED, fmt::format("the parameter name '{}' is already taken", parameter.name));
    }
    parameters_.push_back(parameter);
  }
}

std::vector<Configured> Kernel::components() const {
  std::vector<Configured> all{configured()};
  for (const auto& part : parts_) {
    for (Configured& component : part->components()) {
      if (std::ranges::count(all, component.label, &Configured::label) == 0) all.push_back(std::move(component));
    }
  }
  return all;
}

void Kernel::fill(Values values, const flockfit_rows& a, const flockfit_rows& b, double* tile,
                  std::size_t stride) const {
  instance_.call(instance_.functions().fill, values, &a, &b, tile, stride);
}

std::string Kernel::formula(Values values, std::size_t columns) const {
  std::string text;
  if (const auto extension = instance_.extension<flockfit_kernel_formula>(FLOCKFIT_KERNEL_FORMULA)) {
    const flockfit_writer writer = writer_view(text);
    instance_.call(extension->write, values, columns, &writer);
  }
  return text;
}

void Kernel::contract(Values values, const flockfit_rows& a, const flockfit_rows& b, const double* weights,
                      std::size_t stride, double* const* sums) const {
  instance_.call(gradient_->contract, values, &a, &b, weights, stride, sums);
}

void Kernel::fill_from_distances(Values values, const double* squared_distances, std::size_t count,
                                 double* entries) const {
  instance_.call(distances_->fill, values, squared_distances, count, entries);
}

std::size_t Kernel::mapped_dimensions(Values values, std::size_t columns) const {
  if (feature_map_->count_dimensions == nullptr) return instance_.query(feature_map_->dimensions, values, columns);
  std::size_t count = 0;
  instance_.call(feature_map_->count_dimensions, values, columns, &count);
  return count;
}

void Kernel::map(Values values, const flockfit_rows& rows, double* mapped, std::size_t stride) const {
  instance_.call(feature_map_->map, values, &rows, mapped, stride);
}

std::string Kernel::c_source(Values values, std::size_t columns, const std::string& function_name) const {
  const auto extension = instance_.extension<flockfit_kernel_c_source>(FLOCKFIT_KERNEL_C_SOURCE);
  if (!extension) {
    throw InputError("{} cannot be exported: it, or a part of it, lacks the extension {}", configured().title(),
                     FLOCKFIT_KERNEL_C_SOURCE);
  }
  std::string source;
  const flockfit_writer writer = writer_view(source);
  instance_.call(extension->write, values, columns, function_name.c_str(), &writer);
  return source;
}

}  // namespace flockfit::host
