"""A class directory through the term. `workflow` has the commands; the rest are their steps:

    downloads -> state -> grading -> gradebook -> outputs -> changes
        submitted <-> ^ assignments      ^ marking

Only `plugins` imports nbgrader, which takes longer to load than a class takes to grade.
"""
