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
      - run: ./dev test-libcxx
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
          - { name: windows, runner: windows-2025, cc: cl, cxx: cl, backend: d3d11, program: build/bin/rigkiln.exe }
          - { name: macos, runner: macos-26, cc: clang, cxx: clang++, backend: metal, program: build/bin/rigkiln.app/Contents/MacOS/rigkiln }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
        if: matrix.name == 'windows'
      - run: tools/environment.sh environment.yml > environment.here.yml
      # The environment is not cached, since the licence texts are only in the packages that it is made from.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.here.yml
      # conda names its compilers only for cmd.exe, so in bash CMake would take whichever it finds first.
      - run: cmake --preset release -DCMAKE_C_COMPILER=${{ matrix.cc }} -DCMAKE_CXX_COMPILER=${{ matrix.cxx }}
      - run: cmake --build --preset release
      # The tests skip a backend that is missing, so one is asked for by name.
      - run: ${{ matrix.program }} compare sample:character --backend ${{ matrix.backend }}
        env:
          MTL_DEBUG_LAYER: 1
      - run: ${{ matrix.program }} doctor --full
      - run: ctest --preset release --parallel 2
      - run: PATH=$PATH:$(cd "$CONDA_PREFIX" && pwd)/NSIS cpack --config build/CPackConfig.cmake
      - name: Start the packaged program, away from conda's libraries
        run: |
          program=$(find dist/_CPack_Packages -type f \( -name rigkiln.exe -o -name rigkiln \))
          PATH=/usr/bin "$program" doctor
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/Rigkiln-*
