"""What a check says about an answer."""

from coursekit.checking import Verdict, visible_cases
from coursekit.checking.verdicts import STRAY
from coursekit.notebook import Checked, Function, answers_used, checked
from coursekit.notices import Code, Notice

SIGNS = {"right": "✓", "edge_case": "✗", "scored": "◐", "wrong": "✗", "not_attempted": "○"}


def report(name: str, function: Function, latest: Checked) -> Notice:
    verdict = latest.verdict
    message = verdict.message
    if faulty := _faulty_helpers(name, verdict, function):
        message = f"it calls your {' and '.join(faulty)}, whose check fails. Start there."
    notice: Notice = [f"{SIGNS[verdict.status]} {name}: {message}"]
    if verdict.remark:
        notice.append(f"  {verdict.remark}")
    if verdict.example:
        notice += [] if faulty else _lines_at_fault(name, function, latest)
        only = "The ordinary cases are right. " * (verdict.status == "edge_case")
        call, end, outcome = verdict.example.partition("\n)")
        notice += [f"  {only}It fails on {verdict.kind}:", Code(call + end)]
        notice += [Code(outcome.strip())] if outcome else []
    elif verdict.score:
        notice.append("  Means over the practice sets. Your grade comes from fresh sets like them.")
        notice.append(Code(verdict.score.table))
    if verdict.printed.strip():
        notice += ["  There it printed:", Code(verdict.printed.rstrip())]
    if verdict.status != "right" and visible_cases(name).hints:
        notice.append(f'  `hint("{name}")` gives a nudge.')
    return notice


def _lines_at_fault(name: str, function: Function, latest: Checked) -> Notice:
    from coursekit import locating  # only here, so that a right answer never waits for it

    case_set, verdict = visible_cases(name), latest.verdict
    if verdict.mistake == STRAY or verdict.score:
        return []
    others = [helper for other, helper in answers_used(function).items() if other != name]
    found = locating.best_finding(function, case_set, latest, others)
    notice: Notice = []
    if line := locating.line_that_changes(function, case_set, latest.attempt):
        notice += ["  It changes an argument in this line:", Code(line)]
    if found:
        lines = list(dict.fromkeys(text for *_, text in found.lines))
        changes = "Two small changes" if found.edits > 1 else "One small change"
        which = "this line" if len(lines) == 1 else "one of " * (found.edits == 1) + "these lines"
        # What is left may lie in the same line, so this must not send the student elsewhere.
        outcome = "would mend it" if found.is_all else "would bring it closer, so start there"
        notice += [f"  {changes} at {which} {outcome}:", Code("\n".join(lines))]
    return notice


def _is_listed(name: str, verdict: Verdict) -> bool:
    return any(verdict.message == known.explanation for known in visible_cases(name).mistakes)


def unread(name: str, error: SyntaxError) -> Notice:
    """The function is still whatever it was before its cell failed, so a verdict would mislead."""
    return [
        f"✗ {name}: Python could not read your latest version. Mend line {error.lineno} of its "
        "cell, and run that cell again.",
        Code(f"{(error.text or '').strip()}\n{type(error).__name__}: {error.msg}".lstrip()),
    ]


def _faulty_helpers(name: str, verdict: Verdict, function: Function) -> list[str]:
    """The other exercises that this answer calls, whose own faults could explain its failure."""
    if not verdict.example:
        return []
    unexplained_edge = verdict.status == "edge_case" and not _is_listed(name, verdict)
    faults = ("wrong", "edge_case") if unexplained_edge else ("wrong",)
    return [
        other
        for other, helper in answers_used(function).items()
        if other != name and checked(other, helper).verdict.status in faults
    ]
