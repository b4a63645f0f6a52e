"""A class directory through the term. `workflow` has the commands; the rest are their steps:

    download -> handins -> grading -> gradebook -> standings -> outputs
                   assignments ^         ^ formgrader

Only `plugins` imports nbgrader, which takes longer to load than a class takes to grade.
"""
