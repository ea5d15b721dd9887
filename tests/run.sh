#!/bin/sh
# Builds, then runs the unit tests and those of the program and of the Python package. Arguments go to CMake.
set -eu
cd "$(dirname "$0")/.."
build=${FLOCKFIT_BUILD:-build}

FLOCKFIT_PACKAGES="catch2 chromium openmpi-bin python3-h5py python3-openpyxl python3-pytest python3-scipy
  python3-xlsxwriter python3-xlwt texlive-latex-base ${FLOCKFIT_PACKAGES:-}" ./build.sh -DFLOCKFIT_TESTS=ON "$@"

ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)"
# Debian's packages are for Debian's interpreter, which need not be the first on the PATH.
FLOCKFIT="$build/bin/flockfit" "${PYTHON:-/usr/bin/python3}" -B -m pytest -q -p no:cacheprovider tests/end_to_end
if [ -d "$build/python" ]; then
  FLOCKFIT="$build/bin/flockfit" /usr/bin/python3 -B -m pytest -q -rs -p no:cacheprovider tests/python
fi
