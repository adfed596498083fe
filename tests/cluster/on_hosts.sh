#!/usr/bin/env bash
# Usage: on_hosts.sh N COMMAND...
# Runs COMMAND on a made-up network with N more hosts, host1 to hostN, which Open MPI reaches over
# TCP. It all lives in new namespaces, which end with COMMAND and take every process with them.
# Exits 77 without the privilege to make them.
set -euo pipefail
self=$(realpath "$0")
PATH=$PATH:/usr/sbin:/sbin

case ${1-} in
--as-ssh) # HOST COMMAND...: like ssh, it passes on next to nothing of the environment
    exec ip netns exec "$2" unshare --uts env -i PATH="$PATH" HOME="$HOME" TMPDIR=/run/netns \
        ${POCL_CACHE_DIR:+"POCL_CACHE_DIR=$POCL_CACHE_DIR"} sh -c "hostname $2; ${*:3}"
    ;;
--inside) shift ;;
*)
    isolated=(unshare --net --mount --uts --pid --fork --kill-child --mount-proc)
    [ "$(id -u)" -eq 0 ] || isolated+=(--map-root-user)
    "${isolated[@]}" sh -c 'mount -t tmpfs none /run && ip link add type veth' 2>/dev/null || exit 77
    exec "${isolated[@]}" "$self" --inside "$@"
    ;;
esac

mount -t tmpfs none /run
hostname host0
printf '127.0.0.1 localhost\n10.77.0.100 host0\n' >/run/hosts
ip link set lo up
ip link add eth0 type bridge
ip address add 10.77.0.100/24 dev eth0
ip link set eth0 up
for i in $(seq "$1"); do
    ip netns add "host$i"
    ip link add "port$i" type veth peer name eth0 netns "host$i"
    ip link set "port$i" master eth0 up
    ip -n "host$i" address add "10.77.0.$i/24" dev eth0
    ip -n "host$i" link set eth0 up
    ip -n "host$i" link set lo up
    echo "10.77.0.$i host$i" >>/run/hosts
done
mount --bind /run/hosts /etc/hosts
ln -s "$self" /run/on_hosts # the agent's path can't have spaces

# Open MPI 4 reads the first line, and 5 the second.
export OMPI_MCA_plm=rsh OMPI_MCA_plm_rsh_agent='/run/on_hosts --as-ssh' OMPI_MCA_plm_rsh_no_tree_spawn=1
export PRTE_MCA_plm_ssh_agent='/run/on_hosts --as-ssh' PRTE_MCA_plm_ssh_no_tree_spawn=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self
export OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_oob_tcp_if_include=eth0
"${@:2}"
