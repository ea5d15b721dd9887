/* The flockfit plugin ABI, in C99. The C++ headers beside this one wrap it.
 *
 * - A plugin is a shared library named NAME.so that exports one function, flockfit_plugin.
 * - Every struct starts with `size`, which the side that fills it in sets to its sizeof. A release may add fields at
 *   the end, where zero means "not given". Such a field is marked with its release: test FLOCKFIT_HAS_FIELD first.
 * - No exception may cross between host and plugin, and neither frees what the other allocated. A pointer passed to a
 *   function is valid during that call, and one that an instance returns is valid until `destroy`, unless its comment
 *   says otherwise.
 * - A function that takes a `const void* instance` may run on many threads at once. One that takes a `void* instance`
 *   runs on one thread at a time, though not always the same one. Different instances run at the same time.
 * - An extension is an optional struct that the host asks the descriptor for by name. A marker is one with no content.
 * - Text is UTF-8. Lower objective values are better.
 */
#ifndef FLOCKFIT_ABI_H
#define FLOCKFIT_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* New fields and new extensions leave it as it is. A host loads plugins of its own version and of earlier ones. */
#define FLOCKFIT_ABI_VERSION 1

/* Whether the struct that `pointer` points at is large enough to have this field. */
#define FLOCKFIT_HAS_FIELD(pointer, type, field) ((pointer)->size >= offsetof(type, field) + sizeof((pointer)->field))

/* ---- What all kinds share ---------------------------------------------------------------------------------------- */

typedef int32_t flockfit_status;
enum { FLOCKFIT_OK = 0, FLOCKFIT_BAD_INPUT = 1 /* the user's mistake, such as a wrong option */, FLOCKFIT_FAILED = 2 };

/* Text from a plugin to the host, which copies it. A function that fails appends its reason to `error`. */
typedef struct flockfit_writer {
  size_t size;
  void* context;
  void (*append)(void* context, const char* text);
} flockfit_writer;

enum {
  FLOCKFIT_OPTION_FLAG = 0,
  FLOCKFIT_OPTION_INTEGER = 1,
  FLOCKFIT_OPTION_REAL = 2,
  FLOCKFIT_OPTION_TEXT = 3,
  FLOCKFIT_OPTION_LIST = 4 /* of texts */
};

typedef struct flockfit_option {
  size_t size;
  const char* name;
  const char* help;
  int32_t type;
  double default_number; /* a flag is 0 or 1 */
  double minimum;
  double maximum;
  const char* default_text; /* a list's items are separated by commas */
  const char* choices;      /* separated by commas; NULL allows any text */
} flockfit_option;

/* A value for every declared option, already checked against its declaration. */
typedef struct flockfit_settings {
  size_t size;
  const void* context;
  double (*number)(const void* context, const char* name);                  /* NaN for an undeclared name */
  const char* (*text)(const void* context, const char* name, size_t index); /* NULL after the last item */
} flockfit_settings;

/* The only source of randomness that a plugin may use, so that runs can be repeated and resumed. `next` returns 64
 * uniform bits. Call it only from the thread on which the host has called the plugin. */
typedef struct flockfit_random {
  size_t size;
  void* state;
  uint64_t (*next)(void* state);
} flockfit_random;

/* An optimizer may give every coordinate any real value between its bounds. Its kind tells how that value will be
 * read. The host rounds a problem's FLOCKFIT_INTEGER coordinates, and an encoding rounds its own. */
enum { FLOCKFIT_REAL = 0, FLOCKFIT_INTEGER = 1, FLOCKFIT_SWITCH = 2 /* on above its threshold */ };

typedef struct flockfit_box {
  size_t size;
  size_t dimensions;
  const double* lower;
  const double* upper;
  const int32_t* kinds;     /* NULL if all are real */
  const double* thresholds; /* NULL if none is a switch */
} flockfit_box;

/* Rows of a table, stored a column at a time: cell (row, column) is values[column * stride + row].
 * This struct cannot grow: a kernel built with the SDK of 0.1.0 hands its parts a copy, with the host's size in it. */
