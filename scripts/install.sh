# shellcheck shell=bash
# Part of build.sh: takes what is in dist/ out of the checkout.

: "${root:?}" "${dist:?}"

# install_built [PECKBOARD_DATA_DIR]
install_built() {
  local bin=${GRAPHIFY_BIN_DIR:-${CARGO_HOME:-$HOME/.cargo}/bin}
  step "Installing in $bin"
  mkdir -p "$bin"
  install -m 755 "$dist/graphify-driver" "$dist/graphify-host" "$bin"
  # graphify-host loads the plugin that is beside it.
  install -m 644 "$dist/plugin.wasm" "$bin"
  [[ :$PATH: == *:"$bin":* ]] || echo "Add $bin to your PATH."
  if [[ $# -gt 0 ]]; then
    mkdir -p "$1/plugins"
    install -m 644 "$dist/plugin.wasm" "$1/plugins/graphify.wasm"
    echo "Put $bin on the PATH of the Peckboard process, then approve the plugin as an administrator."
  fi
}

# Prints the paths of the tarball, the wheel and the npm package.
package_built() {
  local python
  python=$(find_python)
  step "Packing"
  "$python" "$root/scripts/package.py" "$dist" "$dist"
}
