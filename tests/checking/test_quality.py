"""Scored exercises, on a small regression that belongs to no lesson."""

from dataclasses import replace

import numpy as np
import pytest

from autograde.authoring.scored import ScoredExercise
from coursekit.checking import Score, assess, attempt, explain, plain
from coursekit.checking.expectations.quality import METRICS, Quality, measure


def predict(x):
    """Twice x."""
    return 2 * x


def line(rng):
    x = rng.normal(size=50)
    x -= x.mean()
    return x, 2 * x


LINE = ScoredExercise(predict, line, metric="R²", baselines={"x itself": lambda x: x}, practice=2)


def verdict_on(function, judge=assess):
    cases = LINE.hidden_cases(0)
    return judge(cases, attempt(function, cases.calls))


@pytest.mark.parametrize(
    ("slope", "status", "share"),
    [(2, "right", 1), (1.6, "right", 1), (1, "scored", 0.79), (0, "scored", 0), (-1, "scored", 0)],
)
def test_the_share_rises_in_a_line_from_chance_to_95_percent_of_the_model(slope, status, share):
    verdict = verdict_on(lambda x: slope * x)
    assert (verdict.status, verdict.share) == (status, share)
    assert verdict.score.value == pytest.approx(1 - (1 - slope / 2) ** 2)
    assert verdict.score.baselines == {"x itself": pytest.approx(0.75)}


def test_a_result_with_the_wrong_sign_is_told_so():
    verdict = verdict_on(lambda x: -x)
    assert verdict.mistake == "wrong_sign"
    assert "with the sign changed it scores 0.750" in verdict.message
    assert not verdict_on(lambda x: 0 * x).mistake


def test_the_table_puts_the_answer_among_the_baselines():
    score = Score("accuracy", 0.6, 0.5, 0.9, {"a tree": 0.7})
    names = [row[8:] for row in score.table.splitlines()]
    assert names == ["chance", "← your answer", "a tree", "full points"]
    assert score.summary == "accuracy 0.600, which earns 25% of the points."


@pytest.mark.parametrize("form", [list, lambda y: y[:, None], np.float32])
def test_any_form_of_result_scores_alike(form):
    assert verdict_on(lambda x: form(x)).share == 0.79


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda x: 1 / 0, "ZeroDivisionError"),
        (lambda x: x[1:], "shape (49,)"),
        (lambda x: x * np.nan, "NaN"),
        (lambda x: None, "returned None"),
        (lambda x: np.multiply(x, 2, out=x), "changes its argument"),
    ],
)
def test_a_set_on_which_the_answer_fails_scores_as_chance(fault, words):
    first = LINE.hidden_cases(0).calls[0].args[0][0]

    def answer(x):
        return fault(x) if x[0] == first else 2 * x

    verdict = verdict_on(answer)
    assert (verdict.status, verdict.score.value) == ("wrong", 7 / 8)
    assert "1 of the 8 sets" in verdict.message
    assert words in verdict_on(answer, explain).message


def stub(x):
    raise NotImplementedError


def test_a_stub_has_no_score():
    verdict = verdict_on(stub)
    assert (verdict.status, verdict.score, verdict.share) == ("not_attempted", None, 0)


def test_calls_hold_no_truth_and_practice_sets_get_the_same_time_each():
    hidden, visible = LINE.hidden_cases(0), plain.loads(plain.dumps(LINE.visible_cases()))
    assert {len(call.args) for call in hidden.calls} == {1}
    assert (len(hidden.cases), len(visible.cases)) == (8, 2)
    assert hidden.time_limit / 8 == visible.time_limit / 2 == LINE.time_limit / 8
    assert explain(visible, attempt(predict, visible.calls)).status == "right"


@pytest.mark.parametrize("metric", METRICS)
def test_chance_is_what_the_best_constant_scores(metric):
    truth = np.array([0, 0, 0, 1])
    constant = np.full(4, 0.25 if metric == "R²" else 0)
    assert Quality(truth, metric, 1, {}).chance == pytest.approx(measure(metric, truth, constant))
    assert measure(metric, truth, truth) == 1


def test_infinity_is_a_rank_but_no_label():
    truth, ranks = np.array([0, 0, 1]), np.array([-np.inf, 0, np.inf])
    assert measure("average precision", truth, ranks) == 1
    labels = Quality(truth, "adjusted Rand index", 1, {})
    with np.errstate(invalid="ignore"):
        assert "whole numbers" in labels.problem(ranks)
    assert "whole numbers" in labels.problem(truth / 2)


def test_an_author_is_told_of_an_unknown_metric_and_a_useless_model_answer():
    def useless(x):
        """Nothing."""
        return 0 * x

    with pytest.raises(ValueError, match="must be one of: average precision"):
        replace(LINE, metric="F2")
    with pytest.raises(ValueError, match="no better than chance"):
        replace(LINE, function=useless).hidden_cases(0)
