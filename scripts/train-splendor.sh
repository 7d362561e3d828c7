#!/usr/bin/env bash
# Makes Splendor's networks from nothing, by the recipe of the shipped ones.
#
#     scripts/train-splendor.sh FOLDER [PERCENT]
#
# It needs a build with --features train. Run it again to go on after a kill. PERCENT scales the
# games down, for a trial. The first network in FOLDER is the teacher-trained one, and the last is
# the strongest.
set -euo pipefail
folder=${1:?usage: train-splendor.sh FOLDER [PERCENT]}
percent=${2:-100}

scaled() { echo $((($1 * percent + 99) / 100)); }

# up_to GENERATION GAMES FLAGS...
up_to() {
  local generation=$1 games=$2
  shift 2
  "${RELUCA:-reluca}" train pipeline --game splendor --seed 1 --out "$folder" --widen 32 \
    --teacher-games "$(scaled 20000)" --generations "$generation" --games "$(scaled "$games")" "$@"
}

up_to 11 1000 --sims 160 --refill iid --pairs 0
up_to 30 1500 --sims 240 --pairs 0
up_to 60 1500 --sims 400 --rate 0.0007 --window 16 --pairs 0
up_to 65 1500 --sims 400 --rate 0.0003 --window 24 --uses 6 --pairs "$(scaled 300)"
