#!/usr/bin/env bash
# Podman with the image localhost/busybox:1, and a registry of plain files on localhost:5000. That
# has the same image as `busybox:1.0`, and never answers for `slow:1.0`.
source "$(dirname "$0")/common.sh"
isolate --containers "$@"

share CONTAINERS_CONF="$folder/containers.conf" CONTAINERS_STORAGE_CONF="$folder/storage.conf" \
  CONTAINERS_REGISTRIES_CONF="$folder/registries.conf"
cat >containers.conf <<END
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
[network]
network_config_dir = "$folder/networks"
END
cat >storage.conf <<END
[storage]
driver = "overlay"
graphroot = "/var/lib/containers"
runroot = "/run/containers"
END
cat >registries.conf <<END
[[registry]]
location = "localhost:5000"
insecure = true
END

build_busybox_image busybox.tar
podman load --quiet --input busybox.tar >/dev/null

mkdir -p registry/v2/{busybox,slow}/manifests
podman push --quiet --format oci localhost/busybox:1 dir:registry/v2/busybox/blobs
(
  cd registry/v2
  touch index.html
  mkfifo slow/manifests/1.0
  cd busybox/blobs
  mv manifest.json ../manifests/1.0
  for blob in *; do mv "$blob" "sha256:$blob"; done
)
echo .0:application/vnd.oci.image.manifest.v1+json >httpd.conf
daemon registry busybox httpd -f -p 127.0.0.1:5000 -h registry -c "$folder/httpd.conf"
retry busybox wget -O - http://127.0.0.1:5000/v2/
serve
