#!/usr/bin/env bash
# The first stage of the shipped Othello weights, and the shipped book. It starts from the weights
# of commit 7a89903, which it takes from this repository's history.
#
#     scripts/train-othello.sh FOLDER [PERCENT]
#
# Run it again to go on after a kill. PERCENT scales the games and positions down, for a trial.
# The results are FOLDER/othello.weights and FOLDER/othello.book.
set -euo pipefail
folder=${1:?usage: train-othello.sh FOLDER [PERCENT]}
percent=${2:-100}
reluca=$(realpath "$(command -v "${RELUCA:-reluca}")")
mkdir -p "$folder"
git -C "$(dirname "$0")" show 7a89903:src/pvs/othello.weights >"$folder/0.weights"
grep -o '^f5[^ ]*' "$(dirname "$0")/../src/games/othello/openings.txt" >"$folder/named.txt"
cd "$folder"

scaled() { echo $((($1 * percent + 99) / 100)); }

# play SEED GAMES FLAGS...
play() {
  local seed=$1 games=$2
  shift 2
  [ -e "$seed.played" ] && return
  "$reluca" selfplay --weights "$best" --games "$(scaled "$games")" --seed "$seed" \
    --out "games-$seed" "$@"
  touch "$seed.played"
}

# play_mix GENERATION AMOUNT
# Seeds end in 1 for whole games, 2 for endings, 3 for deep searches and 4 for long exact endings.
play_mix() {
  play "${1}1" $(($2 * 100000)) --start 30-56 --depth 5 --endgame 13 --hash 1
  play "${1}2" $(($2 * 100000)) --start 15-26 --depth 6 --endgame 14 --hash 1
  play "${1}3" $(($2 * 20000)) --start 17-36 --depth 8 --endgame 16 --hash 2
  play "${1}4" $(($2 * 2000)) --start 20-24 --depth 10 --endgame 20 --hash 4
}

# fit NAME RATE EPOCHS FOLDER...
fit() {
  local new=$1.weights rate=$2 epochs=$3
  shift 3
  [ -e "$new" ] || "$reluca" train eval "$@" --weights "$best" --refine --backup 60 \
    --rate "$rate" --epochs "$epochs" --out "$new"
  best=$new
}

# measure NAME POSITIONS DEPTH ENDGAME FOLDERS_AND_FLAGS...
measure() {
  local new=$1.weights positions=$2 depth=$3 endgame=$4
  shift 4
  [ -e "$new" ] || "$reluca" train probcut "$@" --weights "$best" --hash 4 \
    --positions "$(scaled "$positions")" --depth "$depth" --endgame "$endgame" --out "$new"
  best=$new
}

# Many quick games wake the units and tables that the first weights lack.
best=0.weights
play 1 160000 --start 14-44 --depth 4 --endgame 13 --probcut off --hash 1
play 2 550000 --start 60 --depth 2 --endgame 10 --probcut off --hash 1
fit 1 100 1 games-2 games-1
measure 1-measured 8000 7 18 games-2

play_mix 1 1
fit 2 40 2 games-1?
fit 2-deep 12 1 games-1[34]
measure 2-measured 8000 7 18 games-11

play_mix 2 2
fit 3 40 2 games-[12]?
fit 3-deep 12 1 games-[12][34]
measure 3-measured 8000 7 18 games-21

play_mix 3 3
fit 4 40 2 games-[123]?
fit 4-deep 12 1 games-[123][34]
measure 4-measured 12000 7 18 games-31

play_mix 4 1
fit 5 40 3 games-[1234]?
fit 5-deep 12 1 games-[1234][34]
measure 5-measured 60000 7 18 games-41

# Endings are the cheapest games, and the leaves of every search that is checked by a solve.
play 52 170000 --start 14-22 --depth 6 --endgame 14 --hash 1
fit 6 20 1 games-[12345]?
measure 6-measured 30000 7 18 games-31

play_mix 6 2
play_mix 7 2
play_mix 8 2
fit 7 20 2 games-[1-8]?
measure 7-measured 30000 7 18 games-31

# ProbCut's errors, at the depths that are played.
play 9 30000 --start 60 --depth 2 --endgame 8
measure 7-deep 30000 22 20 games-9 --deep-every 12 --errors-only

cp "$best" othello.weights
book() { "$reluca" book --weights othello.weights --depth 18 --hash 8 --out othello.book "$@"; }
book --games named.txt --positions "$(scaled 20000)"
book --ply-cost 4 --positions "$(scaled 30000)"
book --ply-cost 1 --positions "$(scaled 40000)"
