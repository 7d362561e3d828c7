#!/usr/bin/env bash
# Makes Othello's PUCT network by the recipe of the shipped one. It starts from the self-play of the
# teacher-trained network, and never sees a row of the teacher's.
#
#     scripts/train-othello-puct.sh FOLDER [PERCENT]
#
# It needs a build with --features train. Run it again to go on after a kill. PERCENT scales the
# games down, for a trial. The last network in FOLDER is the strongest.
set -euo pipefail
folder=${1:?usage: train-othello-puct.sh FOLDER [PERCENT]}
percent=${2:-100}
reluca=$(realpath "$(command -v "${RELUCA:-reluca}")")
mkdir -p "$folder/first"
cp "$(dirname "$0")/../src/games/othello/teacher-trained.safetensors" \
  "$folder/first/network-000.safetensors"
cd "$folder"

scaled() { echo $((($1 * percent + 99) / 100)); }
regime=(--exact 14 --completed)

# fit NUMBER FOLDERS_AND_FLAGS...
fit() {
  local new=$1.safetensors seed=$1
  shift
  [ -e "$new" ] || "$reluca" train network "$@" --seed "$seed" --out "$new"
  best=$new
}

# round NUMBER GAMES SIMULATIONS RANDOM_MOVES FOLDERS_AND_FLAGS...
round() {
  local number=$1 games=$2 simulations=$3 random=$4
  shift 4
  "$reluca" selfplay --search puct --weights "$best" --games "$(scaled "$games")" \
    --sims "$simulations" --random-moves "$random" "${regime[@]}" --seed "$number" \
    --out "games-$number"
  fit "$number" "games-$number" "$@" --weights "$best"
}

# These networks are of version 1, and get no better. Their games teach the first of version 2.
"$reluca" train pipeline --seed 1 --out first --generations 6 --games "$(scaled 8000)" --sims 80 \
  --random-moves 12 "${regime[@]}" --uses 2 --pairs 0
fit 0 first/games-00[1-6] --widths 96,256,128 --uses 1.5 --rate 0.003
round 1 15000 80 12 first/games-00[4-6] --uses 1.2 --rate 0.0015
round 2 20000 80 12 games-1 first/games-00[56] --uses 1.5 --rate 0.0015
round 3 12000 240 8 games-2 --uses 1.8 --rate 0.0006
