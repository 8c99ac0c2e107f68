# Sourced by the other scripts: makes .venv, and installs the checkout into it.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=${PYTHON:-python3}
installed=$root/.venv/installed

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

# Prints "NEUROWORDLE_CUDA,CUDAARCHS,MACHINE": a change in it calls for a new build. The first is empty
# if CUDA is skipped for want of a GPU. The last names the GPUs, the driver and nvcc. What is not given
# or not in sight stays as in the last build, so that a cluster's login node does not undo a GPU build.
cuda_choice() {
  local mode="" architectures="" machine="" gpus
  [ ! -s "$installed" ] || IFS=, read -r mode architectures machine <"$installed"
  mode=${NEUROWORDLE_CUDA:-$mode} architectures=${CUDAARCHS:-$architectures}
  [[ ! ${CMAKE_ARGS:-} =~ NEUROWORDLE_CUDA(:[A-Z]+)?=([[:alnum:]]+) ]] || mode=${BASH_REMATCH[2]}
  if [[ $mode == OFF || ${architectures:-native} != native ]]; then
    machine="" # one build serves nodes of every kind
  elif gpus=$(nvidia-smi --query-gpu=compute_cap,driver_version --format=csv,noheader 2>/dev/null); then
    gpus=$(sort -u <<<"$gpus")
    machine="${gpus//$'\n'/ } ${CUDACXX:-$(command -v nvcc || true)}:${CUDA_HOME:-}:${CUDA_PATH:-}"
  fi
  [ -z "$architectures$machine" ] || mode=${mode:-AUTO}
  echo "$mode,$architectures,$machine"
}

is_installed_with() { [ -e "$installed" ] && [ "$(cat "$installed")" = "$1" ]; }

# Where the build needs NVIDIA's nvcc. It stays out of .venv, where PyTorch pins other versions.
install_nvcc() {
  local requirement
  requirement=$(python "$root/build_support/nvcc_wheels.py")
  if [ -n "$requirement" ] && [ ! -d "$root/build/nvcc" ]; then
    echo "Taking nvcc from NVIDIA's wheels: $requirement" >&2
    pip install --quiet --target "$root/build/nvcc" "$requirement" >&2
  fi
  export PYTHONPATH="$root/build/nvcc${PYTHONPATH:+:$PYTHONPATH}"
}

# install_checkout TARGET [PIP OPTION...]: the build folder is kept, so a second build is quick.
install_checkout() {
  local choice mode architectures
  choice=$(cuda_choice)
  IFS=, read -r mode architectures _ <<<"$choice"
  echo "Building neurowordle in .venv. The first build takes a minute or two." >&2
  [ -n "$mode" ] || echo "No GPU in sight, so CUDA is skipped. NEUROWORDLE_CUDA=ON asks for it." >&2
  if ! is_installed_with "$choice"; then # CMake must look at the machine again
    rm -rf "$installed" "$root"/build/{nvcc,venv/CMakeCache.txt,venv/CMakeFiles}
  fi
  install_build_tools
  (
    export NEUROWORDLE_CUDA=${mode:-OFF} CUDAARCHS=$architectures
    install_nvcc
    pip install --quiet --no-build-isolation --config-settings=build-dir="$root/build/venv" \
      --editable "$@" >&2
  )
  echo "$choice" >"$installed"
}
