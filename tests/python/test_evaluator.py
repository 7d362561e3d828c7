"""PUCT with a Python function as its network."""

import signal
import threading

import numpy as np
import pytest
import reluca
from reluca import Engine, Position, Splendor


def uniform(observations, masks):
    return masks, np.zeros(len(masks))


def our_network():
    """Rebuilds each Othello position from its observation, and asks the built-in network."""
    engine = Engine(search="puct")

    def evaluator(observations, masks):
        answers = []
        for own, other in observations.reshape(-1, 2, 64):
            cells = np.where(own, "X", np.where(other, "O", "-"))
            answers.append(engine.evaluate(Position("".join(cells) + " X")))
        return [answer.priors for answer in answers], [answer.value for answer in answers]

    return evaluator


@pytest.mark.parametrize("batch", [1, 8])
def test_our_network_as_an_evaluator_gives_the_built_in_search(batch):
    built_in = Engine(search="puct", batch=batch, sims=100)
    custom = Engine(evaluator=our_network(), batch=batch, sims=100)
    position = Position.from_moves("f5d6c3")
    for _ in range(4):
        expected = built_in.search(position, remember=True)
        assert custom.search(position, remember=True).moves == expected.moves
        position = position.play(expected.move)


@pytest.mark.parametrize("position", [Position.from_moves("f5d6c3"), Splendor(seed=2)])
def test_leaves_come_in_batches_on_the_callers_thread(position):
    sizes = []

    def evaluator(observations, masks):
        assert threading.current_thread() is threading.main_thread()
        assert observations.shape[1:] == position.OBSERVATION_SHAPE
        assert (observations.dtype, masks.dtype) == (np.float32, bool)
        sizes.append(len(masks))
        return np.ones(masks.shape), np.zeros((len(masks), 1))

    engine = Engine(evaluator=evaluator, batch=32)
    result = engine.search(position, sims=1000)
    assert sum(sizes) == 1001 and max(sizes) == 32 and len(sizes) < 60
    assert sum(move.visits for move in result.moves) == 1000
    assert sorted(move.action for move in result.moves) == position.legal_actions()
    assert result.moves[0].prior == pytest.approx(1 / len(result.moves))
    assert engine.search_many([position] * 3, sims=1000, jobs=2)[2].moves == result.moves


def fail(observations, masks):
    raise KeyError("no such layer")


@pytest.mark.parametrize(
    ("faulty", "kind", "cause"),
    [
        (fail, KeyError, "no such layer"),
        (lambda _, masks: None, ValueError, r"must return \(priors, values\)"),
        (lambda _, masks: (masks[:, :64], np.zeros(len(masks))), ValueError, "priors of shape"),
        (lambda _, masks: (masks, 0.0), ValueError, r"values of shape \(\)"),
        (lambda _, masks: (masks, ["good"] * len(masks)), ValueError, "not an array of numbers"),
        (lambda _, masks: (masks, np.full(len(masks), np.nan)), ValueError, "value NaN"),
        (lambda _, masks: (masks * np.nan, np.zeros(len(masks))), ValueError, "prior of NaN"),
        (lambda _, masks: (masks, np.full(len(masks), 7)), ValueError, "not from -1 to 1"),
        (lambda _, masks: (masks - 2.0, np.zeros(len(masks))), ValueError, "not logits"),
        (lambda _, masks: (~masks, np.zeros(len(masks))), ValueError, "illegal moves alone"),
    ],
)
def test_a_faulty_evaluator_is_named_and_the_engine_goes_on(faulty, kind, cause):
    plan = []
    engine = Engine(
        evaluator=lambda *batch: (plan.pop() if plan else uniform)(*batch), batch=4, sims=50
    )
    expected = engine.search(Position()).moves
    for good_calls, work in [
        (0, lambda: engine.evaluate(Position())),
        (3, lambda: engine.search(Position(), sims=10**12)),
        (3, lambda: engine.search_many([Position()] * 9)),
        (99, lambda: reluca.match(engine, "random", pairs=50)),
    ]:
        plan[:] = [faulty] + [uniform] * good_calls
        with pytest.raises(kind, match=cause):
            work()
        assert engine.search(Position(), remember=good_calls != 99).nodes == 50
        assert engine.search(Position()).moves == expected


def test_ctrl_c_stops_a_search_with_an_evaluator():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    engine = Engine(evaluator=uniform, batch=8)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        engine.search(Position(), sims=10**12)
    assert engine.search(Position(), sims=9).nodes == 9


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"search": "pvs"}, "needs search"),
        ({"threads": 2}, "raise batch"),
        ({"weights": "teacher-trained"}, "not both"),
        ({"batch": 0}, "from 1 to 4096"),
    ],
)
def test_options_that_do_not_suit_an_evaluator_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        Engine(evaluator=uniform, **options)


def test_a_static_evaluation_has_the_unit_of_its_search():
    assert isinstance(Engine().evaluate(Position()).score, float)
    over = Engine().evaluate(Position.from_moves("e6f4e3f6g5d6e7f5c5"))
    assert (over.score, over.exact, over.priors) == (-64, True, None)
    table = Splendor(seed=1)
    evaluation = Engine().evaluate(table)
    assert evaluation.win_chance == pytest.approx((evaluation.value + 1) / 2, abs=0.001)
    assert np.argmax(evaluation.priors) == table.action(Engine().search(table, sims=1).move)
