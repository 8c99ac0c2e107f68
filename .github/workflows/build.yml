name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        include:
          - { python: "3.11", compiler: g++ }
          - { python: "3.14", compiler: g++ }
          - { python: "3.12", compiler: clang++ }
    env:
      CXX: ${{ matrix.compiler }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: scripts/test
      - run: scripts/sanitize

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: |
          sudo apt-get update
          sudo apt-get install -y g++-aarch64-linux-gnu libc++-dev libc++abi-dev qemu-user
      - name: Clang, with the standard library of macOS
        run: CXXFLAGS=-stdlib=libc++ scripts/test-portable clang
      - run: scripts/test-portable aarch64

  install:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # pip clones it again
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.11
            3.14
      - run: scripts/test-install python3.11 python3.14

  # On Linux these compile CUDA for every architecture, where .ci/run takes one for each code path.
  wheels:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install 'cibuildwheel==4.*' && python -m cibuildwheel
        env:
          CIBW_CONFIG_SETTINGS_LINUX: cmake.define.NEUROWORDLE_WERROR=ON
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse

  actionlint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
