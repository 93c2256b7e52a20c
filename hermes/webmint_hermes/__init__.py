"""webmint for Hermes Agent: a shim that hands every call to `webmint mcp`."""

from typing import Any

from . import legacy
from .provider import WebmintProvider
from .schemas import SCHEMAS
from .tools import Tools


def register(ctx: Any) -> None:
    """Hermes calls this once, when it loads the plugin."""
    tools = Tools(ctx)
    for schema in SCHEMAS:
        # No `check_fn`: with the program missing, a tool must stay visible to say how to get it.
        ctx.register_tool(name=schema["name"], toolset="webmint", schema=schema, handler=tools.handler(schema["name"]))
    ctx.register_web_search_provider(WebmintProvider())
    ctx.register_cli_command("webmint", "Manage webmint's tools", legacy.add_arguments, legacy.run_command)
