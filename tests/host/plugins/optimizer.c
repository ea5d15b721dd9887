/* Samples a shrinking neighbourhood of the best point. */
#include <signal.h>
#include <stdio.h>

#include "fault.h"

enum { BATCH = 10 };

typedef struct {
  const flockfit_optimizer_task* task;
  double reach, lowest;
  double *best, *points;
} state;

static double shared_reach;

static flockfit_status create(const flockfit_optimizer_task* task, void** instance, const flockfit_writer* error) {
  const size_t n = task->box->dimensions;
  if ((fault("one-dimension") && n == 1) || (fault("many-dimensions") && n > 100)) {
    error->append(error->context, "it cannot do that many dimensions");
    return FLOCKFIT_FAILED;
  }
  state* s = malloc(sizeof *s + (BATCH + 1) * n * sizeof(double));
  *s = (state){task, task->settings->number(task->settings->context, "reach"), INFINITY, (double*)(s + 1), NULL};
  s->points = s->best + n;
  memcpy(s->best, task->guess, n * sizeof(double));
  if (fault("static-state")) shared_reach = s->reach;
  *instance = s;
  return FLOCKFIT_OK;
}

static double uniform(const state* s) {
  static uint64_t own_stream = 1;
  if (fault("own-random")) own_stream = own_stream * 6364136223846793005u + 1442695040888963407u;
  return (double)((fault("own-random") ? own_stream : s->task->random->next(s->task->random->state)) >> 11) * 0x1p-53;
}

static flockfit_status ask(void* instance, flockfit_batch* batch, const flockfit_writer* error) {
  state* s = instance;
  const flockfit_box* box = s->task->box;
  const int blind = fault("blind"), biased = fault("origin"), unbounded = fault("bounds"), nan = fault("nan");
  const double reach = fault("static-state") ? shared_reach : s->reach;
  (void)error;
  if (fault("crash")) raise(SIGKILL); /* The one signal that sanitizers leave alone. */
  if (fault("exit")) _Exit(0);
  if (fault("chatty")) puts("+all is well");
  while (fault("hang")) continue;
  for (size_t k = 0; k < BATCH * box->dimensions; ++k) {
    const size_t j = k % box->dimensions;
    const double width = box->upper[j] - box->lower[j];
    double x = blind ? box->lower[j] + width * uniform(s) : s->best[j] + reach * width * (uniform(s) - 0.5);
    if (biased && k < box->dimensions) x = s->best[j] / 10;
    if (!unbounded) x = fmin(fmax(x, box->lower[j]), box->upper[j]);
    s->points[k] = nan || isnan(reach) ? NAN : x;
  }
  batch->points = s->points;
  batch->count = fault("idle") ? 0 : BATCH;
  batch->ends_generation = !fault("endless-generation");
  return FLOCKFIT_OK;
}

static flockfit_status tell(void* instance, const flockfit_scores* scores, const flockfit_writer* error) {
  state* s = instance;
  const size_t n = s->task->box->dimensions;
  (void)error;
  for (size_t i = 0; i < scores->count; ++i) {
    if (fault("failed-scores")) s->reach += 0 * scores->values[i];
    if (scores->values[i] >= s->lowest) continue;
    s->lowest = scores->values[i];
    memcpy(s->best, scores->points + i * n, n * sizeof(double));
  }
  s->reach *= 0.97;
  if (fault("static-state")) shared_reach *= 0.97;
  return FLOCKFIT_OK;
}

const flockfit_descriptor* flockfit_plugin(uint32_t host_abi_version) {
  static const flockfit_option reach = {sizeof reach, "reach", "The first step", FLOCKFIT_OPTION_REAL, 0.5, 0, 1,
                                        NULL,         NULL};
  static const flockfit_option* const options[] = {&reach, NULL};
  static const flockfit_optimizer whole = {sizeof whole, create, free, ask, tell};
  static const flockfit_optimizer partial = {sizeof partial, create, free, ask, NULL};
  static flockfit_descriptor descriptor = {.size = sizeof descriptor, .kind = FLOCKFIT_OPTIMIZER, .options = options};
  (void)host_abi_version;
  if (fault("crash-on-load")) raise(SIGKILL);
  descriptor.abi_version = fault("other-abi") ? 99 : FLOCKFIT_ABI_VERSION;
  descriptor.name = fault("other-name") ? "stranger" : "v1-optimizer";
  descriptor.functions = fault("no-tell") ? &partial : &whole;
  return fault("declines") ? NULL : &descriptor;
}
