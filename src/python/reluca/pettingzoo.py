"""Othello and Splendor as PettingZoo environments, in which the players take turns.

>>> game = env("othello", opponent="casual")
>>> game.reset(seed=1)
"""

from typing import Any, Literal

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]
except ImportError as error:
    raise ImportError("this needs PettingZoo: pip install 'reluca[pettingzoo]'") from error

from ._arguments import MAX_SEED, GameName, whole
from ._core import Position, Splendor
from .engine import Engine
from .matches import AnyPlayer

RenderMode = Literal["ansi", "human"] | None
Observation = dict[str, Any]

AGENTS = ["player_0", "player_1"]
# No number of an observation is higher.
HIGHEST = {"othello": 1.0, "splendor": 5.0}


def env(
    game: GameName = "othello",
    *,
    opponent: AnyPlayer | None = None,
    seat: int = 0,
    render_mode: RenderMode = None,
) -> AECEnv[str, Observation, int]:
    """An environment for `player_0`, who moves first, and `player_1`.

    With an `opponent`, only the agent in `seat` is left to the caller. The opponent is an `Engine`;
    the name of a skill, such as "casual"; "random"; or a function from a position to a move.
    """
    return OrderEnforcingWrapper(Environment(game, opponent, seat, render_mode))


class Environment(AECEnv[str, Observation, int]):  # type: ignore[misc]
    """The environment without the wrapper that `env` adds. `position` is the game so far."""

    def __init__(
        self, game: GameName, opponent: AnyPlayer | None, seat: int, render_mode: RenderMode
    ) -> None:
        super().__init__()
        if game not in HIGHEST:
            raise ValueError(f"the game is 'othello' or 'splendor', not {game!r}")
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        seat = whole("seat", seat, 0, 1)
        if opponent is None and seat != 0:
            raise ValueError("a seat is for a game against an opponent")
        self.metadata = {
            "name": f"reluca_{game}_v0",
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.game = game
        self.position: Position | Splendor = Position() if game == "othello" else Splendor()
        self.possible_agents = list(AGENTS) if opponent is None else [AGENTS[seat]]
        self._opponent = _opponent(opponent, game)
        self._rng = np.random.default_rng()

        actions = self.position.ACTIONS
        shape = self.position.OBSERVATION_SHAPE
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0.0, HIGHEST[game], shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a game. The seed decides the deal and the opponent's luck, here and in later games."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.position = Position() if self.game == "othello" else Splendor(self._next_seed())
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}
        self._advance_to(self.position)

    def observe(self, agent: str) -> Observation:
        """What the agent knows. Its mask is all zeros unless it is to move."""
        mask = self.position.action_mask() & (agent == _mover(self.position))
        observation = self.position.observation(AGENTS.index(agent))
        return {"observation": observation, "action_mask": mask.astype(np.int8)}

    def step(self, action: int | None) -> None:
        """Plays an action. An illegal one is a ValueError, and changes nothing."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        elif action is None:
            raise ValueError(f"{agent} must choose an action")
        else:
            self._advance_to(self.position.play(action))

    def _advance_to(self, position: Position | Splendor) -> None:
        """Lets the opponent move until one of the agents must, or the game is over."""
        while position.result is None and _mover(position) not in self.agents:
            position = position.play(self._opponents_move(position))
        self.position = position
        mover = _mover(position)
        self.agent_selection = mover if mover in self.agents else self.agents[0]
        # The result is the only reward.
        if position.result is not None:
            for agent in self.agents:
                margin = position.result if agent == AGENTS[0] else -position.result
                self.rewards[agent] = float(np.sign(margin))
                self.terminations[agent] = True
                self.infos[agent] = {"margin": margin}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def _opponents_move(self, position: Position | Splendor) -> Any:
        if isinstance(self._opponent, Engine):
            return self._opponent._choose(position, self._next_seed())
        if not callable(self._opponent):
            return self._rng.choice(position.legal_actions())
        if isinstance(position, Splendor):
            # The function must not learn the hidden cards from the table that it is given.
            position = Splendor(self._next_seed(), view=position.view())
        return self._opponent(position)

    def _next_seed(self) -> int:
        return int(self._rng.integers(MAX_SEED))

    def render(self) -> str | None:
        """Gives the position as text in the mode "ansi", and prints it in the mode "human"."""
        if self.render_mode is None:
            return None
        position = self.position
        text = position.view() if isinstance(position, Splendor) else _diagram(position)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""


def _opponent(given: AnyPlayer | None, game: GameName) -> AnyPlayer | None:
    if isinstance(given, Engine):
        given._game_for(game)
    elif isinstance(given, str):
        return given if given == "random" else Engine(game=game, skill=given)
    elif given is not None and not callable(given):
        raise TypeError(f"an opponent is an Engine, a skill, 'random' or a function, not {given!r}")
    return given


def _mover(position: Position | Splendor) -> str:
    return AGENTS[position.mover in ("white", 1)]


def _diagram(position: Position) -> str:
    cells = str(position)
    rows = [f"{row + 1} {' '.join(cells[8 * row : 8 * row + 8])}" for row in range(8)]
    state = f"{position.mover} to move" if position.result is None else "the game is over"
    return "\n".join(["  a b c d e f g h", *rows, state])
