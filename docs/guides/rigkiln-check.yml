# Copy this to .github/workflows/. It compares every clip under assets/ with the baselines in qa/baselines/.
# Set the repository's variable RIGKILN_DEB to the address where you keep Rigkiln's .deb package.
name: Check the characters
on: [push, pull_request]

jobs:
  compare:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - name: Install Rigkiln, and a Vulkan driver that needs no graphics card
        run: |
          curl -fsSL "${{ vars.RIGKILN_DEB }}" -o rigkiln.deb
          sudo apt-get update
          sudo apt-get install -y ./rigkiln.deb mesa-vulkan-drivers
      - name: Compare
        run: >
          rigkiln compare assets --all-clips --backend vulkan --baseline qa/baselines
          --shard ${{ matrix.shard }}/4 --label "$GITHUB_SHA" --report report
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: report

  merge:
    needs: compare
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - name: Install Rigkiln
        run: |
          curl -fsSL "${{ vars.RIGKILN_DEB }}" -o rigkiln.deb
          sudo apt-get update
          sudo apt-get install -y ./rigkiln.deb
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - run: rigkiln report merge shard-* -o report
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
