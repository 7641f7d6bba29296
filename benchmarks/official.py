"""The official validator, run on whole texts as its own command does: the reference for our checks."""

import io
from functools import cache

from udtools.validator import Validator


@cache
def _validator(language, level):
    return Validator(lang=language, level=level, output=None)


def official_errors(text, language="ud", level=5):
    state = _validator(language, level).validate_file_handle(io.StringIO(text))
    return [incident for incident in state.error_tracker if incident.is_error()]
