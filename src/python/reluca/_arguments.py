"""Checks of arguments that several functions share."""

import operator
from typing import Literal, SupportsIndex

GameName = Literal["othello", "splendor"]

MAX_JOBS = 1024
MAX_SEED = 2**63 - 1


def whole(name: str, value: SupportsIndex, least: int, most: int) -> int:
    """The value as an int, or an error that names it."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}")
    return number


def job_count(jobs: int | None, calls_python: bool) -> int | None:
    """None fills the cores. More jobs gain little where they all wait for one Python function."""
    if jobs is None:
        return 1 if calls_python else None
    return whole("jobs", jobs, 1, MAX_JOBS)
