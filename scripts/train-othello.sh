#!/usr/bin/env bash
# Makes Othello weights and a book from nothing, by the recipe of the shipped ones.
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
cd "$folder"

scaled() { echo $((($1 * percent + 99) / 100)); }

# play GENERATION GAMES FLAGS...
play() {
  local generation=$1 games=$2
  shift 2
  [ -e "$generation.played" ] && return
  "$reluca" selfplay --weights "$best" --games "$(scaled "$games")" --seed "$generation" \
    --hash 4 --out "games-$generation" "$@"
  touch "$generation.played"
}

# fit GENERATION FIRST_GENERATION_TO_USE EPOCHS BACKUP
# The new weights play on only if they win a match against the best so far.
fit() {
  local new=$1.weights folders
  mapfile -t folders < <(seq -f 'games-%g' "$2" "$1")
  if [ ! -e "$new" ]; then
    [ -e "$1.unmeasured" ] || "$reluca" train eval "${folders[@]}" --weights "$best" \
      --epochs "$3" --backup "$4" --out "$1.unmeasured"
    "$reluca" train probcut "${folders[@]}" --weights "$1.unmeasured" --hash 16 \
      --positions "$(scaled "${5:-1500}")" --depth "${6:-8}" --endgame "${7:-16}" --out "$new"
  fi
  "$reluca" match --a "weights=$new" --b "weights=$best" --nodes 5000 --hash 4 --seed "$1" \
    --pairs 3000 --sprt 0,20 --out "$1.match" | tee "$1.result"
  if grep -q '^SPRT *passed' "$1.result"; then best=$new; fi
}

best=0.weights
"$reluca" train blank --out "$best"

play 1 10000 --depth 1 --endgame 12 --probcut off
fit 1 1 2 100
play 2 20000 --depth 2 --endgame 12 --probcut off
fit 2 2 2 90
play 3 40000 --depth 4 --endgame 12 --probcut off
fit 3 2 3 80
play 4 50000 --depth 4 --endgame 14
fit 4 3 3 80
play 5 100000 --depth 4 --endgame 14
fit 5 4 3 70
play 6 200000 --depth 5 --endgame 14
fit 6 5 2 70
play 7 500000 --depth 4 --endgame 15
fit 7 6 3 70
play 8 130000 --depth 5 --endgame 16
play 9 3000 --depth 8 --endgame 20
fit 9 6 7 70 4000 10 21

cp "$best" othello.weights
"$reluca" book --weights othello.weights --depth 18 --positions "$(scaled 1000)" --out othello.book
