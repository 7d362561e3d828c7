"""The rules of Othello, square by square. They share nothing with the engine's."""

from dataclasses import dataclass
from functools import cached_property

NAMES = [column + row for row in "12345678" for column in "abcdefgh"]


def rays_from(square: int) -> list[list[int]]:
    directions = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    lines = (
        [(square % 8 + n * x, square // 8 + n * y) for n in range(1, 8)] for x, y in directions
    )
    rays = ([8 * y + x for x, y in line if 0 <= x < 8 and 0 <= y < 8] for line in lines)
    return [ray for ray in rays if len(ray) > 1]


RAYS = [rays_from(square) for square in range(64)]


@dataclass(frozen=True)
class Position:
    cells: str = "-" * 27 + "OX------XO" + "-" * 27
    mover: str = "X"

    @cached_property
    def waiter(self) -> str:
        return "O" if self.mover == "X" else "X"

    @cached_property
    def flips(self) -> dict[str, list[int]]:
        """For each legal square, the discs that it turns."""
        cells, waiter = self.cells, self.waiter
        found: dict[str, list[int]] = {}
        for square in (square for square in range(64) if cells[square] == "-"):
            for ray in RAYS[square]:
                if cells[ray[0]] == waiter:
                    end = next((n for n, at in enumerate(ray) if cells[at] != waiter), 0)
                    if cells[ray[end]] == self.mover:
                        found.setdefault(NAMES[square], []).extend(ray[:end])
        return found

    def moves(self) -> list[str]:
        """Empty when the game is over."""
        return list(self.flips) or (["pass"] if self.after("pass").flips else [])

    def after(self, move: str) -> "Position":
        cells = list(self.cells)
        for square in [] if move == "pass" else [NAMES.index(move), *self.flips[move]]:
            cells[square] = self.mover
        return Position("".join(cells), self.waiter)

    def margin(self) -> int:
        """Black's, with the empty squares for the winner."""
        lead = self.cells.count("X") - self.cells.count("O")
        return lead + self.cells.count("-") * ((lead > 0) - (lead < 0))
