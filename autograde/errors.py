"""The one error that the command line shows without a traceback."""


class UserError(Exception):
    """Something that the person at the keyboard can mend. The message is one line."""
