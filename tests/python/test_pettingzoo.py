"""The environments, against PettingZoo's own tests and OpenSpiel's Othello."""

import random

import pyspiel
import pytest
import reluca
from pettingzoo.test import api_test, seed_test

GAMES = ["othello", "splendor"]
OPPONENTS = [
    {},
    {"opponent": "beginner"},
    {"opponent": "random", "seat": 1},
    {"opponent": reluca.Engine(search="puct", sims=4), "seat": 1},
    {"opponent": lambda position: position.legal_actions()[-1]},
]


# PettingZoo warns of every observation that is a dict, unless the game is one of its own.
@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("keywords", OPPONENTS)
def test_pettingzoo_accepts_the_environment(game, keywords):
    api_test(reluca.pettingzoo.env(game, **keywords), num_cycles=300)
    seed_test(lambda: reluca.pettingzoo.env(game, **keywords), num_cycles=100)


def test_legal_moves_and_winners_are_those_of_openspiel():
    rng = random.Random(1)
    env = reluca.pettingzoo.env("othello")
    reference = pyspiel.load_game("othello")
    for _ in range(1000):
        env.reset()
        state = reference.new_initial_state()
        while not state.is_terminal():
            observation, _, terminated, _, _ = env.last()
            assert not terminated and env.agent_selection == f"player_{state.current_player()}"
            assert observation["action_mask"].nonzero()[0].tolist() == state.legal_actions()
            action = rng.choice(state.legal_actions())
            env.step(action)
            state.apply_action(action)
        assert all(env.terminations.values()) and list(env.rewards.values()) == state.returns()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seat", [0, 1])
def test_a_random_agent_loses_to_a_club_player_in_games_that_differ(game, seat):
    env = reluca.pettingzoo.env(game, opponent="club", seat=seat, render_mode="ansi")
    env.reset(seed=1)
    env.action_space(env.agent_selection).seed(1)
    rewards, endings = [], set()
    for _ in range(5):
        for agent in env.agent_iter():
            observation, reward, terminated, _, _ = env.last()
            assert agent == f"player_{seat}"
            mask = observation["action_mask"]
            env.step(None if terminated else env.action_space(agent).sample(mask))
        rewards.append(reward)
        endings.add(env.render())
        env.reset()
    assert sum(rewards) <= -3 and len(endings) == 5


def test_an_illegal_action_changes_nothing():
    env = reluca.pettingzoo.env("othello")
    env.reset()
    with pytest.raises(ValueError, match="action 0 is illegal"):
        env.step(0)
    assert env.unwrapped.position == reluca.Position() and env.agent_selection == "player_0"
    with pytest.raises(ValueError, match="grandmaster"):
        reluca.pettingzoo.env("othello", opponent="grandmaster")
