"""What a check says about an answer."""

from coursekit.checking import Verdict, visible_cases
from coursekit.checking.inspection import home_of
from coursekit.notebook import Checked, Function, answers_used, checked, syntax_error
from coursekit.notices import Code, Notice

SIGNS = {"right": "✓", "edge_case": "✗", "scored": "◐", "wrong": "✗", "not_attempted": "○"}


def report(name: str, function: Function, latest: Checked) -> Notice:
    if error := syntax_error(name, home_of(function)):
        return _unread(name, error)
    verdict = latest.verdict
    message = verdict.message
    if faulty := _faulty_helpers(name, verdict, function):
        message = f"it calls your {' and '.join(faulty)}, whose check fails. Start there."
    notice: Notice = [f"{SIGNS[verdict.status]} {name}: {message}"]
    if verdict.example:
        only = "The ordinary cases are right. " * (verdict.status == "edge_case")
        notice += [f"  {only}It fails on {verdict.kind}:", Code(verdict.example)]
    elif verdict.score:
        notice.append("  Means over the practice sets. Your grade comes from fresh sets like them.")
        notice.append(Code(verdict.score.table))
    if verdict.printed.strip():
        notice += ["  There it printed:", Code(verdict.printed.rstrip())]
    if verdict.status != "right" and visible_cases(name).hints:
        notice.append(f'  `hint("{name}")` gives a nudge.')
    return notice


def _unread(name: str, error: SyntaxError) -> Notice:
    """The function is still whatever it was before, so its verdict would mislead."""
    return [
        f"✗ {name}: Python could not read your latest version. Mend line {error.lineno} of its "
        "cell, and run that cell again.",
        Code(f"{(error.text or '').strip()}\n{type(error).__name__}: {error.msg}".lstrip()),
    ]


def _faulty_helpers(name: str, verdict: Verdict, function: Function) -> list[str]:
    """The other exercises that this answer calls, whose own faults could explain its failure."""
    if not verdict.example:
        return []
    unexplained_edge = verdict.status == "edge_case" and not verdict.mistake
    faults = ("wrong", "edge_case") if unexplained_edge else ("wrong",)
    return [
        other
        for other, helper in answers_used(function).items()
        if other != name and checked(other, helper).verdict.status in faults
    ]
