"""pip, conda and Binder install the same things."""

import json
import os
import tomllib

import pytest
import yaml

from autograde.lessons import lesson_names
from autograde.paths import BUILT_IN

ROOT, COURSE = BUILT_IN, BUILT_IN / "course"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LEFT_TO_PIP = ("nono-py", "pyseccomp", "playwright", "tzdata")


def conda_names(requirements):
    kept = [line for line in requirements if not line.startswith(LEFT_TO_PIP)]
    return {line.replace("matplotlib", "matplotlib-base") for line in kept}


@pytest.mark.parametrize(
    ("file", "extras", "python", "project"),
    [
        ("environment.yml", PROJECT["optional-dependencies"]["test"], "python>=3.11", "-e .[test]"),
        ("binder/environment.yml", [], "python=3.12", "-e .."),
    ],
)
def test_conda_lists_follow_pyproject(file, extras, python, project):
    *packages, from_pip = yaml.safe_load((ROOT / file).read_text())["dependencies"]
    assert set(packages) == conda_names(PROJECT["dependencies"] + extras) | {python, "pip"}
    assert from_pip == {"pip": [project]}


def test_binder_opens_on_the_first_lesson():
    workspace = json.loads((ROOT / "binder/workspace.json").read_text())["data"]
    opened = workspace["layout-restorer:data"]["main"]["current"]
    assert workspace[opened]["data"]["path"] == f"course/{lesson_names()[0]}.ipynb"
    assert os.access(ROOT / "binder/postBuild", os.X_OK)
