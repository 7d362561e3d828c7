# Sourced by the scripts that build for other platforms. It goes to the top of the checkout, and can
# find Rust for their targets. Toolchains and builds are kept in $RELUCA_CROSS_DIR, by default target/cross.

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
cross=${RELUCA_CROSS_DIR:-$PWD/target/cross}
mkdir -p "$cross"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$cross/target

WINDOWS=x86_64-pc-windows-gnu
ARM=aarch64-unknown-linux-gnu
WASM=wasm32-unknown-unknown
# These are only checked, since linking for them needs their vendors' kits.
MSVC=x86_64-pc-windows-msvc
MACOS=aarch64-apple-darwin

# install_rust TARGET... takes rustup's toolchain if it has these targets, and otherwise one from
# conda-forge. That has no standard library for $WINDOWS and $ARM, so theirs is built from source.
install_rust() {
  local target installed missing=() version=1.96.0
  installed=$(rustup target list --installed 2>/dev/null || true)
  for target in "$@"; do
    grep -qx "$target" <<<"$installed" || missing+=("$target")
  done
  build_std=()
  if ((${#missing[@]} == 0)); then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, or run: rustup target add ${missing[*]}" >&2
    exit 1
  fi
  if [ ! -x "$cross/rust/bin/cargo" ]; then
    micromamba create --quiet --yes --prefix "$cross/rust" --channel conda-forge \
      {rust,rust-src,rust-std-{"$MSVC","$MACOS","$WASM"}}="$version"
  fi
  export PATH=$cross/rust/bin:$PATH CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc RUSTC_BOOTSTRAP=1
  build_std=(-Zbuild-std)
}
