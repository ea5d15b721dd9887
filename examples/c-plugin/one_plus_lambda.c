/* An optimizer in plain C99, straight on the ABI: a (1 + lambda) evolution strategy. Build it with CMake, or with
 *
 *   cc -std=c99 -O2 -shared one_plus_lambda.c -o one-plus-lambda.so $(pkg-config --cflags --libs flockfit)
 */
#include <flockfit/abi.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const flockfit_optimizer_task* task; /* the host keeps it valid until `destroy` */
  size_t lambda;
  double step; /* a share of the box */
  double parent_score;
  double* parent;
  double children[]; /* lambda points, then the parent */
} strategy;

static double uniform(const flockfit_random* random) {
  return (double)(random->next(random->state) >> 11) * 0x1p-53;
}

static flockfit_status create(const flockfit_optimizer_task* task, void** instance, const flockfit_writer* error) {
  const size_t lambda = (size_t)task->settings->number(task->settings->context, "children");
  const size_t point_bytes = task->box->dimensions * sizeof(double);
  strategy* s = malloc(sizeof *s + (lambda + 1) * point_bytes);
  if (s == NULL) {
    error->append(error->context, "it is out of memory");
    return FLOCKFIT_FAILED;
  }
  s->task = task;
  s->lambda = lambda;
  s->step = task->refining ? 0.05 : 0.5;
  s->parent_score = INFINITY;
  s->parent = s->children + lambda * task->box->dimensions;
  memcpy(s->parent, task->guess, point_bytes);
  *instance = s;
  return FLOCKFIT_OK;
}

static flockfit_status ask(void* instance, flockfit_batch* batch, const flockfit_writer* error) {
  strategy* s = instance;
  const flockfit_box* box = s->task->box;
  (void)error;
  for (size_t i = 0; i < s->lambda; ++i) {
    for (size_t j = 0; j < box->dimensions; ++j) {
      const double x = s->parent[j] + s->step * (box->upper[j] - box->lower[j]) * (2 * uniform(s->task->random) - 1);
      s->children[i * box->dimensions + j] = fmin(fmax(x, box->lower[j]), box->upper[j]);
    }
  }
  batch->points = s->children;
  batch->count = s->lambda;
  batch->ends_generation = 1;
  return FLOCKFIT_OK;
}

static flockfit_status tell(void* instance, const flockfit_scores* scores, const flockfit_writer* error) {
  strategy* s = instance;
  const size_t dimensions = s->task->box->dimensions;
  const double before = s->parent_score;
  (void)error;
  for (size_t i = 0; i < scores->count; ++i) {
    if (scores->values[i] >= s->parent_score) continue;
    s->parent_score = scores->values[i];
    /* From the host's copy, in which a migrant may have taken a child's place. */
    memcpy(s->parent, scores->points + i * dimensions, dimensions * sizeof(double));
  }
  s->step = fmin(1, s->step * (s->parent_score < before ? 1.3 : 0.7));
  return FLOCKFIT_OK;
}

const flockfit_descriptor* flockfit_plugin(uint32_t host_abi_version) {
  static const flockfit_option children = {.size = sizeof children,
                                           .name = "children",
                                           .help = "Points in a generation",
                                           .type = FLOCKFIT_OPTION_INTEGER,
                                           .default_number = 8,
                                           .minimum = 1,
                                           .maximum = 1000};
  static const flockfit_option* const options[] = {&children, NULL};
  static const flockfit_optimizer functions = {sizeof functions, create, free, ask, tell};
  static const flockfit_descriptor descriptor = {.size = sizeof descriptor,
                                                 .abi_version = FLOCKFIT_ABI_VERSION,
                                                 .kind = FLOCKFIT_OPTIMIZER,
                                                 .name = "one-plus-lambda",
                                                 .version = "1.0",
                                                 .summary = "The best of a few mutants replaces their parent",
                                                 .options = options,
                                                 .functions = &functions};
  return host_abi_version >= FLOCKFIT_ABI_VERSION ? &descriptor : NULL;
}
