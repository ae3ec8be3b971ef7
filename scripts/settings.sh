# shellcheck shell=bash
# Sourced by the other scripts: where things are, and which system packages each task needs.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Large downloads and lint results are kept outside the checkout, so that a new clone reuses them.
export TUPPENCE_CACHE=${TUPPENCE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tuppence}

# pip's build would pick another name for the same compiler, and so miss what has been cached.
export CXX=${CXX:-c++}

say() { printf '\n==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

packages_of() { "$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }

# Puts the checkout's own environment first, as `source .venv/bin/activate` does.
activate() {
  export VIRTUAL_ENV=$root/.venv
  export PATH=$VIRTUAL_ENV/bin:$PATH
}
