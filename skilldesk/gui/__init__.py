"""The window. All Qt is here."""

import builtins
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path


def launch(paths: Sequence[Path]) -> None:
    gc.disable()  # Collections only slow start-up, and `app.prepare` takes them over.
    # PySide's import hook reads the source of every later import, to look for a feature unused here.
    plain_import = builtins.__import__
    import_module("PySide6")
    builtins.__import__ = plain_import
    from skilldesk.gui.app import run

    run(paths)


def main() -> None:
    """The entry point that opens no console on Windows."""
    launch([Path(argument) for argument in sys.argv[1:]])
