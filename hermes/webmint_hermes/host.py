"""What the plugin reads from Hermes. Hermes moves its internal modules, so each look-up has a fallback."""

import functools
import importlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any


def _internal(module: str, name: str) -> Callable[..., Any] | None:
    try:
        return getattr(importlib.import_module(module), name, None)
    except ImportError:
        return None


def project_folder() -> Path:
    """Where the tools live. It is outside the plugin's folder, which a reinstall deletes."""
    get_home = _internal("hermes_constants", "get_hermes_home")
    home = get_home() if get_home else os.environ.get("HERMES_HOME") or Path.home() / ".hermes"
    return Path(home) / "webmint"


@functools.cache
def allows_private_urls() -> bool:
    """Hermes has several settings for this, so ask it, once, about a private address. Nothing is requested."""
    if is_safe_url := _internal("tools.url_safety", "is_safe_url"):
        return bool(is_safe_url("http://127.0.0.1/"))
    return os.environ.get("HERMES_ALLOW_PRIVATE_URLS", "").strip().lower() in {"1", "true", "yes"}


def blocklist_message(url: str) -> str | None:
    """Why the user's `security.website_blocklist` forbids the URL, if it does."""
    check = _internal("tools.website_policy", "check_website_access")
    verdict = check(url) if check else None
    return str(verdict.get("message", "blocked by Hermes's website blocklist")) if verdict else None


def is_interrupted() -> bool:
    check = _internal("tools.interrupt", "is_interrupted")
    return bool(check and check())
