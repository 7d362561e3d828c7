"""Random games in each dialect, with stops, nonsense and illegal moves among the commands."""

import time
from abc import ABC, abstractmethod
from random import Random

from engine import Engine, check
from rules import NAMES, Position


def nonsense(rng: Random) -> str:
    """A line that is no command in any dialect."""
    return "zz" + rng.randbytes(rng.randrange(40)).decode("latin-1").replace("\n", " ")


class Session(ABC):
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.position = Position()
        self.played: list[str] = []
        self.searches = 0

    def play_game(self, rng: Random) -> None:
        self.position, self.played = Position(), []
        self.begin()
        while moves := self.position.moves():
            if rng.random() < 0.1:
                self.probe(rng)
            if rng.random() < 0.03:
                # A forced pass may be left out, so the moves after one are legal too.
                legal = moves + (self.position.after("pass").moves() if "pass" in moves else [])
                self.refuse(rng.choice([name for name in [*NAMES, "pass"] if name not in legal]))
            move = rng.choice(moves)
            if rng.random() < 0.3:
                self.searches += 1
                pause = rng.choice([0, 0, 0.0005, 0.003]) if rng.random() < 0.05 else None
                move = self.search(pause)
                check(move in moves, f"{move} is illegal after {''.join(self.played)}")
            self.play(move, rng)
            self.position = self.position.after(move)
            self.played.append(move)
        self.end()

    def expect(self, command: str, start: str) -> None:
        self.engine.send(command)
        line = self.engine.line()
        check(line.startswith(start), f"{command!r} got {line!r}, not {start!r}")

    def interrupt(self, pause: float | None, command: str) -> None:
        if pause is not None:
            time.sleep(pause)
            self.engine.send(command)

    @abstractmethod
    def begin(self) -> None: ...

    @abstractmethod
    def probe(self, rng: Random) -> None:
        """Sends commands that must change nothing."""

    @abstractmethod
    def refuse(self, move: str) -> None:
        """Sends an illegal move, and recovers from it."""

    @abstractmethod
    def search(self, pause: float | None) -> str:
        """With `pause`, the search is stopped after that many seconds."""

    @abstractmethod
    def play(self, move: str, rng: Random) -> None: ...

    @abstractmethod
    def end(self) -> None: ...


class Ugi(Session):
    def begin(self) -> None:
        self.expect("uginewgame\nisready", "readyok")

    def probe(self, rng: Random) -> None:
        self.expect(nonsense(rng), "info string error")
        self.engine.send(f"stop\nsetoption name multipv value {rng.randint(1, 3)}")
        self.expect("query p1turn", f"response {str(self.position.mover == 'X').lower()}")

    def refuse(self, move: str) -> None:
        position = f"position fen {self.position.cells} {self.position.mover}"
        self.expect(f"{position} moves {move}", "info string error")
        self.expect("go", "info string error")
        self.engine.send(position)

    def search(self, pause: float | None) -> str:
        self.engine.send("go p1time 900 p2time 900" if pause is None else "go infinite")
        self.interrupt(pause, "stop")
        return self.engine.until("bestmove")[-1].split()[1]

    def play(self, move: str, rng: Random) -> None:
        passes = rng.random() < 0.5
        earlier = " ".join(name for name in self.played if passes or name != "pass")
        self.engine.send(f"position startpos moves {earlier} {move}")

    def end(self) -> None:
        margin = self.position.margin()
        result = "p1win" if margin > 0 else "p2win" if margin < 0 else "draw"
        self.expect("query result", f"response {result}")


class Gtp(Session):
    def ask(self, command: str, start: str = "=") -> None:
        self.expect(command, start)
        check(self.engine.line() == "", f"the reply to {command!r} does not end")

    def color(self) -> str:
        return "black" if self.position.mover == "X" else "W"

    def begin(self) -> None:
        self.ask("clear_board")
        self.ask("time_settings 60 0 0")

    def probe(self, rng: Random) -> None:
        self.ask(f"7 {nonsense(rng)}", "?7 unknown command")
        self.ask(f"time_left {self.color()} {rng.randrange(9)} 0")
        if squares := list(self.position.flips):
            self.ask(f"# a comment\nplay {self.color()} {rng.choice(squares)}")
            self.ask("undo")

    def refuse(self, move: str) -> None:
        self.ask(f"play {self.color()} {move}", "? illegal move")

    def search(self, pause: float | None) -> str:
        if not self.position.flips:
            self.ask(f"reg_genmove {self.color()}", "= pass")
            return "pass"
        self.engine.send(f"genmove {self.color()}")
        self.interrupt(pause, "# interrupt")
        reply, _ = self.engine.line(), self.engine.line()
        self.ask("undo")
        return reply.removeprefix("= ").lower()

    def play(self, move: str, rng: Random) -> None:
        if move != "pass" or rng.random() < 0.5:
            self.ask(f"play {self.color()} {move}")

    def end(self) -> None:
        margin = self.position.margin()
        score = f"B+{margin}" if margin > 0 else f"W+{-margin}" if margin < 0 else "0"
        self.ask("final_score", f"= {score}")


class Nboard(Session):
    def begin(self) -> None:
        board = f"{self.position.cells} {self.position.mover}".replace("X", "*")
        self.engine.send(f"set game (;GM[Othello]TI[5:00]BO[8 {board}];)")

    def probe(self, rng: Random) -> None:
        self.searches += 1
        number, count = rng.randrange(1 << 30), rng.choice([1, 2, 4, 64])
        self.engine.send(f"{nonsense(rng)}\nset depth 60\nhint {count}\nping {number}")
        lines = self.engine.until("pong")
        check(lines[-1] == f"pong {number}", f"{lines[-1]} for ping {number}")
        hints = {line.split()[1][:2].lower() for line in lines if line[:5] in ("searc", "book ")}
        legal = {move[:2] for move in self.position.moves()}
        check(hints <= legal and len(hints) >= min(count, len(legal)), f"hints {hints}")

    def refuse(self, move: str) -> None:
        self.expect(f"move {move}", "status error")
        self.expect("go", "status error")
        self.begin()

    def search(self, pause: float | None) -> str:
        self.engine.send(f"set depth {2 if pause is None else 60}\ngo")
        self.interrupt(pause, "ping 1")
        move = self.engine.until("===")[-1][4:6].lower()
        check(pause is None or self.engine.line() == "pong 1", "no pong after the move")
        return "pass" if move == "pa" else move

    def play(self, move: str, rng: Random) -> None:
        self.engine.send(rng.choice([f"move {move}/-1,25/4.0E-4", move.upper()]))

    def end(self) -> None:
        self.searches += 1
        margin = self.position.margin() * (1 if self.position.mover == "X" else -1)
        self.expect("go", "nodestats 0")
        check(self.engine.line().startswith(f"=== PA/{margin}.00/"), "a wrong final score")
