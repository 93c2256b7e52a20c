"""Offers to import the tools that webmint 0.1, the Python plugin, minted."""

import argparse
import subprocess

from . import host, program
from .program import WebmintError
from .server import Json, call

# It ends the offer for a tool that the import renamed or skipped, or that the user has removed since.
IMPORTED = "tools-imported"


def offer() -> str | None:
    """A sentence for the agent, while some of 0.1's tools are not in the project."""
    project = host.project_folder()
    old = sorted(path.parent.name for path in project.glob("tools/*/tool.json"))
    waiting = [name for name in old if not (project / "specs" / f"{name}.json").exists()]
    if not waiting or (project / IMPORTED).exists():
        return None
    return (
        f"These tools from webmint 0.1 are not imported yet: {', '.join(waiting)}. Ask the user, then call "
        "webmint_setup with import_tools=true. The user can also run `hermes webmint import`."
    )


def import_tools() -> Json:
    # The server makes the project when it starts.
    call("webmint_list", {})
    project = host.project_folder()
    command = [program.require(), "import", str(project / "tools")]
    done = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8", errors="replace", check=False)
    ok, report = done.returncode == 0, (done.stdout + done.stderr).strip()
    if ok:
        (project / IMPORTED).touch()
    return {"ok": ok, "success": ok, "report" if ok else "error": report}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["import"], help="bring in the tools that webmint 0.1 minted")


def run_command(_arguments: argparse.Namespace) -> None:
    try:
        result = import_tools()
    except WebmintError as error:
        raise SystemExit(str(error)) from error
    if not result["ok"]:
        raise SystemExit(result["error"])
    print(result["report"])
