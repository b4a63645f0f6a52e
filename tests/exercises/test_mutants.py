"""Mistakes that nobody listed lose points too."""

from tests.exercises.mutants import mutants
from tests.exercises.notebook import answers_module, every_exercise, typed_in, verdict_on


@every_exercise
def test_only_harmless_mutants_keep_their_points(lesson, exercise):
    """A survivor must be listed in HARMLESS, with the reason that it is still a right answer."""
    sheet = exercise.hidden_sheet(0)
    survivors = {
        line
        for line, source in mutants(exercise.function).items()
        if verdict_on(sheet, typed_in(lesson, exercise.name, source), cpu=0.5).share == 1
    }
    assert survivors == set(answers_module(lesson).HARMLESS.get(exercise.name, ()))
