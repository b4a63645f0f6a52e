"""Code in a form that renaming, comments and layout do not change."""

import builtins
import keyword
import re
from functools import lru_cache

MAX_CHARACTERS = 20_000  # compared of one answer
SOLUTION_MARK = "BEGIN SOLUTION"  # nbgrader's; it is in no notebook that students are given

# A regular expression, and no parser: wrong code may not parse, and this is ten times as quick.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|("[^"\n]*"|'[^'\n]*')|#.*'''
)
_NO_LOGIC = re.compile(
    r"(?m)^[ \t]*(?:(?:print\(|import |from |pass\b|raise NotImplementedError|[%!]).*)"
)
_HEADER = re.compile(r"\bdef\s+(\w+)\s*\(((?:[^()]|\([^()]*\))*+)\)[^:]*:")
_PARAMETER = re.compile(r"(?:^|,)[\s*]*(\w+)")
_TOKEN = re.compile(r"\.\s*[^\W\d]\w*|\w+|[^\s\w(),;\\]+?")
_KEPT = frozenset([*keyword.kwlist, *dir(builtins)])


@lru_cache(maxsize=4096)
def canonical(code: str) -> tuple[str | int, ...]:
    """The tokens, with each of the student's names replaced by its order of appearance.

    Annotations, imports, prints, parentheses and commas are left out.
    """
    code = _STRING_OR_COMMENT.sub(lambda m: "'" if m[1] else "", code[:MAX_CHARACTERS])
    code = _NO_LOGIC.sub("", code)
    names: dict[str, int] = {}
    for header in _HEADER.finditer(code):
        for name in (header[1], *_PARAMETER.findall(re.sub(r"\[.*?\]", "", header[2]))):
            names.setdefault(name, len(names))
    return tuple(
        names.setdefault(token, len(names))
        if token in names or (token.isidentifier() and token not in _KEPT)
        else token
        for token in _TOKEN.findall(_HEADER.sub("def ", code))
    )
