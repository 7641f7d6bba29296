"""The command line. Command files import the library inside their functions, so ``--help`` stays quick."""

import gc
import io
import os
import signal
import sys


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads is half of NumPy's import time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    gc.set_threshold(50_000)
    from harmonize.cli.app import app

    app(prog_name="harmonize")