typedef struct flockfit_rows {
  size_t size;
  const double* values;
  size_t count;
  size_t columns;
  size_t stride;
} flockfit_rows;

enum {
  FLOCKFIT_WHOLE = 1,       /* an integer */
  FLOCKFIT_LOGARITHMIC = 2, /* its ratios matter, not its differences */
  FLOCKFIT_PER_FEATURE = 4, /* has a value for each column */
  FLOCKFIT_WIDTH = 8        /* distances are divided by it */
};

/* A number that the search tunes. */
typedef struct flockfit_parameter {
  size_t size;
  const char* name;
  uint32_t flags;
  double low, high;        /* the range to search */
  double start;            /* a sensible value in that range */
  double minimum, maximum; /* the values that are allowed at all, inclusive */
} flockfit_parameter;

enum { FLOCKFIT_OPTIMIZER = 0, FLOCKFIT_KERNEL = 1, FLOCKFIT_ENCODING = 2, FLOCKFIT_PROBLEM = 3 };

typedef struct flockfit_descriptor {
  size_t size;
  uint32_t abi_version;
  int32_t kind;
  const char* name; /* letters, digits, - and _; also the name of the file, without .so */
  const char* version;
  const char* summary;
  const char* citation;                  /* may be NULL */
  const flockfit_option* const* options; /* ends with NULL; may be NULL */
  const void* functions;                 /* a flockfit_optimizer, _kernel, _encoding or _problem, by `kind` */
  /* Returns the named extension's struct, or NULL if the instance does not offer it. A NULL instance asks whether any
   * instance could. The plugin owns the struct. This field may be NULL if there are no extensions. */
  const void* (*extension)(const void* instance, const char* name);
} flockfit_descriptor;

/* Returns a descriptor that lasts as long as the library, or NULL to decline this host. */
__attribute__((visibility("default"))) const flockfit_descriptor* flockfit_plugin(uint32_t host_abi_version);

/* ---- Optimizers -------------------------------------------------------------------------------------------------- */

/* Valid, with all it points to, until the optimizer is destroyed. Lists of points hold one point after another. */
typedef struct flockfit_optimizer_task {
  size_t size;
  const flockfit_settings* settings;
  const flockfit_random* random;
  const flockfit_box* box;
  size_t objectives;    /* 1, unless the optimizer has FLOCKFIT_OPTIMIZER_PARETO */
  uint64_t evaluations; /* the stage's budget; 0 if it is given in generations */
  uint64_t generations; /* those after the first population; 0 if the budget is in evaluations */
  const double* guess;  /* where a local search should begin */
  int32_t refining;     /* whether `guess` is the best point of an earlier stage */
  const double* starts; /* points that belong in the first population, the best first */
  size_t start_count;
  void* host;
  /* Draws one more point for a first population: uniform in the box, unless an encoding knows better. */
  void (*draw_start)(void* host, double* point);
} flockfit_optimizer_task;

typedef struct flockfit_batch {
  size_t size;
  const double* points; /* inside the box; the plugin owns them, and keeps them valid until its next call */
  size_t count;         /* 0 ends the stage */
  int32_t ends_generation;
} flockfit_batch;

typedef struct flockfit_scores {
  size_t size;
  const double* points; /* the batch; in an island model, a migrant may have replaced one point */
  const double* values; /* `objectives` for each point; +infinity for a failure, never NaN */
  size_t count;
  double progress;         /* the share of the stage that is over, from 0 to 1 */
  const double* gradients; /* of the first objective, for each point; NULL without FLOCKFIT_OPTIMIZER_GRADIENT */
} flockfit_scores;

/* The host calls `ask` and `tell` in turn. It may stop after either: a batch that uses up the budget is not told. */
typedef struct flockfit_optimizer {
  size_t size;
  flockfit_status (*create)(const flockfit_optimizer_task* task, void** instance, const flockfit_writer* error);
  void (*destroy)(void* instance);
  flockfit_status (*ask)(void* instance, flockfit_batch* batch, const flockfit_writer* error);
  flockfit_status (*tell)(void* instance, const flockfit_scores* scores, const flockfit_writer* error);
} flockfit_optimizer;

