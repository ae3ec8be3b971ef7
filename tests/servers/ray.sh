#!/usr/bin/env bash
# A Ray cluster that asks for a token: the nodes "head" and "worker", each with a home of its own,
# two CPUs and two stand-in GPUs. The worker starts again if a test kills it.
source "$(dirname "$0")/common.sh"
isolate "$@"

share RAY_URL=http://127.0.0.1:8265 RAY_AUTH_MODE=token RAY_AUTH_TOKEN="$(mcookie)"
share RAY_BIN="$installed/ray/bin"
export RAY_USAGE_STATS_ENABLED=0 AWS_EC2_METADATA_DISABLED=true PATH=$installed/ray/bin:/usr/bin:/bin
unset VIRTUAL_ENV PYTHONPATH
# Less work: no worker is started ahead of need, and no metrics are gathered.
export RAY_enable_worker_prestart=0 RAY_prestart_worker_first_driver=0 RAY_enable_metrics_collection=0
export RAY_memory_monitor_refresh_ms=0 RAY_worker_niceness=0 RAY_health_check_period_ms=1000
# A busy machine is slow to start a process.
export RAY_DASHBOARD_STARTUP_TIMEOUT_S=200 RAY_DASHBOARD_SUBPROCESS_MODULE_WAIT_READY_TIMEOUT=200
export RAY_agent_register_timeout_ms=200000

# The paths of Ray's sockets must be short.
mkdir -p logs /run/ray
mount --bind logs /run/ray

# start_node NAME NUMBER ACCELERATOR OPTION...
# A raylet gives its agents only 15 s to choose their ports, which is too little on a busy machine.
start_node() {
  mkdir -p "$folder/$1"
  # shellcheck disable=SC2016
  HOME=$folder/$1 as_node unshare --uts sh -c 'hostname "$0" && exec ray start "$@"' "$1" \
    --node-ip-address="127.0.0.$2" --min-worker-port="1${2}000" --max-worker-port="1${2}999" \
    --dashboard-agent-listen-port="90${2}1" --dashboard-agent-grpc-port="90${2}2" \
    --runtime-env-agent-port="90${2}3" --metrics-export-port="90${2}4" \
    --num-cpus=2 --num-gpus=2 --resources="{\"accelerator_type:$3\": 1}" \
    --memory=4000000000 --object-store-memory=80000000 --disable-usage-stats "${@:4}"
}

keep_worker() {
  while :; do start_node worker 3 A100 --address=127.0.0.2:6379 --block || true; done
}

ask() { curl --fail --silent --header "Authorization: Bearer $RAY_AUTH_TOKEN" "$RAY_URL$1"; }

# Its agent is the last of a node to answer.
has_node() {
  ask '/nodes?view=summary&nocache=1' | grep -q "\"nodeManagerHostname\": \"$1\"" &&
    ask "/api/v0/logs?node_ip=127.0.0.$2"
}

start_node head 2 T4 --head --temp-dir=/run/ray </dev/null >head.log 2>&1 ||
  fail "$(tail head.log)"
daemon worker keep_worker
retry has_node head 2
retry has_node worker 3
serve
