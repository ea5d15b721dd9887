/* (x - 0.5)^2 + 3 y^2. */
#include "fault.h"

static flockfit_status create(const flockfit_problem_task* task, void** instance, const flockfit_writer* error) {
  (void)task, (void)error;
  *instance = malloc(1);
  return FLOCKFIT_OK;
}

static const flockfit_box* box(const void* instance) {
  static const double lower[] = {-1, -1}, upper[] = {1, 1};
  static const flockfit_box square = {sizeof square, 2, lower, upper, NULL, NULL};
  static const flockfit_box inverted = {sizeof inverted, 2, upper, lower, NULL, NULL};
  static const flockfit_box sizeless = {0, 2, lower, upper, NULL, NULL};
  (void)instance;
  if (fault("no-size")) return &sizeless;
  return fault("box") ? &inverted : &square;
}

static size_t objectives(const void* instance) {
  (void)instance;
  return 1;
}

static flockfit_status evaluate(const void* instance, const double* points, size_t count, double* values,
                                const flockfit_writer* error) {
  static double drift;
  (void)instance, (void)error;
  for (size_t i = 0; i < count; ++i, points += 2) {
    const double value = pow(points[0] - 0.5, 2) + 3 * pow(points[1], 2) + (fault("drifts") ? drift += 1e-9 : 0);
    values[i] = fault("nan") ? NAN : fault("static-state") ? through_shared_memory(value) : value;
  }
  return FLOCKFIT_OK;
}

static flockfit_status differentiate(const void* instance, const double* points, size_t count, double* gradients,
                                     const flockfit_writer* error) {
  (void)instance, (void)error;
  for (size_t k = 0; k < 2 * count; k += 2) {
    gradients[k] = 2 * (points[k] - 0.5);
    gradients[k + 1] = (fault("gradient") ? 3 : 6) * points[k + 1];
  }
  return FLOCKFIT_OK;
}

static const void* extension(const void* instance, const char* name) {
  static const flockfit_problem_gradient gradient = {sizeof gradient, differentiate};
  (void)instance;
  return strcmp(name, FLOCKFIT_PROBLEM_GRADIENT) == 0 ? &gradient : NULL;
}

const flockfit_descriptor* flockfit_plugin(uint32_t host_abi_version) {
  static const flockfit_problem functions = {sizeof functions, create, free, box, objectives, evaluate};
  static const flockfit_descriptor descriptor = {sizeof descriptor, FLOCKFIT_ABI_VERSION,    FLOCKFIT_PROBLEM,
                                                 "v1-problem",      .functions = &functions, .extension = extension};
  (void)host_abi_version;
  return &descriptor;
}
