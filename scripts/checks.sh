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

# Installs the wheel and the npm package outside the checkout, and asks each a question through the plugin.
check_packages() (
  local away bin
  away=$(mktemp -d)
  trap 'rm -r "$away"' EXIT
  mkdir "$away/built" "$away/repo"
  ln -s "$GRAPHIFY_DRIVER" "$GRAPHIFY_HOST" "$away/built"
  ln -s "$GRAPHIFY_PLUGIN" "$away/built/plugin.wasm"
  "$venv/bin/python" "$root/scripts/package.py" "$away/built" "$away" >/dev/null
  cd "$away/repo" || exit
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-index --no-warn-script-location \
    --ignore-installed --prefix "$away/pip" "$away"/*.whl
  npm install --silent --offline --global --cache "$away/cache" --prefix "$away/npm" "$away"/*.tgz
  printf 'def save():\n    pass\ndef checkout():\n    save()\n' >app.py
  for bin in "$away/pip/bin" "$away/npm/bin"; do
    "$bin/graphify-host" --data-dir "$away/data" on >/dev/null
    "$bin/graphify-host" --data-dir "$away/data" build >/dev/null
    "$bin/graphify-host" --data-dir "$away/data" call graphify_explain '{"label": "save"}' | grep checkout >/dev/null
    "$bin/graphify-driver" forget >/dev/null
  done
)

run_tests() {
  export GRAPHIFY_DRIVER=$target/debug/graphify-driver GRAPHIFY_PLUGIN=$built_plugin
  export GRAPHIFY_HOST=$target/debug/graphify-host
  step "Testing the driver"
  cargo build --locked --bins --tests "${DRIVER[@]}"
  cargo test --locked --no-fail-fast "${DRIVER[@]}"
  step "Testing the plugin and the harness"
  cargo build --locked "${PLUGIN[@]}"
  cargo test --locked --no-fail-fast "${HARNESS[@]}"
  step "Testing the page"
  in_page test --silent
  step "Testing the packages"
  check_packages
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
