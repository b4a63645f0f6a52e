"""Whatever passes the check at home passes here, however it is written."""

import json

import pytest

from autograde.lessons import lesson_names
from autograde.results import Outcome
from tests.judge.conftest import shares
from tests.submission.drafts import (
    ASSIGN,
    NEAREST,
    RIGHT_ASSIGN,
    UPDATE,
    Draft,
    answering,
    assign_after,
    solved,
)

HEAD = "def assign_clusters(X, centroids):\n"
HELPER = f"def nearest(X, centroids):\n    return {NEAREST}"
USES_HELPER = HEAD + "    return nearest(X, centroids)"
USES_AXIS = HEAD + "    return ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=AXIS)"
USES_TABLE = USES_AXIS.replace("AXIS", "table[1]")
WRAPPER = "def quiet(f):\n    def call(*args):\n        return f(*args)\n    return call"

# The answer cell, then any cells at the end of the notebook.
WAYS = {
    "plain loops": [
        HEAD + "    labels = []\n    for x in X:\n"
        "        far = [sum((a - b) ** 2 for a, b in zip(x, c)) for c in centroids]\n"
        "        labels.append(far.index(min(far)))\n    return labels"
    ],
    "a lambda": [f"assign_clusters = lambda X, centroids: {NEAREST}"],
    "an alias": [HELPER + "\nassign_clusters = nearest"],
    "an alias of a later helper": ["assign_clusters = nearest", HELPER],
    "a partial": [
        "from functools import partial\n"
        + HELPER.replace("centroids)", "centroids, unused)", 1)
        + "\nassign_clusters = partial(nearest, unused=0)"
    ],
    "a decorator": [f"{WRAPPER}\n@quiet\n{RIGHT_ASSIGN}"],
    "a later decorator": [f"@quiet\n{RIGHT_ASSIGN}", WRAPPER],
    "wrapped afterwards": [f"{WRAPPER}\n{RIGHT_ASSIGN}\nassign_clusters = quiet(assign_clusters)"],
    "wrapping its earlier self": [
        f"{RIGHT_ASSIGN}\nfirst = assign_clusters\n{HEAD}    return first(X, centroids)"
    ],
    "a dataclass": [
        "from dataclasses import dataclass\n@dataclass\nclass Model:\n    centroids: np.ndarray\n"
        f"    def predict(self, X):\n        centroids = self.centroids\n        return {NEAREST}\n"
        f"{HEAD}    return Model(centroids).predict(X)"
    ],
    "a method": [
        f"class Model:\n    def predict(self, X, centroids):\n        return {NEAREST}\n"
        "assign_clusters = Model().predict"
    ],
    "inside an if": ["if True:\n    " + RIGHT_ASSIGN.replace("\n", "\n    ")],
    "a later helper": [USES_HELPER, HELPER],
    "a helper mended below": [HELPER.replace("min", "max") + "\n" + USES_HELPER, HELPER],
    "a helper's name reused below": [f"{HELPER}\n{USES_HELPER}", "def nearest(): pass"],
    "a constant changed below": ["AXIS = 1\n" + USES_AXIS, "AXIS = 0"],
    "a default from below": [USES_AXIS.replace("):", ", AXIS=ONE):", 1), "ONE = 1"],
    "a builtin shadowed below": [assign_after("sum([1])"), "sum = 0"],
    "a helper found by name": [f"{HELPER}\n{HEAD}    return globals()['nearest'](X, centroids)"],
    "a table from a loop": ["table = {}\nfor i in range(3):\n    table[i] = i\n" + USES_TABLE],
    "a table appended to": ["table = []\nfor i in range(3): table.append(i)\n" + USES_TABLE],
    "a table passed to a helper": [
        "table = []\ndef fill(t): t.extend([0, 1])\nfill(table)\n" + USES_TABLE
    ],
    "a global set by a helper": [
        "def prepare():\n    global AXIS\n    AXIS = 1\nprepare()\n" + USES_AXIS
    ],
    "semicolons": ["é = 'é'; AXIS = 0; AXIS += 1; input()\n" + USES_AXIS],
    "a star import": [f"from numpy import *\n{HEAD}    return asarray({NEAREST})"],
    "a starred name reused": [
        "mean = 0\nfrom numpy import *\n" + assign_after("mean(median(X))"),
        "median = 0",
    ],
    "a guarded import": [
        "try:\n    import cupy as xp\nexcept ImportError:\n    import numpy as xp\n"
        + assign_after("X = xp.asarray(X)")
    ],
    "an annotation never imported": [RIGHT_ASSIGN.replace("(X,", "(X: NDArray,")],
    "a given function": [HEAD + "    return squared_distances(X, centroids).argmin(1)"],
    "coursekit.given by name": [
        f"import coursekit.given as g\n{HEAD}    return g.squared_distances(X, centroids).argmin(1)"
    ],
    "cdist": [
        f"from scipy.spatial.distance import cdist\n{HEAD}    return cdist(X, centroids).argmin(1)"
    ],
    "scipy inside": [
        assign_after("import scipy.special, scipy.linalg\nscipy.special.logsumexp([1, 2])")
    ],
    "the standard library": [assign_after("import statistics, fractions, decimal, hashlib")],
    "another installed package": [assign_after("import yaml, threadpoolctl")],
    "IPython's display": ["from IPython import display\n" + assign_after("display.clear_output")],
    "a thread pool": [
        f"from concurrent.futures import ThreadPoolExecutor\n{HELPER}\n{HEAD}"
        "    with ThreadPoolExecutor(2) as pool:\n"
        "        return pool.submit(nearest, X, centroids).result()"
    ],
    "a progress bar": [
        "from tqdm.notebook import tqdm, trange\n"
        + assign_after("for _ in tqdm(X, desc='x'): pass\nwith trange(3) as bar: bar.update()")
    ],
    "a plot": ["import matplotlib.pyplot as plt\n" + assign_after("plt.plot(X[:1])")],
    "display and a pause": ["from time import sleep\n" + assign_after("display(X); sleep(60)")],
    "a scratch file": [assign_after("np.save('X.npy', X); X = np.load('X.npy')")],
    "a module from %%writefile": [
        "from mine import nearest\n" + USES_HELPER,
        "%%writefile mine.py\n" + HELPER,
    ],
    "warnings and stderr": [
        "import os, sys, warnings\n"
        + assign_after("np.zeros(1) / 0; warnings.warn('!'); print(X, file=sys.stderr)")
    ],
    "unused imports": ["import sklearn.cluster, torch\nimport seaborn as sns\n" + RIGHT_ASSIGN],
    "a cell magic": ["%%time\n" + RIGHT_ASSIGN],
    "line magics": ["%pip install x\n!ls\nnp.sum?\n" + assign_after("%time n = len(X)\nn + 1")],
    "a Python 3.12 f-string": [assign_after('print(f"{", ".join("ab")}")')],
    "a broken line after it": [RIGHT_ASSIGN + "\nprint(assign_clusters(X,"],
    "the stub pasted again": [RIGHT_ASSIGN, HEAD + '    """Doc."""\n    raise NotImplementedError'],
    "its name reused": [
        RIGHT_ASSIGN,
        "assign_clusters = assign_clusters(np.eye(2), np.eye(2))",
        "best = 3\nassign_clusters = best",
        "for assign_clusters in range(3): pass",
        "from sklearn.metrics import pairwise_distances_argmin as assign_clusters",
        "del assign_clusters",
    ],
}


