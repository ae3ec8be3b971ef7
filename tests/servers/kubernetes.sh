#!/usr/bin/env bash
# Kubernetes with one real kubelet, which has the image localhost/busybox:1. $KUBECONFIG is that of
# "ada", who has only the Role of docs/kubernetes.md in the namespace "lab", and can also sign in with
# ada.crt. The user of bo.kubeconfig may list nodes too, and that of admin.kubeconfig may do anything.
# shellcheck source=tests/servers/common.sh
source "$(dirname "$0")/common.sh"
isolate --containers "$@"
share PATH="$PATH:$installed/kubernetes/bin" KUBECONFIG="$folder/ada.kubeconfig"

# certify NAME OPTION...: makes NAME.key and NAME.crt.
certify() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
    -keyout "$1.key" -out "$1.crt" -subj "/CN=$1" "${@:2}" 2>/dev/null
}

admin() { kubectl --kubeconfig admin.kubeconfig "$@"; }

make_credentials() {
  local signed=(-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE) user
  certify ca
  certify api "${signed[@]}" -addext subjectAltName=IP:127.0.0.1,DNS:api.test
  certify ada "${signed[@]}"
  printf '%s\n' admin-token,admin,1,system:masters ada-token,ada,2 bo-token,bo,3 >tokens.csv
  for user in admin ada bo; do
    cat >$user.kubeconfig <<END
apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: "https://127.0.0.1:6443", certificate-authority: ca.crt}}]
users: [{name: $user, user: {token: $user-token}}]
contexts: [{name: test, context: {cluster: test, user: $user, namespace: lab}}]
END
  done
}

start_control_plane() {
  local member=(--kubeconfig admin.kubeconfig --leader-elect=false --secure-port 0)
  daemon etcd etcd --data-dir etcd --listen-peer-urls http://127.0.0.1:2380 \
    --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
  daemon apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 \
    --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
    --tls-cert-file api.crt --tls-private-key-file api.key --client-ca-file ca.crt \
    --token-auth-file tokens.csv --authorization-mode RBAC \
    --service-cluster-ip-range 10.96.0.0/24 --service-account-issuer https://127.0.0.1:6443 \
    --service-account-key-file api.crt --service-account-signing-key-file api.key \
    --kubelet-preferred-address-types Hostname
  retry curl --fail --cacert ca.crt --oauth2-bearer admin-token https://127.0.0.1:6443/readyz
  daemon scheduler kube-scheduler "${member[@]}"
  daemon controllers kube-controller-manager "${member[@]}" --root-ca-file ca.crt \
    --controllers job,garbagecollector,serviceaccount,resourcequota,root-ca-cert-publisher,nodelifecycle
}

start_runtime() {
  mkdir cni
  cat >cni/pods.conflist <<END
{
  "cniVersion": "0.4.0",
  "name": "pods",
  "plugins": [{
    "type": "bridge",
    "isGateway": true,
    "ipam": {"type": "host-local", "subnet": "198.51.100.0/24"}
  }]
}
END
  cat >containerd.toml <<END
version = 2
root = "$folder/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/busybox:1"
  restrict_oom_score_adj = true # For a root without CAP_SYS_RESOURCE.
[plugins."io.containerd.grpc.v1.cri".cni]
  bin_dir = "/usr/lib/cni"
  conf_dir = "$folder/cni"
END
  daemon containerd containerd --config containerd.toml
  build_busybox_image busybox.tar
  retry ctr --connect-timeout 1s --namespace k8s.io images import busybox.tar
}

# A kubelet sets these for the whole machine. So it is shown private files that have them already.
shield_sysctls() {
  local setting copy
  for setting in vm/{overcommit_memory=1,panic_on_oom=0} kernel/{panic=10,panic_on_oops=1} \
    kernel/keys/{root_maxkeys=1000000,root_maxbytes=25000000}; do
    [[ -e /proc/sys/${setting%=*} ]] || continue
    copy=$(mktemp /run/sysctl.XXXXXX)
    echo "${setting#*=}" >"$copy"
    mount --bind "$copy" "/proc/sys/${setting%=*}"
  done
}

start_kubelet() {
  # A node's address may not be one of loopback.
  ip link add node type bridge
  ip address add 192.0.2.1/32 dev node
  ip link set node up
  shield_sysctls
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 127.0.0.1
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
failSwapOn: false
oomScoreAdj: 0
resolvConf: ""
makeIPTablesUtilChains: false
volumePluginDir: $folder/volume-plugins
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 10Mi}
END
  daemon kubelet kubelet --config kubelet.yaml --kubeconfig admin.kubeconfig --node-ip 192.0.2.1 \
    --root-dir "$folder/kubelet" --cert-dir "$folder/kubelet/pki"
}

admit_users() {
  admin create namespace lab
  awk '/^```/ {is_inside = 0} /^apiVersion: rbac/ {is_inside = 1} is_inside' \
    "$checkout/docs/kubernetes.md" | admin apply --validate=false --filename -
  admin create rolebinding tuppence --role tuppence --user ada --user bo
  admin create clusterrole nodes --verb list --resource nodes
  admin create clusterrolebinding nodes --clusterrole nodes --user bo
}

is_ready() {
  [[ $(admin get node localhost --output 'jsonpath={.metadata.name}{.spec.taints}') == localhost ]] &&
    admin get serviceaccount default
}

make_credentials
start_runtime
start_control_plane
start_kubelet
admit_users >admit.log
retry is_ready
serve
