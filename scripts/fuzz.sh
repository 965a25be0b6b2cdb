# shellcheck shell=bash
# Part of build.sh: runs the targets in tests/fuzz under libFuzzer.

: "${root:?}" "${target:?}"

COVERAGE=(-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares})

# fuzz SECONDS: runs each target for that long. Inputs are kept, so a later run goes on from there.
fuzz() {
  local host python name
  cd "$root" || exit
  need_build_tools
  python=$(find_python)
  # Naming the target keeps the flags away from build scripts.
  host=$(rustc --print host-tuple)
  step "Building the fuzz targets"
  RUSTFLAGS=${COVERAGE[*]} cargo build --locked --package graphify-fuzz --profile fuzzing --target "$host"
  mkdir -p "$target"/fuzz/{wire,repo_path,front_ends,answers}
  "$python" tests/fuzz/seeds.py "$target/fuzz/front_ends"
  "$python" tests/fuzz/seeds.py "$target/fuzz/answers"
  for name in wire repo_path front_ends answers; do
    step "Fuzzing $name"
    "$target/$host/fuzzing/$name" "$target/fuzz/$name" -max_total_time="$1" -max_len=8192 -timeout=10 \
      -artifact_prefix="$target/fuzz/$name-" -verbosity=0 -print_final_stats=1
  done
}
