# Sourced by .ci/run: runs its steps side by side, and times them. A step is a function or a script.
logs=$(mktemp -d)
declare -A job_of=()
failed=()
touch "$logs/times"

# Each step gets a process group of its own, so that it can be ended along with its children.
set -m
trap 'for job in "${job_of[@]}"; do kill -- "-$job" 2>/dev/null || true; done; rm -r "$logs"' EXIT

# Always called in the background: as the left side of `||`, a step would go on after an error.
timed() {
  TIMEFORMAT="$1: %0R s, with %0U s of user and %0S s of system CPU time"
  { time "$1" 2>&3; } 3>&2 2>>"$logs/times" </dev/null
}

await() {
  wait "${job_of[$1]}" || failed+=("$1")
  unset 'job_of[$1]'
}

# run STEP: shows its output as it comes, and waits for it.
run() {
  echo "== $1"
  timed "$1" &
  job_of[$1]=$!
  await "$1"
}

# start STEP...: starts them, and holds back their output until `finish`.
start() {
  for step; do
    timed "$step" &>"$logs/${step//\//-}.log" &
    job_of[$step]=$!
  done
}

finish() {
  for step; do
    await "$step"
    echo "== $step"
    cat "$logs/${step//\//-}.log"
  done
}

stop_if_any_failed() {
  if ((${#failed[@]})); then
    print_times
    echo "Failed: ${failed[*]}" >&2
    exit 1
  fi
}

print_times() {
  echo "== $SECONDS s in all"
  cat "$logs/times"
}
