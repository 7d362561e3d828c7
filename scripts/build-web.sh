#!/usr/bin/env bash
# Builds the static site: the board with the engine as WebAssembly. docs/web.md describes it.
#
#     scripts/build-web.sh FOLDER
#
# It needs Rust with the target wasm32-unknown-unknown, and Node.js for the module's types.
set -euo pipefail
mkdir -p "${1:?usage: scripts/build-web.sh FOLDER}"
site=$(cd "$1" && pwd)
if [ -n "$(ls -A "$site")" ] && [ ! -e "$site/service-worker.js" ]; then
  echo "error: $site is not empty, and is no earlier build of the site" >&2
  exit 1
fi
source "$(dirname "$0")/cross/toolchain.sh"
install_rust "$WASM"

export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS='-C target-feature=+simd128 -C link-arg=-zstack-size=4194304'
cargo rustc --locked --release --lib --crate-type cdylib --target "$WASM" --no-default-features --features web
cargo build --locked --manifest-path scripts/bindgen/Cargo.toml

# The page's files keep the places that they have in src, so that their imports hold.
files=$scratch/files
mkdir -p "$files"/{board,web,review/page}
cp -R src/board/page "$files/board"
cp -R src/web/page "$files/web"
cp src/review/page/{drawing.css,drawing.js,rules.js} "$files/review/page"
rm "$files"/board/page/{index.html,main.js,transport.js,service.d.ts} "$files"/web/page/{service-worker.js,bindings.d.ts}
"$CARGO_TARGET_DIR/debug/bindgen" "$CARGO_TARGET_DIR/$WASM/release/reluca.wasm" "$files/web/page"

# The version is a checksum of every file, so that any change gives a new one.
checksums=$(cksum src/board/page/index.html && cd "$files" && find . -type f -exec cksum {} + | LC_ALL=C sort)
version=v$(cksum <<<"$checksums" | cut -d ' ' -f 1)
rm -rf "${site:?}/$version" "$site/engine"
mv "$files" "$site/$version"

# The engine alone, at an address that stays the same from version to version.
mkdir "$site/engine"
cp "$site/$version"/web/page/{reluca,workers,worker,host,files,bindings}.js "$site/$version"/web/page/*.wasm "$site/engine"
npx --yes --package typescript@7.1.2 tsc --project . --noEmit false --declaration --emitDeclarationOnly \
  --rootDir src --outDir "$scratch/types"
sed 's|\.\./\.\./board/page/service|./service|' "$scratch/types/web/page/reluca.d.ts" >"$site/engine/reluca.d.ts"
cp "$scratch/types/web/page/workers.d.ts" src/board/page/service.d.ts "$site/engine"

policy="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:; base-uri 'none'"
bytes=$(wc -c <"$site/engine/bindings_bg.wasm" | tr -d ' ')
head="<meta http-equiv=\"Content-Security-Policy\" content=\"$policy\">"
head+='<link rel="manifest" href="web/page/manifest.webmanifest"><link rel="apple-touch-icon" href="web/page/icon.png">'
sed -E -e "s|<title>|$head&|" \
  -e "s|src=\"board/page/main.js\"|data-engine-bytes=\"$bytes\" src=\"web/page/main.js\"|" \
  -e "s#(href|src)=\"#&$version/#g" src/board/page/index.html >"$site/index.html"

listed=$(cd "$site" && find "$version" -type f | LC_ALL=C sort | tr '\n' ' ')
sed -e "s|@VERSION@|$version|" -e "s|@FILES@|${listed% }|" src/web/page/service-worker.js >"$site/service-worker.js"
echo "built $version in $site"
