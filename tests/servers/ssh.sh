#!/usr/bin/env bash
# Three SSH hosts on a private bridge: `ssh -F FOLDER/ssh_config ada`, and likewise bob and cyd.
# ssh_host.sh starts, kills and cuts off each of them, and adds two more on demand.
source "$(dirname "$0")/common.sh"
isolate "$@"
share SSH_FIXTURE="$folder" SUBMITTER_HOME="$caller_home" TUPPENCE_CACHE="$TUPPENCE_CACHE"

ip link add lan address 02:00:00:00:00:01 type bridge
ip address add 192.0.2.1/24 dev lan
ip link set lan up
# This side sends only to sshd and to the store, so it answers no connection from a host.
ip rule add priority 1 to 192.0.2.0/24 dport 22 lookup main
ip rule add priority 2 to 192.0.2.0/24 dport 9000 lookup main
ip rule add priority 3 to 192.0.2.0/24 prohibit
mkdir /run/sshd
# Tuppence's shared connections are killed with all else here, and would leave their sockets.
mount --mkdir=0700 -t tmpfs -o mode=700 sockets /tmp/tuppence-ssh-0

ssh-keygen -q -t ed25519 -N '' -f client_key
cat >ssh_config <<END
IdentityFile $folder/client_key
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile $folder/known_hosts
GlobalKnownHostsFile none
# The default takes a fifth of a second.
KexAlgorithms curve25519-sha256
END
for host in ada bob cyd; do "$checkout/tests/servers/ssh_host.sh" start $host; done
serve
