/* The plugins in this folder are built against abi_v1.h, a copy of the first ABI that must never be edited. They are
 * sound unless the environment variable FLOCKFIT_TEST_FAULT names a way to be broken. */
#ifndef FLOCKFIT_TEST_FAULT_H
#define FLOCKFIT_TEST_FAULT_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "abi_v1.h"

static inline int fault(const char* name) {
  const char* chosen = getenv("FLOCKFIT_TEST_FAULT");
  return chosen != NULL && strcmp(chosen, name) == 0;
}

/* What a plugin with a static buffer does: it hands a value through memory that all threads share. */
static inline double through_shared_memory(double value) {
  static volatile double shared;
  shared = value;
  for (volatile int wait = 0; wait < 1000; wait = wait + 1) continue;
  return shared;
}

#endif
