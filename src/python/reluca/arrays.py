"""All that needs NumPy. The rest of the package imports this module only when it is wanted."""

from collections.abc import Callable
from typing import Any

try:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
except ImportError as error:
    raise ImportError("this needs NumPy: pip install 'reluca[arrays]'") from error

from ._core import Position

Floats = NDArray[np.float32]
Masks = NDArray[np.bool_]


def checked(
    evaluator: Callable[[Any, Any], Any],
) -> Callable[[Floats, Masks], tuple[Floats, Floats]]:
    """Wraps an evaluator so that it gives float32 arrays of the right shapes, or a ValueError."""

    def evaluate(observations: Floats, masks: Masks) -> tuple[Floats, Floats]:
        count, actions = masks.shape
        answer = evaluator(observations, masks)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ValueError(f"the evaluator must return (priors, values), not {answer!r:.80}")
        priors = _floats("priors", answer[0], [(count, actions)])
        values = _floats("values", answer[1], [(count,), (count, 1)])
        return priors, values.reshape(count)

    return evaluate


def _floats(name: str, given: ArrayLike, shapes: list[tuple[int, ...]]) -> Floats:
    try:
        array = np.asarray(given, dtype=np.float32, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"the evaluator's {name} are not an array of numbers: {error}") from error
    if array.shape not in shapes:
        raise ValueError(f"the evaluator gave {name} of shape {array.shape} instead of {shapes[0]}")
    return array


def transformed(given: ArrayLike, symmetry: int) -> NDArray[Any]:
    """See `reluca.transformed`."""
    if symmetry not in range(8):
        raise ValueError(f"a symmetry is from 0 to 7, not {symmetry}")
    array = np.asarray(given)
    if array.shape[-2:] == (8, 8):
        return _transformed_boards(array, symmetry).copy()
    if array.shape[-1:] != (Position.ACTIONS,):
        raise ValueError(f"the shape must end in (8, 8) or (65,), and is {array.shape}")
    # The squares move, and the pass stays the last action.
    squares = _transformed_boards(np.arange(64).reshape(8, 8), symmetry)
    return array[..., np.append(squares, 64)]


def _transformed_boards(boards: NDArray[Any], symmetry: int) -> NDArray[Any]:
    if symmetry & 1:
        boards = boards[..., :, ::-1]
    if symmetry & 2:
        boards = boards[..., ::-1, :]
    if symmetry & 4:
        boards = boards.swapaxes(-1, -2)
    return boards