/* An extension that has no functions. */
typedef struct flockfit_marker {
  size_t size;
} flockfit_marker;

/* Marker: the optimizer needs gradients. */
#define FLOCKFIT_OPTIMIZER_GRADIENT "flockfit.optimizer.gradient/1"
/* Marker: the optimizer takes several objectives at once. */
#define FLOCKFIT_OPTIMIZER_PARETO "flockfit.optimizer.pareto/1"
/* Marker: the optimizer never looks at scores, and so is not expected to beat random search. */
#define FLOCKFIT_OPTIMIZER_BLIND "flockfit.optimizer.blind/1"
/* Marker: its first option with choices selects a variant of the algorithm, which results name. */
#define FLOCKFIT_OPTIMIZER_VARIANTS "flockfit.optimizer.variants/1"

/* ---- Kernels ----------------------------------------------------------------------------------------------------- */

/* Another kernel, which the host keeps alive for as long as the one that asked for it. */
typedef struct flockfit_kernel_part {
  size_t size;
  const flockfit_descriptor* descriptor;
  const void* instance;
} flockfit_kernel_part;

typedef struct flockfit_kernel_task {
  size_t size;
  const flockfit_settings* settings;
  size_t columns; /* for default ranges; a block has fewer when features are dropped */
  double spread;  /* for default ranges: the root mean square of the scaled columns' standard deviations */
  void* host;
  /* By name or label. NULL if there is none: then return any failure, and the host reports the cause. */
  const flockfit_kernel_part* (*find_kernel)(void* host, const char* name);
} flockfit_kernel_task;

/* `values[k]` points at the k-th parameter: one number, or with FLOCKFIT_PER_FEATURE one for each column of a block. */
typedef struct flockfit_kernel {
  size_t size;
  flockfit_status (*create)(const flockfit_kernel_task* task, void** instance, const flockfit_writer* error);
  void (*destroy)(void* instance);
  const flockfit_parameter* (*parameter)(const void* instance, size_t index); /* NULL after the last */
  /* Sets tile[j * stride + i] to K(row i of a, row j of b). No pointer need be aligned. */
  flockfit_status (*fill)(const void* instance, const double* const* values, const flockfit_rows* a,
                          const flockfit_rows* b, double* tile, size_t stride, const flockfit_writer* error);
} flockfit_kernel;

#define FLOCKFIT_KERNEL_FORMULA "flockfit.kernel.formula/1"
typedef struct flockfit_kernel_formula {
  size_t size;
  /* Writes the formula on one line. Further lines may give these values as other tools spell them. */
  flockfit_status (*write)(const void* instance, const double* const* values, size_t columns,
                           const flockfit_writer* text, const flockfit_writer* error);
} flockfit_kernel_formula;

#define FLOCKFIT_KERNEL_GRADIENT "flockfit.kernel.gradient/1"
typedef struct flockfit_kernel_gradient {
  size_t size;
  /* Adds the sum of weights[j * stride + i] * dK(a_i, b_j)/dvalue to `sums`, which is laid out like `values`. */
  flockfit_status (*contract)(const void* instance, const double* const* values, const flockfit_rows* a,
                              const flockfit_rows* b, const double* weights, size_t stride, double* const* sums,
                              const flockfit_writer* error);
} flockfit_kernel_gradient;

/* K depends on the Euclidean distance alone, which the host can then compute once for many candidates. */
#define FLOCKFIT_KERNEL_DISTANCES "flockfit.kernel.distances/1"
typedef struct flockfit_kernel_distances {
  size_t size;
  /* `entries` may be the same array as `squared_distances`. */
  flockfit_status (*fill)(const void* instance, const double* const* values, const double* squared_distances,
                          size_t count, double* entries, const flockfit_writer* error);
} flockfit_kernel_distances;

