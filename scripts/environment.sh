# Sourced by the other scripts: makes .venv, and installs the checkout into it.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=${PYTHON:-python3}

if [ ! -x "$root/.venv/bin/pip" ]; then
  if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "neurowordle needs Python 3.11 or later; set PYTHON to one" >&2
    exit 2
  fi
  "$python" -m venv "$root/.venv"
fi
export PATH="$root/.venv/bin:$PATH" PIP_DISABLE_PIP_VERSION_CHECK=1
# The tests start Python many times, and without bytecode each start would compile its imports anew.
unset PYTHONDONTWRITEBYTECODE

# Only once, however many scripts call it: two of them at a time would have two pips in one .venv.
install_build_tools() {
  [ "${NEUROWORDLE_BUILD_TOOLS_IN:-}" = "$root" ] ||
    pip install --quiet 'scikit-build-core>=0.11' 'pybind11>=2.13' 'cmake>=3.25' ninja >&2
  export NEUROWORDLE_BUILD_TOOLS_IN=$root
}

# install_checkout TARGET [PIP OPTION...]: the build folder is kept, so a second build is quick.
install_checkout() {
  echo "Building neurowordle in .venv. With CUDA, the first build takes a few minutes." >&2
  install_build_tools
  pip install --quiet --no-build-isolation --config-settings=build-dir="$root/build/venv" \
    --editable "$@" >&2
  touch "$root/.venv/installed"
}
