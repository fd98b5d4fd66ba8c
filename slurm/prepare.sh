#!/usr/bin/env bash
# Fills a cache from the Wikidata dumps on a Slurm cluster: a job array reads the parts, and one more job
# joins them. Run it where you would run sbatch. It prints the ids of the two jobs.
#
#   prepare.sh INPUTS CACHE PARTS [SBATCH FLAGS...]
#
# WIKI is the command on the nodes (default: wiki). The flags go to both jobs, and override the lines below.
# REINDEX=1 adds --reindex to every call.
#
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --cpus-per-task=8
#SBATCH --mem=4G
#SBATCH --time=4:00:00
set -euo pipefail

MOST_RESTARTS=3
KILLED=137

# Slurm requeues a job whose node fails or is taken away, but not one whose program alone is killed.
run_in_job() {
  local status=0
  "${WIKI:-wiki}" prepare --threads "${SLURM_CPUS_PER_TASK:-1}" ${REINDEX:+--reindex} "$@" || status=$?
  if ((status == KILLED && ${SLURM_RESTART_COUNT:-0} < MOST_RESTARTS)); then
    # The last task's own id is that of the whole array.
    scontrol requeue "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"
  fi
  return "$status"
}

submit() {
  if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: $0 INPUTS CACHE PARTS [SBATCH FLAGS...], with PARTS a number such as 16" >&2
    exit 2
  fi
  if [[ ! -f $1 ]]; then
    echo "$1 does not exist. Give the path of inputs.json." >&2
    exit 2
  fi
  local paths=(--inputs "$(realpath -s -- "$1")" --cache "$(realpath -sm -- "$2")")
  local parts=$3
  shift 3
  local flag
  for flag; do
    if [[ $flag == --array* || $flag == -a* ]]; then
      echo "Leave out $flag: PARTS sets the array, and the join must run once." >&2
      exit 2
    fi
  done
  local array join
  array=$(sbatch --parsable --job-name=wiki-part --array="1-$parts" "$@" \
    "$0" --as-part "$parts" "${paths[@]}")
  array=${array%%;*}
  # However the parts end: the join reads what they left undone, or says what is wrong with the dump.
  join=$(sbatch --parsable --job-name=wiki-join "$@" --dependency="afterany:$array" \
    "$0" --as-join "${paths[@]}")
  echo "$array ${join%%;*}"
}

case ${1:-} in
  --as-part) run_in_job --part "$SLURM_ARRAY_TASK_ID/$2" "${@:3}" ;;
  --as-join) run_in_job "${@:2}" ;;
  *) submit "$@" ;;
esac
