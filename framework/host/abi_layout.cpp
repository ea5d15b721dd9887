// Compiled plugins depend on these numbers. A struct may gain fields at its end; nothing here may ever change.
#include <flockfit/abi.h>

#include <cstddef>

#if defined(__LP64__)

#define PIN(type, field, offset) static_assert(offsetof(flockfit_##type, field) == (offset))

PIN(writer, size, 0);
PIN(writer, context, 8);
PIN(writer, append, 16);

PIN(option, size, 0);
PIN(option, name, 8);
PIN(option, help, 16);
PIN(option, type, 24);
PIN(option, default_number, 32);
PIN(option, minimum, 40);
PIN(option, maximum, 48);
PIN(option, default_text, 56);
PIN(option, choices, 64);

PIN(settings, size, 0);
PIN(settings, context, 8);
PIN(settings, number, 16);
PIN(settings, text, 24);

PIN(random, size, 0);
PIN(random, state, 8);
PIN(random, next, 16);

PIN(box, size, 0);
PIN(box, dimensions, 8);
PIN(box, lower, 16);
PIN(box, upper, 24);
PIN(box, kinds, 32);
PIN(box, thresholds, 40);

PIN(rows, size, 0);
PIN(rows, values, 8);
PIN(rows, count, 16);
PIN(rows, columns, 24);
PIN(rows, stride, 32);
static_assert(sizeof(flockfit_rows) == 40, "abi.h says why this struct cannot grow");

PIN(parameter, size, 0);
PIN(parameter, name, 8);
PIN(parameter, flags, 16);
PIN(parameter, low, 24);
PIN(parameter, high, 32);
PIN(parameter, start, 40);
PIN(parameter, minimum, 48);
PIN(parameter, maximum, 56);

PIN(descriptor, size, 0);
PIN(descriptor, abi_version, 8);
PIN(descriptor, kind, 12);
PIN(descriptor, name, 16);
PIN(descriptor, version, 24);
PIN(descriptor, summary, 32);
PIN(descriptor, citation, 40);
PIN(descriptor, options, 48);
PIN(descriptor, functions, 56);
PIN(descriptor, extension, 64);

PIN(optimizer_task, size, 0);
PIN(optimizer_task, settings, 8);
PIN(optimizer_task, random, 16);
PIN(optimizer_task, box, 24);
PIN(optimizer_task, objectives, 32);
PIN(optimizer_task, evaluations, 40);
PIN(optimizer_task, generations, 48);
PIN(optimizer_task, guess, 56);
PIN(optimizer_task, refining, 64);
PIN(optimizer_task, starts, 72);
PIN(optimizer_task, start_count, 80);
PIN(optimizer_task, host, 88);
PIN(optimizer_task, draw_start, 96);

PIN(batch, size, 0);
PIN(batch, points, 8);
PIN(batch, count, 16);
PIN(batch, ends_generation, 24);  // Padding follows, so a new field must start at 32.

PIN(scores, size, 0);
PIN(scores, points, 8);
PIN(scores, values, 16);
PIN(scores, count, 24);
PIN(scores, progress, 32);
PIN(scores, gradients, 40);

PIN(optimizer, size, 0);
PIN(optimizer, create, 8);
PIN(optimizer, destroy, 16);
PIN(optimizer, ask, 24);
PIN(optimizer, tell, 32);

PIN(marker, size, 0);

PIN(kernel_part, size, 0);
PIN(kernel_part, descriptor, 8);
PIN(kernel_part, instance, 16);

PIN(kernel_task, size, 0);
PIN(kernel_task, settings, 8);
PIN(kernel_task, columns, 16);
PIN(kernel_task, spread, 24);
PIN(kernel_task, host, 32);
PIN(kernel_task, find_kernel, 40);

PIN(kernel, size, 0);
PIN(kernel, create, 8);
PIN(kernel, destroy, 16);
PIN(kernel, parameter, 24);
PIN(kernel, fill, 32);

PIN(kernel_formula, size, 0);
PIN(kernel_formula, write, 8);