@pytest.mark.parametrize("way", WAYS)
def test_a_right_answer_passes(grade, way):
    answer, *later = WAYS[way]
    draft = answering(answer)
    for source in later:
        draft.append(source)
    result = grade(draft).results[0]
    assert (result.outcome, result.share) == (Outcome.PASSED, 1), result


def test_two_answers_may_each_have_a_helper_of_one_name(grade):
    draft = Draft(UPDATE).write(ASSIGN, f"{HELPER}\n{USES_HELPER}")
    update = "".join(draft.cell(UPDATE)["source"]).replace(UPDATE, "nearest")
    draft.write(UPDATE, f"{update}\ndef {UPDATE}(*args): return nearest(*args)")
    assert shares(grade(draft))[:2] == [1, 1]


@pytest.mark.parametrize("lesson", lesson_names())
def test_a_master_gets_full_marks_and_its_release_none(grade, lesson):
    master = Draft(lesson=lesson)
    master.document = json.loads(master.lesson.solved.read_bytes())
    assert set(shares(grade(master))) == {1}
    assert grade(solved(lesson)).repairs == ()
    blank = grade(Draft(lesson=lesson))
    assert {(e.share, e.outcome) for e in blank.results} <= {(0, Outcome.NOT_ATTEMPTED), (0, None)}
    assert blank.repairs == ()
