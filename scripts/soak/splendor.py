"""Random games of Splendor over UGI. The engine's own list of moves stands for the rules."""

import time
from random import Random

from engine import Engine, check
from sessions import nonsense


class Splendor:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.searches = 0

    def query(self, question: str) -> str:
        self.engine.send(f"query {question}")
        line = self.engine.line()
        check(line.startswith("response "), f"query {question} got {line!r}")
        return line.removeprefix("response ")

    def refuse(self, command: str) -> None:
        self.engine.send(command)
        check(self.engine.line().startswith("info string error"), f"{command!r} was accepted")

    def search(self, rng: Random) -> str:
        self.searches += 1
        limit = rng.choice(["sims 1", "sims 40", "sims 300", "movetime 1", "depth 2", "infinite"])
        self.engine.send(f"go {limit}")
        if limit == "infinite":
            time.sleep(rng.choice([0, 0.001]))
            self.engine.send("stop")
        return self.engine.until("bestmove")[-1].split()[1]

    def play_game(self, rng: Random) -> None:
        refill = rng.choice(["iid", "distinct", "bundle", "capped"])
        position = f"position seed {rng.randrange(1 << 40)} moves"
        self.engine.send(f"uginewgame\nsetoption name refill value {refill}\n{position}")
        while (moves := self.query("moves").split()) != ["none"]:
            if rng.random() < 0.05:
                self.refuse(nonsense(rng))
                self.refuse(f"{position} reveal:C1")
                self.refuse("go")
                self.engine.send(position)
            if rng.random() < 0.05:
                # The mover's view, as a position of its own, has the same moves.
                self.engine.send(f"position fen {self.query('fen')}")
                check(sorted(self.query("moves").split()) == sorted(moves), f"after {position}")
            move = self.search(rng) if rng.random() < 0.3 else rng.choice(moves)
            check(move in moves, f"{move} is illegal after {position}")
            position += f" {move}"
            self.engine.send(position)
        check(self.query("result") != "none", f"no moves and no result after {position}")
