"""The compiled part of the package."""
# NumPy comes first, so that it loads the environment's C++ library. This module would load the system's, which may be
# too old for SciPy.
import numpy  # noqa: F401
