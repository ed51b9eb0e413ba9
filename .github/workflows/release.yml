name: Release

# A tag publishes. A run by hand only builds and checks. See docs/releasing.md.
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: The jar has a group to be published under
        if: github.ref_type == 'tag'
        env:
          MAVEN_GROUP: ${{ vars.MAVEN_GROUP }}
        run: ': "${MAVEN_GROUP:?set this repository variable, as docs/releasing.md says}"'

  test:
    needs: version
    uses: ./.github/workflows/ci.yml

  build:
    needs: version
    strategy:
      matrix:
        include:
          # These images have glibc 2.28, so the libraries run on older systems too.
          - { platform: linux-x64, runner: ubuntu-24.04, image: quay.io/pypa/manylinux_2_28_x86_64 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, image: quay.io/pypa/manylinux_2_28_aarch64 }
          # With its own C runtime, the DLL needs no redistributable.
          - { platform: win-x64, runner: windows-2022, flags: -C target-feature=+crt-static }
          - { platform: osx-arm64, runner: macos-15 }
          - { platform: osx-x64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.image }}
    env:
      PLATFORM: ${{ matrix.platform }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - if: matrix.image
        run: echo /opt/python/cp312-cp312/bin >>"$GITHUB_PATH"
      - if: ${{ !matrix.image }}
        uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - name: Build
        run: |
          packaging/platform.sh libraries
          packaging/archive.sh libraries dist
          # An artifact would lose the command's mode.
          tar -cf "libraries-$PLATFORM.tar" "libraries/$PLATFORM"
      - name: Run the archive's library, from C and C++
        run: |
          mkdir unpacked
          tar -xzf dist/*.tar.gz -C unpacked --strip-components 1
          cmake -S tests/cpp -B user -DCMAKE_PREFIX_PATH="$PWD/unpacked" -DCMAKE_BUILD_TYPE=Release
          cmake --build user --config Release --parallel 3
          PATH=$PWD/unpacked/bin:$PWD/user:$PWD/user/Release:$PATH
          zekit devices
          tests
          reference | tr -d '\r' >"bits-$PLATFORM.txt"
          start --bits | tr -d '\r' | diff "bits-$PLATFORM.txt" -
      - uses: actions/upload-artifact@v4
        with:
          name: built-${{ matrix.platform }}
          path: |
            dist
            libraries-*.tar
            bits-*.txt

  package:
    needs: build
    runs-on: ubuntu-24.04
    env:
      MAVEN_GROUP: ${{ vars.MAVEN_GROUP }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          targets: wasm32-unknown-unknown
      - uses: actions/download-artifact@v4
        with:
          pattern: built-*
          merge-multiple: true
      - name: Every platform gives the same bits
        run: diff --from-file bits-*.txt
      - name: Merge the libraries into each language's package
        run: |
          for archive in libraries-*.tar; do tar -xf "$archive"; done
          scripts/tools.sh dotnet java
          for script in bindings/*/package.sh; do "$script" "$PWD/libraries" "$PWD/dist"; done
      - run: cargo publish --workspace --locked --allow-dirty --dry-run
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  install:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - uses: actions/download-artifact@v4
        with:
          name: built-linux-x64
          path: linux
      - run: packaging/try-packages.sh dist linux/bits-linux-x64.txt

  # A job for each registry, so that one that fails can be run again alone.
  publish:
    if: github.event_name == 'push'
    needs: [test, install]
    strategy:
      fail-fast: false
      matrix:
        registry: [crates, maven, npm, nuget]
    runs-on: ubuntu-24.04
    environment: release
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - if: matrix.registry == 'crates'
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
        run: python3 packaging/publish_crates.py
      - if: matrix.registry == 'npm'
        uses: actions/setup-node@v4
        with:
          node-version: 20
          registry-url: https://registry.npmjs.org
      - if: matrix.registry == 'npm'
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: npm publish ./dist/zekit-*.tgz
      - if: matrix.registry == 'nuget'
        env:
          KEY: ${{ secrets.NUGET_API_KEY }}
        run: dotnet nuget push dist/*.nupkg --skip-duplicate --api-key "$KEY" --source https://api.nuget.org/v3/index.json
      - if: matrix.registry == 'maven'
        env:
          SIGNING_KEY: ${{ secrets.MAVEN_SIGNING_KEY }}
          TOKEN: ${{ secrets.MAVEN_CENTRAL_TOKEN }}
        run: |
          gpg --batch --import <<<"$SIGNING_KEY"
          packaging/maven-bundle.sh dist bundle.zip
          curl --fail-with-body --form bundle=@bundle.zip \
            --header "Authorization: Bearer $(printf %s "$TOKEN" | base64 -w0)" \
            "https://central.sonatype.com/api/v1/publisher/upload?publishingType=AUTOMATIC"

  pypi:
    if: github.event_name == 'push'
    needs: [test, install]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: mkdir wheels && mv dist/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels

  page:
    needs: [publish, pypi]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: |
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
