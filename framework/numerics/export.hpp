#pragma once

/// Marks a function that the library exports. Inline code is compiled by each of its users and stays hidden.
#define FLOCKFIT_NUMERICS_API __attribute__((visibility("default")))
