"""The plugin as `hermes plugins install` loads it. The wheel installs only the package below."""

from .webmint_hermes import register

__all__ = ["register"]
