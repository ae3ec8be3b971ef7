#!/usr/bin/env bash
# A Ray cluster that asks for a token: the nodes "head" and "worker", each with a home of its own,
# two CPUs and two stand-in GPUs. A node that a test has killed starts again.
source "$(dirname "$0")/common.sh"
isolate "$@"

share RAY_URL=http://127.0.0.1:8265 RAY_AUTH_MODE=token RAY_AUTH_TOKEN="$(mcookie)"
share RAY_BIN="$installed/ray/bin"
export RAY_USAGE_STATS_ENABLED=0 AWS_EC2_METADATA_DISABLED=true PATH=$installed/ray/bin:/usr/bin:/bin
unset VIRTUAL_ENV PYTHONPATH
# Less work: no worker is started ahead of need, and no metrics are gathered.
export RAY_enable_worker_prestart=0 RAY_prestart_worker_first_driver=0 RAY_enable_metrics_collection=0
export RAY_memory_monitor_refresh_ms=0 RAY_worker_niceness=0

# The paths of Ray's sockets must be short.
mkdir -p logs /run/ray
mount --bind logs /run/ray

# start_node NAME ACCELERATOR OPTION...
start_node() {
  mkdir -p "$folder/$1"
  # shellcheck disable=SC2016
  HOME=$folder/$1 daemon "$1" as_node unshare --uts \
    sh -c 'hostname "$0" && while :; do ray start "$@"; done' "$1" \
    --block --num-cpus=2 --num-gpus=2 --resources="{\"accelerator_type:$2\": 1}" \
    --memory=4000000000 --object-store-memory=80000000 --disable-usage-stats "${@:3}"
}

ask() { curl --fail --silent --header "Authorization: Bearer $RAY_AUTH_TOKEN" "$RAY_URL$1"; }
has_node() { ask '/nodes?view=summary&nocache=1' | grep -q "\"nodeManagerHostname\": \"$1\""; }

start_node head T4 --head --node-ip-address=127.0.0.2 --temp-dir=/run/ray
retry ask /api/version
start_node worker A100 --address=127.0.0.2:6379 --node-ip-address=127.0.0.3 \
  --dashboard-agent-listen-port=52366 --min-worker-port=20000 --max-worker-port=29999
retry has_node head
retry has_node worker
serve
