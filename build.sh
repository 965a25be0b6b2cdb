#!/usr/bin/env bash
# Builds, runs and tests graphify. `./build.sh help` lists the commands.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
dist=$root/dist
target=${CARGO_TARGET_DIR:-$root/target}
[[ $target == /* ]] || target=$PWD/$target
export CARGO_TARGET_DIR=$target

WASM_TARGET=wasm32-unknown-unknown
PLUGIN=(--package graphify-plugin --target "$WASM_TARGET" --profile plugin)
built_plugin=$target/$WASM_TARGET/plugin/graphify_plugin.wasm

# shellcheck source=scripts/prerequisites.sh
source "$root/scripts/prerequisites.sh"
# shellcheck source=scripts/checks.sh
source "$root/scripts/checks.sh"
# shellcheck source=scripts/install.sh
source "$root/scripts/install.sh"
# shellcheck source=scripts/fuzz.sh
source "$root/scripts/fuzz.sh"

usage() {
  cat <<'TEXT'
Usage: ./build.sh [COMMAND]

  (none)                   Build dist/plugin.wasm, dist/graphify-driver and dist/graphify-host
  run [DIR]                Build, then switch graphify on for DIR, graph it and print the summary
  serve [DIR] [--port N]   Build, then serve the page and MCP for DIR on 127.0.0.1
  page                     Bundle the page into ui/dist/page.html, which the plugin embeds
  types                    Write ui/src/api/types.ts from the Rust types
  test                     Run every format check, linter and test
  accuracy                 Score the call edges against compilers and against traced runs, and print the tables
  bench [--linux]          Time the driver beside its peers and on larger inputs; --linux adds the kernel
  fuzz [SECONDS]           Fuzz the wire format, the repo-path rule, the front ends and answers, each for 180 s by default
  install [--peckboard D]  Build all optimised, then put the programs on PATH, and the plugin in Peckboard's data directory D
  package                  Build all optimised, then make a tarball, a Python wheel and an npm package in dist/
  help                     Show this text

DIR is a repo or a directory of repos. It defaults to this checkout.
TEXT
}

step() {
  printf '\n==> %s\n' "$*" >&2
}

fail() {
  printf 'build.sh: %s\n' "$*" >&2
  exit 1
}

misuse() {
  printf 'build.sh: %s\n\n' "$*" >&2
  usage >&2
  exit 2
}

# Prints the absolute path of the folder to work on.
folder_of() {
  [[ -d $1 ]] || fail "$1 is not a directory"
  CDPATH='' cd -- "$1" && pwd
}

build_driver() {
  step "Building the driver"
  cargo build --locked --package graphify-driver --release
}

build_page() {
  need_page_packages
  step "Bundling the page"
  in_page run --silent build
}

# build [release]: the harness is optimised only on request. The tests use the dev profile, so that by default wasmtime
# is compiled once.
build() {
  local harness=${1-debug}
  cd "$root"
  need_build_tools
  build_page
  step "Building the plugin"
  cargo build --locked "${PLUGIN[@]}"
  build_driver
  step "Building the harness"
  cargo build --locked --package graphify-host ${1:+--release}
  mkdir -p "$dist"
  install -m 644 "$built_plugin" "$dist/plugin.wasm"
  install -m 644 LICENSE driver/crates/diagram/LICENSE-FONT "$dist"
  install -m 755 "$target/release/graphify-driver" "$target/$harness/graphify-host" "$dist"
}

run() {
  local folder host
  folder=$(folder_of "$1")
  build
  step "Graphing $folder"
  "$dist/graphify-host" --folder "$folder" on
  echo
  "$dist/graphify-host" --folder "$folder" build
  printf -v host '%q --folder %q' "$dist/graphify-host" "$folder"
  cat <<TEXT
Try next, with names from the hubs above (add "repo": "PATH" if the folder holds several repos):
  $host call graphify_explain '{"label": "NAME"}'
  $host call graphify_path '{"source": "NAME", "target": "OTHER"}' --png path.png
  $host serve
TEXT
}

serve() {
  local folder=$root
  if [[ $# -gt 0 && $1 != -* ]]; then
    folder=$(folder_of "$1")
    shift
  fi
  build
  step "Serving $folder"
  exec "$dist/graphify-host" --folder "$folder" serve "$@"
}

accuracy() {
  local python
  cd "$root"
  need_build_tools
  need_node
  python=$(find_python)
  has apt-get || fail "Several packages come from Debian 12, so this needs apt-get."
  build_driver
  step "Scoring"
  "$python" tests/accuracy/report.py "$target/release/graphify-driver"
}

bench() {
  local python
  build
  python=$(find_python)
  cargo build --locked --package graphify-driver --release --example parse_only
  step "Timing the driver and its peers"
  "$python" tests/speed/compare.py --driver "$dist/graphify-driver" --peers codegraph,graphify
  step "Timing larger inputs"
  "$python" tests/speed/scale.py "$dist" "$target/release/examples/parse_only" "$@"
  step "Timing awkward shapes"
  "$python" tests/speed/growth.py "$dist/graphify-driver"
}

case ${1-} in
  '') build ;;
  run)
    [[ $# -le 2 ]] || misuse "run takes one directory"
    run "${2-$root}"
    ;;
  serve) serve "${@:2}" ;;
  page)
    [[ $# -eq 1 ]] || misuse "page takes no arguments"
    build_page
    ;;
  types)
    [[ $# -eq 1 ]] || misuse "types takes no arguments"
    cd "$root"
    need_rust
    GRAPHIFY_WRITE_TYPES=1 cargo test --locked "${DRIVER[@]}" --test api typescript
    ;;
  test)
    [[ $# -eq 1 ]] || misuse "test takes no arguments"
    check_everything
    ;;
  accuracy)
    [[ $# -eq 1 ]] || misuse "accuracy takes no arguments"
    accuracy
    ;;
  bench)
    [[ $# -eq 1 || ($# -eq 2 && $2 == --linux) ]] || misuse "bench takes only --linux"
    bench "${@:2}"
    ;;
  fuzz)
    [[ $# -le 2 && ${2-1} =~ ^[1-9][0-9]*$ ]] || misuse "fuzz takes only a number of seconds"
    fuzz "${2-180}"
    ;;
  install)
    [[ $# -eq 1 || ($# -eq 3 && $2 == --peckboard) ]] || misuse "install takes only --peckboard DATA_DIR"
    data=${3+$(folder_of "$3")}
    build release
    install_built ${data:+"$data"}
    ;;
  package)
    [[ $# -eq 1 ]] || misuse "package takes no arguments"
    build release
    package_built
    ;;
  help | -h | --help) usage ;;
  *) misuse "there is no command named $1" ;;
esac
