# shellcheck shell=bash
# Sourced by the scripts beside it, each of which starts a real server for the tests. As root:
#
#   tests/servers/NAME.sh FOLDER [COMMAND...]
#
# The server keeps its files in FOLDER. It lasts until COMMAND ends or, with none, until standard
# input does. A script calls `isolate "$@"`, starts its daemons, and calls `serve`.

set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export TUPPENCE_CACHE=${TUPPENCE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tuppence}
# shellcheck disable=SC2034
installed=$TUPPENCE_CACHE/servers
# An environment that has PyTorch and lacks Tuppence.
python_home=$(realpath --canonicalize-missing "$checkout/.venv/shared")

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# isolate [--containers] FOLDER [COMMAND...]
# Starts the script over as the first process of new namespaces, so that its end is the end of all
# that it started. Returns there, in $folder, with only loopback and an empty /run.
# A container runtime needs --containers, which adds cgroups and a /var of its own.
isolate() {
  local unshare=(unshare --net --pid --mount --uts --ipc --kill-child) has_containers=false
  if [[ ${1-} == --containers ]]; then
    has_containers=true
    shift
  fi
  (($#)) || fail "give a folder for the server's files."
  if (($$ != 1)); then
    $has_containers || exec "${unshare[@]}" "$0" "$@"
    in_new_cgroups "${unshare[@]}" --cgroup "$0" "$@"
    exit
  fi

  read -r outer_pid _ </proc/self/stat
  mount -t proc proc /proc
  mount -t tmpfs -o mode=755 run /run
  ip link set lo up
  hostname localhost
  if $has_containers; then prepare_for_containers; fi

  mkdir -p "$1/home"
  folder=$(realpath "$1") caller_folder=$PWD caller_home=$HOME command=("${@:2}")
  cd "$folder"
  : >environment
  share HOME="$folder/home"
}

# Exports each NAME=VALUE, to the daemons and to all that the tests run beside them.
share() {
  export "${@?}"
  printf '%s\n' "$@" >>"$folder/environment"
}

# daemon NAME COMMAND...: runs it in the background, with its output in NAME.log.
daemon() { "${@:2}" </dev/null >>"$folder/$1.log" 2>&1 & }

# Repeats a command until it succeeds. The limit only keeps a broken server from hanging the tests.
retry() {
  local limit=$((SECONDS + 240))
  until "$@" </dev/null >"$folder/retry.log" 2>&1; do
    if ((SECONDS > limit)); then
      tail --lines 20 "$folder"/*.log >&2
      fail "gave up waiting for: $*"
    fi
    sleep 0.1
  done
}

serve() {
  if ((${#command[@]})); then
    cd "$caller_folder"
    "${command[@]}"
  else
    echo "ready $outer_pid"
    cat >/dev/null
  fi
}

# Runs a command as if on another machine: it sees $folder and $python_home, but not the checkout,
# the user's home or the tests' other files. Further folders to leave in sight may be named in $keep.
as_node() {
  # shellcheck disable=SC2016
  folder=$folder keep=${keep-} caller_home=$caller_home unshare --mount bash -c \
    'source "$0"; hide_submitter; exec "$@"' "$checkout/tests/servers/common.sh" "$@"
}

hide_submitter() {
  local kept=("$folder" "$installed") stash path
  read -ra kept -d '' <<<"${kept[*]} ${keep-}" || true
  if [[ -d $python_home ]]; then
    kept+=("$python_home" "$(dirname "$(dirname "$(realpath "$python_home/bin/python")")")")
  fi
  stash=$(mktemp --directory /run/kept.XXXXXX)
  for path in "${!kept[@]}"; do mount --mkdir --rbind "${kept[path]}" "$stash/$path"; done
  for path in "$checkout" "$caller_home" "$(dirname "$folder")"; do
    mount --mkdir -t tmpfs -o mode=755 hidden "$path"
  done
  mount -t tmpfs hidden /tmp
  for path in "${!kept[@]}"; do mount --mkdir --move "$stash/$path" "${kept[path]}"; done
  cd "$folder"
}

# Writes an archive, as `docker save` would, of the image localhost/busybox:1. It sleeps by default,
# so that it can also be a pod's sandbox.
build_busybox_image() {
  local parts digest
  parts=$(mktemp --directory /run/image.XXXXXX)
  install -D "$(command -v busybox)" "$parts/root/bin/busybox"
  install -d --mode 1777 "$parts/root/tmp"
  chroot "$parts/root" /bin/busybox --install -s /bin
  tar --create --file "$parts/layer.tar" --directory "$parts/root" .
  read -r digest _ < <(sha256sum "$parts/layer.tar")
  cat >"$parts/image.json" <<END
{
  "os": "linux",
  "architecture": "$(dpkg --print-architecture)",
  "config": {"Env": ["PATH=/bin"], "Cmd": ["sh", "-c", "trap exit TERM; sleep inf & wait"]},
  "rootfs": {"type": "layers", "diff_ids": ["sha256:$digest"]}
}
END
  cat >"$parts/manifest.json" <<END
[{"RepoTags": ["localhost/busybox:1"], "Config": "image.json", "Layers": ["layer.tar"]}]
END
  tar --create --file "$1" --directory "$parts" manifest.json image.json layer.tar
  rm -r "$parts"
}

# Runs a command in a new cgroup below each of ours. Removes them, and all made in them, afterwards.
in_new_cgroups() {
  local groups=() controllers path filter group status=0
  while IFS=: read -r _ controllers path; do
    filter=(--types cgroup --options "$controllers")
    [[ $controllers ]] || filter=(--types cgroup2)
    group=$(findmnt "${filter[@]}" --first-only --noheadings --output TARGET) || continue
    group+=${path%/}/tuppence-tests-$$
    mkdir "$group"
    groups+=("$group")
    # A cpuset admits no process while it has no CPUs and no memory.
    if [[ $controllers == *cpuset* ]]; then cp "$group"/../cpuset.{cpus,mems} "$group"; fi
  done </proc/self/cgroup

  trap : INT TERM # The command gets them too, and this shell must outlast it.
  (
    for group in "${groups[@]}"; do echo 0 >"$group/cgroup.procs"; done
    exec "$@"
  ) || status=$?
  for group in "${groups[@]}"; do
    for _ in {1..100}; do
      find "$group" -type d -delete 2>/dev/null && break
      sleep 0.1
    done
  done
  return $status
}

prepare_for_containers() {
  local hierarchies type path options
  hierarchies=$(findmnt --types cgroup,cgroup2 --list --noheadings --output FSTYPE,TARGET,FS-OPTIONS)
  # Mounted anew, these show this namespace's interfaces and cgroups, and no others.
  umount --recursive /sys/fs/cgroup
  mount -t sysfs sysfs /sys
  mount -t tmpfs cgroups /sys/fs/cgroup
  while read -r type path options; do
    mount --mkdir -t "$type" -o "${options/name=/none,name=}" cgroup "$path"
  done <<<"$hierarchies"
  for path in /var/{cache,lib,log,tmp} /dev/shm; do mount -t tmpfs state "$path"; done
  mount --make-rshared /
}
