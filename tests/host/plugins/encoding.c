/* Each coordinate is a parameter's value itself. */
#include "fault.h"

enum { MOST = 16 };

typedef struct {
  flockfit_box box;
  double lower[MOST], upper[MOST];
  int whole[MOST];
} state;

static flockfit_status create(const flockfit_encoding_task* task, void** instance, const flockfit_writer* error) {
  (void)error;
  if (task->parameter_count > MOST) return FLOCKFIT_BAD_INPUT;
  state* s = malloc(sizeof *s);
  s->box = (flockfit_box){sizeof s->box, task->parameter_count, s->lower, s->upper, NULL, NULL};
  for (size_t k = 0; k < task->parameter_count; ++k) {
    s->lower[k] = task->parameters[k]->low;
    s->upper[k] = task->parameters[k]->high + (fault("range") ? 1 : 0);
    s->whole[k] = (task->parameters[k]->flags & FLOCKFIT_WHOLE) && !fault("fraction");
  }
  *instance = s;
  return FLOCKFIT_OK;
}

static const flockfit_box* box(const void* instance) {
  return &((const state*)instance)->box;
}

static flockfit_status decode(const void* instance, const double* coordinates, const flockfit_candidate* candidate,
                              const flockfit_writer* error) {
  const state* s = instance;
  (void)error;
  for (size_t k = 0; k < s->box.dimensions; ++k) {
    const double value = s->whole[k] ? round(coordinates[k]) : coordinates[k];
    candidate->parameters[k] = fault("nan") ? NAN : fault("static-state") ? through_shared_memory(value) : value;
  }
  return FLOCKFIT_OK;
}

static flockfit_status encode(const void* instance, const flockfit_candidate* candidate, double* coordinates,
                              const flockfit_writer* error) {
  const double factor = fault("round-trip") ? 0.999 : 1;
  (void)error;
  for (size_t k = 0; k < box(instance)->dimensions; ++k) coordinates[k] = factor * candidate->parameters[k];
  return FLOCKFIT_OK;
}

static flockfit_status pull_back(const void* instance, const double* coordinates, const double* parameters,
                                 double* by_parameter, double* by_coordinate, const flockfit_writer* error) {
  const double factor = fault("gradient") ? -1 : 1;
  (void)coordinates, (void)parameters, (void)error;
  for (size_t k = 0; k < box(instance)->dimensions; ++k) by_coordinate[k] = factor * by_parameter[k];
  return FLOCKFIT_OK;
}

static const void* extension(const void* instance, const char* name) {
  static const flockfit_encoding_gradient gradient = {sizeof gradient, pull_back};
  (void)instance;
  return strcmp(name, FLOCKFIT_ENCODING_GRADIENT) == 0 ? &gradient : NULL;
}

const flockfit_descriptor* flockfit_plugin(uint32_t host_abi_version) {
  static const flockfit_encoding functions = {
      sizeof functions, FLOCKFIT_DECODES_PARAMETERS, create, free, box, decode, encode};
  static const flockfit_descriptor descriptor = {sizeof descriptor, FLOCKFIT_ABI_VERSION,    FLOCKFIT_ENCODING,
                                                 "v1-encoding",     .functions = &functions, .extension = extension};
  (void)host_abi_version;
  return &descriptor;
}
