name: Build, test and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/rigkiln/ccache
            ~/.cache/rigkiln/lint
          key: linux-${{ github.sha }}
          restore-keys: linux-
      - run: .ci/run
      - name: Build core with Clang
        run: ./dev exec cmake --preset clang && ./dev exec cmake --build build/clang --target rigkiln_core
      - name: Package, and install in a clean Debian
        run: sudo apt-get install -y debootstrap debian-archive-keyring && ./dev test-install
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/rigkiln*

  # The runners have no graphics card: Direct3D 11 and 12 run on WARP, and Metal on a virtual device.
  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: windows, runner: windows-2022, backends: d3d11 d3d12, program: build/bin/rigkiln.exe }
          - { name: macos, runner: macos-26, backends: metal, program: build/bin/rigkiln.app/Contents/MacOS/rigkiln }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
        if: matrix.name == 'windows'
      - run: grep -v '\[linux\]' environment.yml > environment.here.yml
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.here.yml
          cache-environment: true
      - run: cmake --preset release && cmake --build --preset release
      - name: Compare each backend with the CPU
        run: |
          read -ra backends <<< "${{ matrix.backends }}"
          for backend in "${backends[@]}"; do
            ${{ matrix.program }} compare sample:character --backend "$backend" --size 480x270
          done
      - run: ctest --preset release --parallel 2
      - run: cpack --config build/CPackConfig.cmake
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/Rigkiln-*
