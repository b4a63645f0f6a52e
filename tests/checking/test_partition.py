"""Labels are judged by who is grouped with whom."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograde.authoring import Exercise, partition, partition_with_noise
from coursekit.checking import assess, attempt, plain
from coursekit.checking.expectations import Partition

quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)
label = st.integers(-1, 2)
labelings = st.lists(label, min_size=1, max_size=8).map(np.array)
pairs = st.lists(st.tuples(label, label), min_size=1, max_size=4).map(lambda x: np.array(x).T)
noises = st.sampled_from([None, -1, 0])


def same_groups(a, b, noise):
    return np.array_equal(a[:, None] == a, b[:, None] == b) and all((a == noise) == (b == noise))


@quick
@given(labelings, st.permutations([3, 7, 40, -5]), noises)
def test_any_numbering_passes_and_is_tidied_to_the_same_labels(labels, numbers, noise):
    expected = plain.loads(plain.dumps(Partition(labels, noise)))
    renumbered = np.where(labels == noise, labels, np.array(numbers)[labels])
    for got in (renumbered, renumbered.astype(float)[:, None]):
        assert expected.problem(got) is None
        assert expected.tidy(got).tolist() == expected.tidy(labels).tolist()
        assert same_groups(expected.tidy(got), labels, noise)


@quick
@given(pairs, noises)
def test_labels_pass_and_are_alike_only_if_every_pair_of_rows_agrees(pair, noise):
    model, got = pair
    expected = Partition(model, noise)
    assert (expected.problem(got) is None) == same_groups(model, got, noise)
    assert expected.alike(got, model) == same_groups(model, got, noise)


@pytest.mark.parametrize(
    ("got", "words"),
    [
        ([5, 6, 7, -1], "separates rows 0 and 1"),
        ([5, 5, 5, -1], "puts rows 0 and 2 together"),
        ([5, 5, 6, 7], "should be -1, for no cluster, in position 3"),
        ([5, 5, -1, -1], "is -1 in position 2"),
        ([5, 5, np.nan, -1], "NaN"),
        ([5, 5, 6], "has shape (3,)"),
    ],
)
def test_a_wrong_result_is_told_which_rows(got, words):
    assert words in Partition(np.array([0, 0, 1, -1]), -1).problem(np.array(got))


@pytest.mark.parametrize(("choice", "right"), [(9, 1), (8, 1), (7, 0), (6, 0), (-1, 0)])
def test_a_tied_row_may_join_only_the_groups_listed(choice, right):
    expected = Partition(np.array([0, 0, 1, 2]), -1, ties={0: [0, 1]})
    assert (expected.problem(np.array([choice, 9, 8, 7])) is None) == right


@pytest.mark.parametrize(("expect", "share"), [(partition, 1), (partition_with_noise, 0)])
def test_an_author_needs_one_word(expect, share):
    def signs(x):
        """Group the numbers by their sign."""
        return np.sign(x)

    cases = Exercise(signs, lambda rng: (rng.normal(size=9),), expect=expect).hidden_cases(0)
    assert assess(cases, attempt(lambda x: x > 0, cases.calls)).share == share
    assert assess(cases, attempt(lambda x: x > 1, cases.calls)).share == 0
