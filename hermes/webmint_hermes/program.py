"""Finds the `webmint` program."""

import os
import shutil
import sysconfig
from pathlib import Path


class WebmintError(Exception):
    """The program could not be asked, or gave no answer. The message is for the user."""


def find() -> str | None:
    if named := os.environ.get("WEBMINT_BIN"):
        return shutil.which(named)
    # The wheel's own copy comes first, because it has the same version as this plugin.
    folders = [
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
        *os.get_exec_path(),
        str(Path.home() / ".cargo" / "bin"),
    ]
    return shutil.which("webmint", path=os.pathsep.join(folders))


def require() -> str:
    if program := find():
        return program
    raise WebmintError(
        "The webmint program was not found. Install webmint's wheel into Hermes's Python with `pip install`, or run "
        "`cargo install --locked --path .` in a clone of webmint, or set WEBMINT_BIN to the program's path."
    )
