#!/usr/bin/env bash
# Runs a sweep and an MPI job on a Slurm of its own, interrupts them, and compares with local runs.
# Needs root, the build of scripts/test.sh, and Debian's slurmctld, slurmd, slurm-client and munge.
# Its daemons listen on loopback only, and SLURM_CONF keeps every command away from other clusters.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
retronim=$root/build/retronim
scratch=$(mktemp -d)
host=$(hostname -s)
port=$((20000 + RANDOM % 10000))
daemons=()
for name in $(compgen -e | grep -E '^(SLURM|SBATCH|SQUEUE|SCANCEL|SCONTROL)_' || true); do unset "$name"; done
export SLURM_CONF=$scratch/slurm.conf

clean_up() {
  local status=$?
  if ((status != 0)); then tail -n 20 "$scratch"/*.log "$scratch"/*/*.log >&2 || true; fi
  if ((${#daemons[@]} > 0)); then
    timeout 10 scancel --partition=p || true
    kill "${daemons[@]}" 2>/dev/null || true
  fi
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

# await COMMAND..: waits up to three minutes for it to succeed.
await() {
  for ((tries = 0; tries < 900; ++tries)); do
    if "$@"; then return; fi
    sleep 0.2
  done
  echo "gave up waiting for: $*" >&2
  exit 1
}

cd "$scratch"
chmod 755 .
mkdir state spool
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.sock,cred_expire=5
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/ctld.pid
SlurmdPidFile=$scratch/d.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=p Nodes=ALL Default=YES
END
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged -F -f --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" &>munge.log &
daemons+=($!)
await test -S munge.sock
slurmctld -D &>ctld.log &
daemons+=($!)
slurmd -D &>d.log &
daemons+=($!)

node_is_idle() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
folder="it's 5%a sweep"
both_have_saved() { (($(find "$folder" -name '*.checkpoint' | wc -l) >= 2)); }
await node_is_idle

family=(--for n=800..801 --checkpoint-every 0.5 -- solve nim --heaps 3 --max '{n}')
"$retronim" sweep -o "$folder" --slurm 2 --sbatch=--cpus-per-task=1 "${family[@]}"
array=$(sbatch --parsable "$folder/sweep.sbatch")
await both_have_saved
# The last task, whose own number is that of the whole array.
scancel --batch --signal=USR1 "${array}_1"
await queue_is_empty

grep -q 'the same command continues' "$folder/slurm-1.log"
grep -q 'continuing after' "$folder/slurm-1.log"
grep -q '1 jobs: 1 done' "$folder/slurm-1.log"
(($(grep -c ' jobs: ' "$folder/slurm-0.log") == 1))
"$retronim" sweep -o local --quiet "${family[@]}"
diff <("$retronim" report "$folder") <("$retronim" report local)
diff -r "$folder/tables" local/tables

# The manual's batch script, for a smaller job on this one node. It is warned as at its time limit.
export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo SLURM_PMIX_DIRECT_CONN=false
export PATH=$root/build:$PATH
job=(solve nim --heaps 3 --max 800 --checkpoint-every 0.3)
sed -n '/^#!\/bin\/bash/,/^```/p' "$root/docs/ranks.md" |
  sed -e '$d' -e "s/solve .* -o /${job[*]} -o /" >ranks.sbatch
ranks=$(sbatch --parsable --nodes=1 --ntasks-per-node=2 --cpus-per-task=1 --output=ranks.log ranks.sbatch)
await test -e table.h5.checkpoint
scancel --signal=USR1 "$ranks.0"
await queue_is_empty
(($(grep -c 'the same command continues' ranks.log) == 1))
grep -q 'continuing after' ranks.log
grep -q 'ranks  *2, ' ranks.log
retronim "${job[@]}" --quiet -o alone.h5 >/dev/null
cmp table.h5 alone.h5

# A killed rank ends the other.
# shellcheck disable=SC2016  # for the shell of each task
srun --mpi=pmix -n 2 bash -c 'echo $$ >"rank-$SLURM_PROCID"; exec retronim-mpi "$@"' - \
  solve nim --heaps 3 --max 2000 --checkpoint-every 0.3 -o killed.h5 &>killed.log &
launcher=$!
await test -e killed.h5.checkpoint
kill -KILL "$(<rank-1)"
await queue_is_empty
if wait "$launcher" || [[ -e killed.h5 ]]; then exit 1; fi

# With no protocol between Slurm and MPI, each task would be alone.
status=0
srun --mpi=none -n 2 retronim-mpi "${job[@]}" -o twice.h5 &>twice.log || status=$?
((status == 2 && $(grep -c '^retronim: .*rank 0 of 1' twice.log) == 1))
[[ ! -e twice.h5 ]]
echo "Slurm: 4 passed, 0 failed"