PIN(kernel_gradient, size, 0);
PIN(kernel_gradient, contract, 8);

PIN(kernel_distances, size, 0);
PIN(kernel_distances, fill, 8);

PIN(kernel_feature_map, size, 0);
PIN(kernel_feature_map, dimensions, 8);
PIN(kernel_feature_map, map, 16);
PIN(kernel_feature_map, count_dimensions, 24);

PIN(kernel_c_source, size, 0);
PIN(kernel_c_source, write, 8);

PIN(encoding_task, size, 0);
PIN(encoding_task, settings, 8);
PIN(encoding_task, parameters, 16);
PIN(encoding_task, parameter_count, 24);
PIN(encoding_task, feature_names, 32);
PIN(encoding_task, feature_count, 40);
PIN(encoding_task, rows, 48);
PIN(encoding_task, column_features, 56);
PIN(encoding_task, targets, 64);
PIN(encoding_task, target_columns, 72);
PIN(encoding_task, feature_costs, 80);

PIN(candidate, size, 0);
PIN(candidate, parameters, 8);
PIN(candidate, weights, 16);

PIN(encoding, size, 0);
PIN(encoding, decodes, 8);
PIN(encoding, create, 16);
PIN(encoding, destroy, 24);
PIN(encoding, box, 32);
PIN(encoding, decode, 40);
PIN(encoding, encode, 48);

PIN(encoding_starts, size, 0);
PIN(encoding_starts, draw, 8);

PIN(encoding_gradient, size, 0);
PIN(encoding_gradient, pull_back, 8);

PIN(problem_task, size, 0);
PIN(problem_task, settings, 8);
PIN(problem_task, random, 16);
PIN(problem_task, dimensions, 24);
PIN(problem_task, takes_constraints, 32);  // Padding follows, so a new field must start at 40.

PIN(problem, size, 0);
PIN(problem, create, 8);
PIN(problem, destroy, 16);
PIN(problem, box, 24);
PIN(problem, objectives, 32);
PIN(problem, evaluate, 40);

PIN(problem_gradient, size, 0);
PIN(problem_gradient, differentiate, 8);

PIN(problem_warning, size, 0);
PIN(problem_warning, write, 8);

PIN(problem_constraints, size, 0);
PIN(problem_constraints, count, 8);
PIN(problem_constraints, evaluate, 16);

PIN(problem_solution, size, 0);
PIN(problem_solution, optimum, 8);
PIN(problem_solution, front, 16);
PIN(problem_solution, front_count, 24);
PIN(problem_solution, reference_point, 32);

PIN(suite_member, size, 0);
PIN(suite_member, name, 8);
PIN(suite_member, dimensions, 16);
PIN(suite_member, dimensions_count, 24);

PIN(problem_suite, size, 0);
PIN(problem_suite, option, 8);
PIN(problem_suite, member, 16);

#undef PIN
#endif

static_assert(FLOCKFIT_OK == 0 && FLOCKFIT_BAD_INPUT == 1 && FLOCKFIT_FAILED == 2);
static_assert(FLOCKFIT_OPTION_FLAG == 0 && FLOCKFIT_OPTION_INTEGER == 1 && FLOCKFIT_OPTION_REAL == 2 &&
              FLOCKFIT_OPTION_TEXT == 3 && FLOCKFIT_OPTION_LIST == 4);
static_assert(FLOCKFIT_REAL == 0 && FLOCKFIT_INTEGER == 1 && FLOCKFIT_SWITCH == 2);
static_assert(FLOCKFIT_WHOLE == 1 && FLOCKFIT_LOGARITHMIC == 2 && FLOCKFIT_PER_FEATURE == 4 && FLOCKFIT_WIDTH == 8);
static_assert(FLOCKFIT_OPTIMIZER == 0 && FLOCKFIT_KERNEL == 1 && FLOCKFIT_ENCODING == 2 && FLOCKFIT_PROBLEM == 3);
static_assert(FLOCKFIT_DECODES_PARAMETERS == 0 && FLOCKFIT_DECODES_FEATURES == 1);