/* K(x, z) = map(x) . map(z), which allows the primal form. */
#define FLOCKFIT_KERNEL_FEATURE_MAP "flockfit.kernel.feature-map/1"
typedef struct flockfit_kernel_feature_map {
  size_t size;
  size_t (*dimensions)(const void* instance, const double* const* values, size_t columns);
  /* Sets mapped[k * stride + i] to coordinate k of map(row i). */
  flockfit_status (*map)(const void* instance, const double* const* values, const flockfit_rows* rows, double* mapped,
                         size_t stride, const flockfit_writer* error);
  /* After 0.1.0; may be NULL. Like `dimensions`, but it can fail. A caller that knows this field prefers it. */
  flockfit_status (*count_dimensions)(const void* instance, const double* const* values, size_t columns, size_t* count,
                                      const flockfit_writer* error);
} flockfit_kernel_feature_map;

#define FLOCKFIT_KERNEL_C_SOURCE "flockfit.kernel.c-source/1"
typedef struct flockfit_kernel_c_source {
  size_t size;
  /* Writes `static double NAME(const double *x, const double *z)` in C99, with these values built in. It may use
   * <math.h>, and helpers whose names start with NAME. */
  flockfit_status (*write)(const void* instance, const double* const* values, size_t columns, const char* name,
                           const flockfit_writer* source, const flockfit_writer* error);
} flockfit_kernel_c_source;

/* ---- Encodings --------------------------------------------------------------------------------------------------- */

typedef struct flockfit_encoding_task {
  size_t size;
  const flockfit_settings* settings;
  /* Single numbers: a parameter with FLOCKFIT_PER_FEATURE is listed for each feature. A fixed one has low == high. */
  const flockfit_parameter* const* parameters;
  size_t parameter_count;
  const char* const* feature_names;
  size_t feature_count;
  const flockfit_rows* rows;     /* training rows, scaled */
  const size_t* column_features; /* the feature of each column; a category has several columns */
  const double* targets;         /* of those rows, a column at a time */
  /* After 0.1.0. Numbers have one column. Each class has its own, which is 1 in its rows and 0 in the others. */
  size_t target_columns;
  const double* feature_costs; /* After 0.1.0. NULL unless the search is to lower the cost of the features. */
} flockfit_encoding_task;

typedef struct flockfit_candidate {
  size_t size;
  double* parameters; /* in the task's order */
  double* weights;    /* a scaled feature is multiplied by its weight; 0 drops it */
} flockfit_candidate;

enum { FLOCKFIT_DECODES_PARAMETERS = 0, FLOCKFIT_DECODES_FEATURES = 1 };

/* A candidate begins with each parameter's `start` and weights of 1. Encodings of parameters decode first, so one of
 * features can adapt a width to the subset; `encode` runs in the opposite order and undoes that in `candidate`. */
typedef struct flockfit_encoding {
  size_t size;
  int32_t decodes;
  flockfit_status (*create)(const flockfit_encoding_task* task, void** instance, const flockfit_writer* error);
  void (*destroy)(void* instance);
  const flockfit_box* (*box)(const void* instance); /* its own coordinates; bounds of -1 and 1 are recommended */
  flockfit_status (*decode)(const void* instance, const double* coordinates, const flockfit_candidate* candidate,
                            const flockfit_writer* error);
  flockfit_status (*encode)(const void* instance, const flockfit_candidate* candidate, double* coordinates,
                            const flockfit_writer* error);
} flockfit_encoding;

#define FLOCKFIT_ENCODING_STARTS "flockfit.encoding.starts/1"
typedef struct flockfit_encoding_starts {
  size_t size;
  /* Draws this encoding's coordinates of a first population's point. */
  flockfit_status (*draw)(const void* instance, const flockfit_random* random, double* coordinates,
                          const flockfit_writer* error);
} flockfit_encoding_starts;

#define FLOCKFIT_ENCODING_GRADIENT "flockfit.encoding.gradient/1"
typedef struct flockfit_encoding_gradient {
  size_t size;
  /* The chain rule: turns the objective's gradient with respect to the parameters into that with respect to the
   * coordinates. `parameters` are the decoded values. Encodings are called in the order of `encode`, and one that
   * adapted a parameter multiplies its entry in `by_parameter` by the derivative of that adaptation. */
  flockfit_status (*pull_back)(const void* instance, const double* coordinates, const double* parameters,
                               double* by_parameter, double* by_coordinate, const flockfit_writer* error);
} flockfit_encoding_gradient;

