"""What a class's nbgrader_config.py plugs into nbgrader's commands and into formgrader.

Stored classes name the plug-ins as below, so these names never change.
"""

from autograde.classroom.plugins.converters import JudgeSubmissions as Grade
from autograde.classroom.plugins.converters import WriteFeedback
from autograde.classroom.plugins.export import ExportGradeRows as ExportStandings
from autograde.classroom.plugins.formgrader import ShowSchemes
from autograde.classroom.plugins.update import register_cells

__all__ = ["ExportStandings", "Grade", "ShowSchemes", "WriteFeedback", "register_cells"]
