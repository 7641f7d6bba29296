"""From the name that a user or a spec gives to the back end."""

from collections.abc import Sequence
from pathlib import Path

from harmonize.bundled_files import bundled, bundled_names
from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.machine import shell_command
from harmonize.parsers.commands import BUNDLED, CommandParser, read_parser_file
from harmonize.parsers.fast.backend import FastParser
from harmonize.parsers.interface import Parser
from harmonize.parsers.udpipe import Options, UDPipe

DEFAULT = "udpipe"
BUILT_IN = (DEFAULT, "fast")


def locate_parser(name: str, folder: Path = Path()) -> str:
    """A built-in or bundled name as it is, else the absolute path of a parser file in ``folder``.

    Our own names come first, so that no file lying about can stand in for one of them.
    """
    ours = [*BUILT_IN, *bundled_names(BUNDLED)]
    if name in ours:
        return name
    if not (path := folder / Path(name).expanduser()).is_file():
        raise HarmonizeError(f"unknown parser '{name}', and no such parser file. {did_you_mean(name, ours)}")
    return str(path.absolute())


def open_parsers(name: str, presets: Sequence[str], options: Options, *, may_run: bool) -> list[Parser]:
    """The back end that `locate_parser` found, once for each preset if it has presets."""
    if name == "udpipe":
        return [UDPipe(name, preset, options) for preset in presets]
    if name == "fast":
        return [FastParser(name)]
    is_bundled = name in bundled_names(BUNDLED)
    path = bundled(BUNDLED) / f"{name}.yaml" if is_bundled else Path(name)
    file = read_parser_file(path)
    if not may_run:
        commands = "".join(f"\n  {shell_command(command)}" for command in file.commands)
        cause = f"the spec would run these commands. If you trust them, pass --allow-commands{commands}"
        raise HarmonizeError(cause, path)
    return [
        CommandParser(path.stem, preset, file=file, folder=None if is_bundled else path.parent)
        for preset in (presets if file.has_presets else [""])
    ]