/* ---- Problems ---------------------------------------------------------------------------------------------------- */

typedef struct flockfit_problem_task {
  size_t size;
  const flockfit_settings* settings;
  const flockfit_random* random; /* for shifts and rotations */
  size_t dimensions;             /* 0 leaves it to the problem */
  /* After 0.1.0. If it is 0, the host would ignore constraints, so a problem that has some should refuse the task. */
  int32_t takes_constraints;
} flockfit_problem_task;

typedef struct flockfit_problem {
  size_t size;
  flockfit_status (*create)(const flockfit_problem_task* task, void** instance, const flockfit_writer* error);
  void (*destroy)(void* instance);
  const flockfit_box* (*box)(const void* instance);
  size_t (*objectives)(const void* instance);
  /* A point's values depend on that point alone. NaN or infinity marks a failure. */
  flockfit_status (*evaluate)(const void* instance, const double* points, size_t count, double* values,
                              const flockfit_writer* error);
} flockfit_problem;

#define FLOCKFIT_PROBLEM_GRADIENT "flockfit.problem.gradient/1"
typedef struct flockfit_problem_gradient {
  size_t size;
  /* Of the first objective. */
  flockfit_status (*differentiate)(const void* instance, const double* points, size_t count, double* gradients,
                                   const flockfit_writer* error);
} flockfit_problem_gradient;

/* Marker: a cheap function with one objective, whose least value is 0 in any number of dimensions from 2. */
#define FLOCKFIT_PROBLEM_TEST_FUNCTION "flockfit.problem.test-function/1"

#define FLOCKFIT_PROBLEM_WARNING "flockfit.problem.warning/1"
typedef struct flockfit_problem_warning {
  size_t size;
  /* Writes what a reader of this instance's results must know, or nothing. */
  flockfit_status (*write)(const void* instance, const flockfit_writer* text, const flockfit_writer* error);
} flockfit_problem_warning;

/* Marker: its text option `data` is a path. In a pipeline file, a relative one starts at that file's folder. */
#define FLOCKFIT_PROBLEM_READS_DATA "flockfit.problem.reads-data/1"

/* A constraint holds where its value is at most 0. The host ranks feasible points first, for every optimizer. */
#define FLOCKFIT_PROBLEM_CONSTRAINTS "flockfit.problem.constraints/1"
typedef struct flockfit_problem_constraints {
  size_t size;
  size_t count;
  /* Called in place of the problem's own `evaluate`. A point's values are its objectives, then its constraints. */
  flockfit_status (*evaluate)(const void* instance, const double* points, size_t count, double* values,
                              const flockfit_writer* error);
} flockfit_problem_constraints;

/* What is known of the solution, by which results are measured. No optimizer sees it. */
#define FLOCKFIT_PROBLEM_SOLUTION "flockfit.problem.solution/1"
typedef struct flockfit_problem_solution {
  size_t size;
  double optimum;      /* of one objective: the lowest feasible value that is known, or NaN */
  const double* front; /* of several: `front_count` points of the Pareto front, each as its objective values */
  size_t front_count;
  const double* reference_point; /* of several: the corner up to which hypervolumes are taken; may be NULL */
} flockfit_problem_solution;

typedef struct flockfit_suite_member {
  size_t size;
  const char* name;         /* the value of the suite's option; digits if that is an integer */
  const size_t* dimensions; /* the numbers of dimensions that it allows */
  size_t dimensions_count;  /* 0 if it allows any */
} flockfit_suite_member;

/* The plugin holds several problems, and an option picks one. The host asks for this with a NULL instance. */
#define FLOCKFIT_PROBLEM_SUITE "flockfit.problem.suite/1"
typedef struct flockfit_problem_suite {
  size_t size;
  const char* option;
  const flockfit_suite_member* (*member)(size_t index); /* NULL after the last; lasts as long as the library */
} flockfit_problem_suite;

#ifdef __cplusplus
}
#endif

#endif
