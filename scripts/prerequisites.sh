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
  need_node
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
