# What .ci/run and .ci/release share. They need a Debian machine with Node, npm and micromamba.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scratch=$(mktemp -d)
trap 'wait; rm -rf "$scratch"' EXIT
export PRIMBENCH_DATA_DIR=$scratch/data
export PATH=$PATH:/usr/sbin

# Installs the programs that are missing. Each is PROGRAM, or PROGRAM:PACKAGE where the names differ.
from_debian() {
  local entry missing=() as_root=()
  for entry in "$@"; do
    command -v "${entry%:*}" >/dev/null || missing+=("${entry#*:}")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$scratch/$1" "${@:2}"
}

# Runs these functions at once, and prints the output of each in one piece. It fails if any of them does.
side_by_side() {
  local name failed=()
  local -A jobs
  for name in "$@"; do
    "$name" >"$scratch/$name.log" 2>&1 &
    jobs[$name]=$!
  done
  for name in "$@"; do
    wait "${jobs[$name]}" || failed+=("$name")
    cat "$scratch/$name.log"
  done
  ((${#failed[@]} == 0)) && return
  echo "Failed: ${failed[*]}" >&2
  return 1
}

# Only lavapipe runs the select tests at three subgroup sizes.
set_up_driver() { node bin/run.js setup --driver lavapipe; }

# Tests a package of its own, which is one so that nobody else has to install its libraries.
test_package() {
  npm --prefix "$1" ci
  npm --prefix "$1" test
}
