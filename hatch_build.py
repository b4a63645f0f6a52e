"""Puts the notebooks in the wheel. An editable install reads them from the checkout instead."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleNotebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        for folder in ("course", "solutions"):
            for notebook in Path(self.root, folder).glob("[0-9][0-9]_*.ipynb"):
                target = f"autograde/bundled/{folder}/{notebook.name}"
                build_data["force_include"][str(notebook)] = target
