#!/bin/bash
# tests/fuzz/run.sh BUILD [SECONDS [NAME...]] runs the fuzzers of a build with FLOCKFIT_FUZZ, each for 30 seconds by
# default. What they learn stays in BUILD/corpus, and an input that fails is saved in BUILD/findings.
set -euo pipefail
build=$(realpath "${1:?give the build folder}")
seconds=${2:-30}
names=("${@:3}")
[ ${#names[@]} -gt 0 ] || names=(numbers dates table xls xlsx mat pipeline model journal)
cd "$(dirname "$0")/../.."

seed() {
  case $1 in
    numbers) printf '%s\n' '-1,234.5' '1.234,5 %' '(2.38M)' '１２万' '1.5D+02' | split -l 1 - "$2/" && truncate -s -1 "$2"/a? ;;
    dates) printf '%s\n' '2020-03-04T18:30:00.5+08:00' '3/4/20 6:30 PM' 'Wed, 4th March 2020' '2020年3月4日 下午6点' |
      split -l 1 - "$2/" && truncate -s -1 "$2"/a? ;;
    table)
      printf 'Title\n\nday;site;load\n;;MW\n13.03.2020;"a\nb";1.200,5\n14.03.2020;c;n.d.\nTotal;;3\n\n' > "$2/messy"
      printf '1 2.5\n2 3\n4 1\n3 1\n7 2\n17 9.5\n\n' > "$2/summed" ;;
    xls | xlsx | mat) "${PYTHON:-/usr/bin/python3}" -B tests/fuzz/seeds.py "$1" "$2" ;;
    pipeline) cp examples/*.toml "$2" ;;
    model)  # Without its checksum, a changed model gets past the first test.
      for kind in v1/every-kernel v1/series v2/two-terms v2/series; do
        grep -v '"checksum"' "tests/end_to_end/models_$kind/model.json" > "$2/${kind/\//-}"
      done ;;
  esac
}

status=0
for name in "${names[@]}"; do
  corpus=$build/corpus/$name
  mkdir -p "$corpus" "$build/findings"
  seed "$name" "$corpus"
  echo "== $name"
  "$build/bin/fuzz_$name" "$corpus" -max_total_time="$seconds" -timeout=10 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    -artifact_prefix="$build/findings/$name-" || status=1
done
exit $status
