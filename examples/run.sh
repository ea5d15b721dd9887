#!/bin/sh
# Builds flockfit, then runs an example pipeline: the one named, or gwo.toml.
set -eu
project=$(dirname "$0")/..
"$project/build.sh"
"$project/build/bin/flockfit" run "${1:-$(dirname "$0")/gwo.toml}"
