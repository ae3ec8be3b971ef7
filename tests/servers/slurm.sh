#!/usr/bin/env bash
# Slurm with two nodes, each on a network of its own, and a login node:
# `ssh -F FOLDER/ssh_config login`. FOLDER is their shared file system.
#
# It tracks processes in the way that is hardest on a job, which sends each of them SIGTERM.
# With SLURM_WITH_CGROUPS=1 it uses cgroups, as most clusters do.
source "$(dirname "$0")/common.sh"
isolate ${SLURM_WITH_CGROUPS:+--containers} "$@"
share SLURM_CONF="$folder/slurm.conf"

configure() {
  cat <<END
ClusterName=test
SlurmctldHost=localhost(192.0.2.1)
AuthInfo=socket=/run/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/state/%n
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/%n.pid
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=4000
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
GresTypes=gpu
NodeName=DEFAULT CPUs=4 RealMemory=16000
NodeName=n1 NodeAddr=192.0.2.11 Gres=gpu:nvidia_a100:2
NodeName=n2 NodeAddr=192.0.2.12 Gres=gpu:1
PartitionName=DEFAULT Nodes=n[1-2]
PartitionName=main Default=YES
PartitionName=short Nodes=n2 MaxTime=30
PartitionName=graceful GraceTime=120
PartitionName=requeuing PreemptMode=REQUEUE
PartitionName=urgent PriorityTier=9
PartitionName=reserved AllowGroups=nogroup ReqResv=YES
END
  if [[ ${SLURM_WITH_CGROUPS-} ]]; then
    printf '%s\n' ProctrackType=proctrack/cgroup TaskPlugin=task/cgroup
    printf '%s\n' ConstrainRAMSpace=yes ConstrainSwapSpace=yes >cgroup.conf
  else
    printf '%s\n' ProctrackType=proctrack/linuxproc JobAcctGatherType=jobacct_gather/linux \
      JobAcctGatherFrequency=1 JobAcctGatherParams=OverMemoryKill
  fi
}

start_node() {
  local name=n$1
  ip netns add "$name"
  ip link add "to-$name" master lan up type veth peer name eth0 netns "$name"
  ip -netns "$name" -batch - <<END
link set lo up
link set eth0 up
address add 192.0.2.1$1/24 dev eth0
END
  mkdir "state/$name"
  daemon "$name" as_node nsenter --net="/run/netns/$name" unshare --uts \
    sh -c "hostname $name && exec slurmd -D -N $name"
}

# As at many sites, sbatch is on the PATH of a login shell only.
start_login_node() {
  mkdir -p /run/sshd login/bin
  cp "$(command -v sbatch)" login/bin
  echo "echo Welcome; PATH=$folder/login/bin:$python_home/bin:\$PATH" >login/.profile
  ssh-keygen -q -t ed25519 -N '' -f client_key
  ssh-keygen -q -t ed25519 -N '' -f host_key
  echo "192.0.2.1 $(<host_key.pub)" >known_hosts
  printf '%s\n' "root:*:0:0::$folder/login:/bin/bash" "sshd:*:100:65534::/:/bin/false" >passwd
  cat >sshd_config <<END
HostKey $folder/host_key
AuthorizedKeysFile $folder/client_key.pub
PidFile none
StrictModes no
SetEnv SLURM_CONF=$SLURM_CONF
END
  cat >ssh_config <<END
Host login
HostName 192.0.2.1
IdentityFile $folder/client_key
IdentityAgent none
UserKnownHostsFile $folder/known_hosts
KexAlgorithms curve25519-sha256
END
  daemon sshd as_node sh -c "mount --bind passwd /etc/passwd && mount -t tmpfs none /etc/profile.d &&
    mount --bind /dev/null $(command -v sbatch) && exec /usr/sbin/sshd -D -e -f $folder/sshd_config"
}

nodes_are_idle() { [[ $(sinfo --noheader --partition main --states idle --format %D) == 2 ]]; }

ip link add lan type bridge
ip address add 192.0.2.1/24 dev lan
ip link set lan up
mkdir state
configure >slurm.conf
# Slurm takes any device for a GPU.
for number in 0 1; do mknod "/run/gpu$number" c 1 3; done
cat >gres.conf <<END
NodeName=n1 Name=gpu Type=nvidia_a100 File=/run/gpu[0-1]
NodeName=n2 Name=gpu File=/run/gpu0
END

(umask 077 && head --bytes 128 /dev/urandom >/run/munge.key)
daemon munge munged --foreground --force --key-file /run/munge.key --socket /run/munge.socket \
  --pid-file /run/munge.pid --seed-file /run/munge.seed
retry munge --socket /run/munge.socket --no-input
daemon slurmctld slurmctld -D
start_login_node
retry scontrol ping
start_node 1
start_node 2
retry nodes_are_idle
serve
