#!/bin/sh
# Runs `fftpipe batch` as a Slurm job array of SHARDS tasks. The inputs and the output folder must be on a
# file system that the nodes share.
#
#   scripts/slurm_batch.sh 16 spectrogram --preset whisper corpus/ -o features/
#
# Every task resumes, so submitting it again finishes what a failure or a time limit left. For sbatch's own
# options, or to repeat some tasks only, submit it yourself, with the same number of shards:
#
#   sbatch --array=3,7 --gpus=1 scripts/slurm_batch.sh 16 spectrogram --preset whisper corpus/ -o features/
#
# FFTPIPE names the program if it is not on the nodes' PATH.
#
#SBATCH --job-name=fftpipe
#SBATCH --output=fftpipe-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=2G
#SBATCH --requeue
set -eu

if [ $# -lt 3 ] || ! [ "$1" -ge 1 ] 2>/dev/null; then
    echo "usage: $0 SHARDS COMMAND [its options] INPUT... -o DIR" >&2
    exit 2
fi
if [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    exec sbatch --array="0-$(($1 - 1))" "$0" "$@"
fi

shards=$1
command=$2
shift 2
cores=${SLURM_CPUS_PER_TASK:-1}
# PoCL would start a thread for each core of the node, whatever the task was given.
export POCL_MAX_PTHREAD_COUNT="$cores"
exec "${FFTPIPE:-fftpipe}" batch "$command" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume --jobs "$cores" "$@"
