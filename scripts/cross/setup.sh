# Sourced by the scripts beside it, on x86-64 Debian or Ubuntu. It installs what they need, and
# defines how to build for Windows and Arm Linux and how to run the results under Wine and qemu.

source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"

install_debian_packages() {
  local package sudo missing=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  if ((${#missing[@]})); then
    sudo=$( ((EUID == 0)) || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      "${missing[@]}" >/dev/null
  fi
}

prepare_wine() {
  export WINEPREFIX=$cross/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [ -d "$WINEPREFIX" ] || wineboot --init >/dev/null 2>&1
  [ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" scripts/cross/process_prng.c
}

install_debian_packages gcc-mingw-w64-x86-64-win32 wine wine64 \
  gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
install_rust "$WINDOWS" "$ARM" "$MSVC" "$MACOS" "$WASM"
prepare_wine

export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_{LINKER=aarch64-linux-gnu-gcc,RUNNER=qemu-aarch64}
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
# The main thread gets as little stack as Microsoft's linker gives it.
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS='-C link-arg=-Wl,--stack,1048576'
# Only behaviour is checked here, and these builds are quick.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_{OPT_LEVEL=1,LTO=off,DEBUG_ASSERTIONS=false}

# cargo_for TARGET COMMAND [ARGUMENTS...]
cargo_for() { cargo "$2" --locked --target "$1" "${build_std[@]}" "${@:3}"; }

windows_binary=$CARGO_TARGET_DIR/$WINDOWS/debug/reluca.exe
arm_binary=$CARGO_TARGET_DIR/$ARM/debug/reluca
on_windows() { wine "$windows_binary" "$@"; }
on_arm() { qemu-aarch64 "$arm_binary" "$@"; }
