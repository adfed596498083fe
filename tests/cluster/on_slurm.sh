#!/usr/bin/env bash
# Usage: on_slurm.sh COMMAND...
# Runs COMMAND on the login host of a real Slurm, whose nodes are host1 to host3. Each has this
# machine's cores, two make-believe GPUs and a TMPDIR of its own, and there is no ssh. The daemons run
# in the namespaces of on_hosts.sh, so they end with COMMAND. Exits 77 if Slurm cannot run here.
set -euo pipefail
self=$(realpath "$0")
PATH=$PATH:/usr/sbin:/sbin
hosts=(host1 host2 host3)

case ${1-} in
--as-host) # HOST
    hostname "$2"
    mkdir "/run/slurm/$2"
    mount -t tmpfs none /run/private
    mount -t tmpfs none /dev/shm
    exec slurmd -D
    ;;
--inside) shift ;;
*)
    [ "$(id -u)" -eq 0 ] || exit 77 # slurmd sets each job's groups, which a user's namespace forbids
    type slurmctld slurmd srun munged &>/dev/null || exit 77
    exec "$(dirname "$self")/on_hosts.sh" "${#hosts[@]}" "$self" --inside "$@"
    ;;
esac

mkdir /run/slurm /run/munge /run/private
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SALLOC_@}" "${!SRUN_@}"
export SLURM_CONF=/run/slurm/slurm.conf TMPDIR=/run/private
export OMPI_MCA_plm_rsh_agent=false PRTE_MCA_plm_ssh_agent=false
read -r _ hardware < <(slurmd -C)
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=host0
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/%n
SlurmctldPidFile=/run/slurm/slurmctld.pid
SlurmdPidFile=/run/slurm/%n.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MpiDefault=none
GresTypes=gpu
NodeName=host[1-${#hosts[@]}] ${hardware%% RealMemory*} Gres=gpu:2
PartitionName=all Nodes=ALL Default=YES
END
printf 'Name=gpu File=/dev/%s\n' zero full >/run/slurm/gres.conf
echo CgroupPlugin=cgroup/v1 >/run/slurm/cgroup.conf # the other one needs systemd

mungekey --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld -D &>/run/slurm/slurmctld.log &
for host in "${hosts[@]}"; do
    ip netns exec "$host" unshare --uts "$self" --as-host "$host" &>"/run/slurm/$host.log" &
done

for _ in $(seq 600); do
    if [ "$(sinfo --noheader --states idle --responding --format %D)" = "${#hosts[@]}" ]; then
        "$@"
        exit
    fi
    sleep 0.1
done
tail /run/slurm/*.log >&2
exit 1
