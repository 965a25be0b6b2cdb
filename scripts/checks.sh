# shellcheck shell=bash
# Part of build.sh: everything that `./build.sh test` runs, quickest first.

: "${root:?}" "${target:?}" "${venv:?}" "${built_plugin:?}"

# Cargo picks a dependency's features from the packages selected, and compiles it again for each different pick.
# So every command here uses one of three selections: these two, or PLUGIN.
DRIVER=(--workspace --exclude graphify-host --exclude graphify-plugin)
HARNESS=(--package graphify-host)

# on_files PATTERN COMMAND...: runs the command on the project's own files of that name.
on_files() {
  find . \( -path ./target -o -name .git -o -name node_modules \) -prune -o -type f -name "$1" -exec "${@:2}" {} +
}

check_scripts() {
  step "Checking the shell scripts"
  on_files '*.sh' "$venv/bin/shellcheck" --external-sources .ci/run
  step "Checking the Python"
  "$venv/bin/ruff" check --no-cache .
  "$venv/bin/ruff" format --no-cache --check .
  on_files '*.py' "$venv/bin/mypy" --strict --cache-dir "$target/mypy"
}

check_typescript() {
  step "Checking the TypeScript"
  in_page run --silent lint
  in_page run --silent types
}

check_rust() {
  step "Checking the Rust"
  cargo fmt --all --check
  cargo clippy --locked --all-targets "${DRIVER[@]}" -- -D warnings
  cargo clippy --locked --all-targets "${PLUGIN[@]}" -- -D warnings
  cargo clippy --locked --all-targets "${HARNESS[@]}" -- -D warnings
}

run_tests() {
  export GRAPHIFY_DRIVER=$target/debug/graphify-driver GRAPHIFY_PLUGIN=$built_plugin
  step "Testing the driver"
  cargo build --locked --bins --tests "${DRIVER[@]}"
  cargo test --locked --no-fail-fast "${DRIVER[@]}"
  step "Testing the plugin and the harness"
  cargo build --locked "${PLUGIN[@]}"
  cargo test --locked --no-fail-fast "${HARNESS[@]}"
  step "Testing the page"
  GRAPHIFY_HOST=$target/debug/graphify-host in_page test --silent
  step "Running the cases"
  "$venv/bin/python" tests/cases/run.py --strict --run "\"\$GRAPHIFY_DRIVER\" build"
  step "Checking accuracy"
  "$venv/bin/python" tests/accuracy/report.py --quick "$GRAPHIFY_DRIVER"
}

check_everything() {
  cd "$root" || exit
  need_check_tools
  check_scripts
  check_typescript
  build_page
  check_rust
  run_tests
}
