# shellcheck shell=bash
# Part of build.sh: installs the tools that need no administrator, and names the others with their install command.

: "${root:?}" "${target:?}" "${WASM_TARGET:?}"
venv=$target/venv

# missing WHAT DEBIAN_PACKAGES MACOS_COMMAND
missing() {
  if [[ $(uname) == Darwin ]]; then
    fail "$1 is missing. Install it with: $3"
  fi
  fail "$1 is missing. On Debian or Ubuntu, install it with: sudo apt-get install $2"
}

has() {
  command -v "$1" >/dev/null
}

need_rust() {
  # A shell that was opened before rustup was installed does not have this on its PATH.
  has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  has cargo || fail "Rust is missing. Install it with: curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh"
  local needed found
  needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
  found=$(rustc --version | cut -d ' ' -f 2) || fail "Rust has no toolchain. Install one with: rustup default stable"
  printf '%s\n' "$needed" "$found" | sort -C -t . -k 1,1n -k 2,2n ||
    fail "Rust $needed or later is needed, and this is $found. Update it with: rustup update stable"
}

# add_with_rustup target|component NAME
add_with_rustup() {
  step "Installing the Rust $1 $2"
  if ! has rustup || ! rustup "$1" add "$2"; then
    fail "The Rust $1 $2 is missing. Install it with: rustup $1 add $2"
  fi
}

need_build_tools() {
  need_rust
  has "${CC:-cc}" || missing "A C compiler" build-essential "xcode-select --install"
  [[ -d $(rustc --print target-libdir --target "$WASM_TARGET") ]] || add_with_rustup target "$WASM_TARGET"
}

need_node() {
  has npm || missing "Node.js 20 or later, with npm," "nodejs npm" "brew install node"
  local found
  found=$(node -p process.versions.node)
  ((${found%%.*} >= 20)) || fail "Node.js 20 or later is needed, and this is $found. Get one from https://nodejs.org"
}

# Runs npm in ui/.
in_page() {
  (cd "$root/ui" && npm "$@")
}

need_page_packages() {
  need_node
  local lock=$root/ui/package-lock.json installed=$root/ui/node_modules/.installed-lock.json
  if ! cmp -s "$lock" "$installed"; then
    step "Installing the page's packages in $root/ui/node_modules"
    in_page ci --include=dev --ignore-scripts
    cp "$lock" "$installed"
  fi
}

# Prints the path of a browser that the page's tests can drive.
find_chromium() {
  local browser
  for browser in chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" /Applications/Chromium.app/Contents/MacOS/Chromium; do
    command -v "$browser" && return
  done
  return 1
}

need_chromium() {
  [[ -z ${GRAPHIFY_CHROMIUM-} ]] || return 0
  if ! find_chromium >/dev/null && [[ $EUID -eq 0 ]] && has apt-get; then
    step "Installing Chromium"
    apt-get update --quiet
    DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends chromium
  fi
  GRAPHIFY_CHROMIUM=$(find_chromium) || missing Chromium chromium "brew install --cask google-chrome"
  export GRAPHIFY_CHROMIUM
}

# Prints the name of a Python that can run the cases and make a virtual environment.
find_python() {
  local python
  for python in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import ensurepip, tomllib' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  missing "Python 3.11 or later, with venv," "python3 python3-venv" "brew install python"
}

need_check_tools() {
  need_build_tools
  need_page_packages
  need_chromium
  has git || missing git git "xcode-select --install"
  cargo fmt --version >/dev/null 2>&1 || add_with_rustup component rustfmt
  cargo clippy --version >/dev/null 2>&1 || add_with_rustup component clippy
  local python requirements=$root/scripts/requirements.txt
  # A virtual environment stops working when its checkout moves, so a tool is tried as well.
  if ! cmp -s "$requirements" "$venv/requirements.txt" || ! "$venv/bin/mypy" --version >/dev/null 2>&1; then
    step "Installing the linters in $venv"
    python=$(find_python)
    "$python" -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$requirements"
    cp "$requirements" "$venv/requirements.txt"
  fi
}
