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
        python: ["3.11", "3.12"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: scripts/test
      - run: scripts/sanitize

  wheel:
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.0-devel-ubuntu24.04
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13"]
    env:
      # For every architecture, where .ci/run takes only one for each code path.
      CMAKE_ARGS: -DNEUROWORDLE_CUDA=ON -DNEUROWORDLE_WERROR=ON
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Build the sdist, and from it the wheel
        run: python -m pip install build && python -m build
      - name: Evolve with the wheel, outside the checkout
        run: |
          python -m pip install dist/*.whl
          cd "$RUNNER_TEMP"
          python -m neurowordle evolve --out run --sample 50 --generations 50
      - uses: actions/upload-artifact@v4
        with:
          name: neurowordle-${{ matrix.python }}
          path: dist
