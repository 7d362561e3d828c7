"""The rules of Othello, written apart from the engine's. A position is as the page has it."""

START = "-" * 27 + "OX------XO" + "-" * 27 + " X"
SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def flips(position, index):
    turned = []
    for right, down in STEPS if position[index] == "-" else []:
        x, y, run = index % 8 + right, index // 8 + down, []
        while 0 <= x < 8 and 0 <= y < 8 and position[8 * y + x] not in ("-", position[65]):
            run.append(8 * y + x)
            x, y = x + right, y + down
        if 0 <= x < 8 and 0 <= y < 8 and position[8 * y + x] == position[65]:
            turned += run
    return turned


def legal(position):
    return [name for index, name in enumerate(SQUARES) if flips(position, index)]


def passed(position):
    return position[:65] + ("O" if position[65] == "X" else "X")


def past_pass(position):
    return passed(position) if not legal(position) and legal(passed(position)) else position


def after(line, position=START):
    """The position after a transcript, and after its forced pass."""
    position = past_pass(position)
    for start in range(0, len(line), 2):
        index = SQUARES.index(line[start : start + 2])
        turned = flips(position, index)
        assert turned, line
        cells = (position[65] if at in (index, *turned) else position[at] for at in range(66))
        position = past_pass(passed("".join(cells)))
    return position


def canonical(position):
    """The same for all mirrors of a position."""
    rows = [position[8 * row : 8 * row + 8] for row in range(8)]
    images = []
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        images += ["".join(rows), "".join(reversed(rows))]
    return min(images) + position[64:]
