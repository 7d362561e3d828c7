#!/usr/bin/env python3
"""Checks that imports in `src/` point down, as docs/architecture.md says that they do."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"

FACES = ["cli", "python", "web", "board", "protocol"]
TOOLS = ["experiment", "learn", "arena", "log", "plot"]
CORE = ["service", "engine", "drills", "diagram", "explore", "review", "book", "records"]
SEARCHES = ["pvs", "puct", "jobs", "search", "games"]
BASE = ["container", "files", "memory", "sync", "random", "text", "cpu", "error", "platform"]
# A module may import only from those after it.
LAYERS = FACES + TOOLS + CORE + SEARCHES + BASE
# In these folders no files import each other in a circle. Elsewhere the methods of one type are
# spread over several files, which need each other.
WITHOUT_CIRCLES = ["cli", "protocol", "board", "arena", "book"]
# Only the core and the tools hold a bare search.
BARE_SEARCHES = {"Pvs", "Puct", "RootParallel"}

Module = tuple[str, ...]


def module_of(file: Path) -> Module:
    parts = file.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] == "mod" else parts


def code_of(file: Path) -> str:
    """The text of a file without its comments and its tests."""
    text = re.split(r"#\[cfg\(test\)\]\nmod tests \{", file.read_text(encoding="utf-8"))[0]
    return re.sub(r"(^|\s)//.*", "", text)


def paths_in(code: str) -> Iterator[list[str]]:
    """Every path that has `::` in it, with the braces of a `use` multiplied out."""
    group = re.compile(r"((?:\w+::)+)\{([^{}]*)\}")

    def multiply(match: re.Match[str]) -> str:
        return ", ".join(match[1] + item.strip() for item in match[2].split(",") if item.strip())

    while group.search(code):
        code = group.sub(multiply, code)
    for path in re.findall(r"\w+(?:::\w+)+", code):
        yield path.split("::")


def resolve(path: list[str], module: Module, modules: set[Module]) -> Module | None:
    """The file that a path in `module` leads to, if that is one of ours."""
    if path[0] == "crate":
        whole = tuple(path[1:])
    elif path[0] == "super":
        steps_up = path.count("super")
        whole = module[:-steps_up] + tuple(path[steps_up:])
    elif (*module, path[0]) in modules:
        whole = module + tuple(path)
    else:
        return None
    prefixes = (whole[:length] for length in range(len(whole), 0, -1))
    return next((prefix for prefix in prefixes if prefix in modules), None)


def faults() -> Iterator[str]:
    left_out = {"lib", "main", "tests", "testing"}
    files = {module_of(file): file for file in SOURCE.rglob("*.rs")}
    files = {module: file for module, file in files.items() if left_out.isdisjoint(module)}
    imports: dict[Module, set[Module]] = {module: set() for module in files}
    for module, file in sorted(files.items()):
        name = file.relative_to(SOURCE.parent)
        if module[0] not in LAYERS:
            yield f"{name}: this script does not know the layer of {module[0]}"
            continue
        for path in paths_in(code_of(file)):
            target = resolve(path, module, set(files))
            if target is None or target == module:
                continue
            if target[0] == module[0]:
                imports[module].add(target)
            elif target[0] in LAYERS[: LAYERS.index(module[0])]:
                yield f"{name}: {'::'.join(path)} points up"
            if module[0] in [*FACES, "service"] and not BARE_SEARCHES.isdisjoint(path):
                yield f"{name}: {'::'.join(path)} reaches past Engine"

    for folder in WITHOUT_CIRCLES:
        inside = {module: targets for module, targets in imports.items() if module[0] == folder}
        try:
            graphlib.TopologicalSorter(inside).prepare()
        except graphlib.CycleError as error:
            circle = ["::".join(module) for module in reversed(error.args[1])]
            yield f"a circle of imports: {' -> '.join(circle)}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
