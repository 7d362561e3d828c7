name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable test --locked --features train

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          maturin-version: v1.17.0
          manylinux: auto
          args: --out wheels
      - name: Test the wheel against the command
        run: |
          cargo install --locked --path .
          python -m pip install wheels/*.whl pytest==9.2.0 pettingzoo open_spiel
          python -m pytest tests/python
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels/*.whl

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/reluca${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable build --locked --release --target "$TARGET"
      - name: Check that the .exe needs no Visual C++ runtime
        if: runner.os == 'Windows'
        run: if grep -a -i -q 'vcruntime[0-9_]*\.dll' "$BINARY"; then exit 1; fi
      - name: Search, and pack
        run: |
          "$BINARY" bench | tail -n 1 | cut -d ' ' -f 1 > "$TARGET.bench"
          name="reluca-$TARGET"
          mkdir "$name"
          cp -r "$BINARY" LICENSE README.md docs protocol "$name"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$name.zip" "$name"; else tar czf "$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            *.bench
            reluca-*.tar.gz
            reluca-*.zip

  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup default stable && rustup update && rustup target add wasm32-unknown-unknown
      - run: scripts/build-web.sh site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  publish-site:
    if: github.ref_type == 'tag'
    needs: [test, site]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4

  publish:
    needs: [test, wheel, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that every platform searches the same tree
        run: test "$(sort -u ./*.bench | wc -l)" = 1
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum reluca-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes reluca-* SHA256SUMS
