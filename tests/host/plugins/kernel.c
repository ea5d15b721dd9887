/* exp(-|x - z|^2 / width), with its gradient and its form in distances. */
#include "fault.h"

static flockfit_status create(const flockfit_kernel_task* task, void** instance, const flockfit_writer* error) {
  (void)task, (void)error;
  *instance = malloc(1);
  return FLOCKFIT_OK;
}

static const flockfit_parameter* parameter(const void* instance, size_t index) {
  static const flockfit_parameter width = {sizeof width, "width", FLOCKFIT_LOGARITHMIC, 0.1, 100, 10, 1e-100, 1e100};
  static const flockfit_parameter sizeless = {0, "width", FLOCKFIT_LOGARITHMIC, 0.1, 100, 10, 1e-100, 1e100};
  static const flockfit_parameter nameless = {sizeof width, NULL, FLOCKFIT_LOGARITHMIC, 0.1, 100, 10, 1e-100, 1e100};
  (void)instance;
  return index > 0 ? NULL : fault("no-size") ? &sizeless : fault("no-name") ? &nameless : &width;
}

static double squared_distance(const flockfit_rows* a, size_t i, const flockfit_rows* b, size_t j) {
  double sum = 0;
  for (size_t c = 0; c < a->columns; ++c) sum += pow(a->values[c * a->stride + i] - b->values[c * b->stride + j], 2);
  return sum;
}

static flockfit_status fill(const void* instance, const double* const* values, const flockfit_rows* a,
                            const flockfit_rows* b, double* tile, size_t stride, const flockfit_writer* error) {
  const int lopsided = fault("asymmetric"), indefinite = fault("indefinite"), nan = fault("nan");
  const int shared = fault("static-state");
  (void)instance, (void)error;
  if (fault("abort")) abort();
  if (fault("ignores-stride")) stride = a->count;
  for (size_t j = 0; j < b->count; ++j) {
    for (size_t i = 0; i < a->count; ++i) {
      const double q = squared_distance(a, i, b, j) / values[0][0];
      const double entry = indefinite ? exp(-q * q * q) : exp(-q) + (lopsided ? 0.01 * a->values[i] : 0);
      tile[j * stride + i] = nan ? NAN : shared ? through_shared_memory(entry) : entry;
    }
    if (fault("spills") && a->count < stride) tile[j * stride + a->count] = 0;
  }
  return FLOCKFIT_OK;
}

static flockfit_status contract(const void* instance, const double* const* values, const flockfit_rows* a,
                                const flockfit_rows* b, const double* weights, size_t stride, double* const* sums,
                                const flockfit_writer* error) {
  const double factor = fault("gradient") ? 1.01 : 1;
  (void)instance, (void)error;
  if (fault("overwrites-sums")) sums[0][0] = 0;
  for (size_t j = 0; j < b->count; ++j) {
    for (size_t i = 0; i < a->count; ++i) {
      const double q = squared_distance(a, i, b, j) / values[0][0];
      sums[0][0] += factor * weights[j * stride + i] * exp(-q) * q / values[0][0];
    }
  }
  return FLOCKFIT_OK;
}

static flockfit_status from_distances(const void* instance, const double* const* values,
                                      const double* squared_distances, size_t count, double* entries,
                                      const flockfit_writer* error) {
  const double width = values[0][0] * (fault("distances") ? 2 : 1);
  (void)instance, (void)error;
  for (size_t k = 0; k < count; ++k) entries[k] = exp(-squared_distances[k] / width);
  return FLOCKFIT_OK;
}

static size_t dimensions(const void* instance, const double* const* values, size_t columns) {
  (void)instance, (void)values;
  return 7 * columns;
}

static const void* extension(const void* instance, const char* name) {
  static const flockfit_kernel_gradient gradient = {sizeof gradient, contract};
  static const flockfit_kernel_distances distances = {sizeof distances, from_distances};
  static const flockfit_kernel_gradient sizeless = {0, contract};
  /* Rubbish follows the struct, where a later header has fields. */
  static const struct {
    flockfit_kernel_feature_map table;
    size_t rubbish;
  } feature_map = {{sizeof feature_map.table, dimensions, NULL}, 1};
  (void)instance;
  if (strcmp(name, FLOCKFIT_KERNEL_FEATURE_MAP) == 0 && fault("feature-map")) return &feature_map.table;
  if (strcmp(name, FLOCKFIT_KERNEL_GRADIENT) == 0) return fault("short-gradient") ? &sizeless : &gradient;
  return strcmp(name, FLOCKFIT_KERNEL_DISTANCES) == 0 && !fault("nan") && !fault("abort") ? &distances : NULL;
}

const flockfit_descriptor* flockfit_plugin(uint32_t host_abi_version) {
  static const flockfit_kernel functions = {sizeof functions, create, free, parameter, fill};
  static const flockfit_descriptor descriptor = {sizeof descriptor, FLOCKFIT_ABI_VERSION,    FLOCKFIT_KERNEL,
                                                 "v1-kernel",       .functions = &functions, .extension = extension};
  (void)host_abi_version;
  return &descriptor;
}
