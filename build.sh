#!/bin/sh
# Installs the Debian packages that are missing, then builds build/bin/flockfit, its plugins and the Python package.
# Arguments go to CMake. FLOCKFIT_BUILD names another build folder, and FLOCKFIT_PACKAGES more packages.
set -eu
cd "$(dirname "$0")"
build=${FLOCKFIT_BUILD:-build}

packages="g++ make cmake pkg-config libboost-dev libboost-program-options-dev libeigen3-dev
  libtomlplusplus-dev nlohmann-json3-dev libfmt-dev libutf8proc-dev libzip-dev libexpat1-dev libgsf-1-dev
  libmatio-dev libhdf5-dev zlib1g-dev libjs-chart.js libopenmpi-dev pybind11-dev python3-dev python3-numpy
  python3-pandas python3-sklearn ${FLOCKFIT_PACKAGES:-}"

missing=
if command -v dpkg-query >/dev/null; then
  for package in $packages; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
  done
fi
if [ -n "$missing" ]; then
  echo "Installing with apt-get:$missing" >&2
  as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get update -qq
  # shellcheck disable=SC2086
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
fi

# A unity build is much quicker the first time. To work on the code, pass -DCMAKE_UNITY_BUILD=OFF.
cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=12 \
  -DFLOCKFIT_PYTHON=ON -DPython_EXECUTABLE=/usr/bin/python3 --log-level=WARNING "$@" >&2
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
