"""What depends on the user's machine: the cache folder, the cores and the shell."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

_PLAIN_IN_CMD = re.compile(r"[\w./\\:+-]+")


def cache_folder() -> Path:
    if chosen := os.environ.get("HARMONIZE_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("harmonize")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def shell_command(arguments: Iterable[object]) -> str:
    """A command to print, quoted so that the user can paste it: for cmd.exe on Windows, else for sh."""
    quote = _quote_for_cmd if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(argument)) for argument in arguments)


def _quote_for_cmd(argument: str) -> str:
    """cmd.exe reads the line first, and then the program's C runtime splits it into arguments."""
    if _PLAIN_IN_CMD.fullmatch(argument):
        return argument
    # cmd.exe expands %NAME% even inside quotes, so each % stands between quoted pieces, escaped.
    pieces = []
    for piece in argument.split("%"):
        # The runtime halves the backslashes before a quote, the closing one included.
        piece = re.sub(r'(\\+)("|\Z)', r"\1\1\2", piece)
        # A doubled quote is a literal one, and leaves cmd.exe inside the quotes, where & | < > are text.
        pieces.append('"' + piece.replace('"', '""') + '"')
    return "^%".join(pieces)
