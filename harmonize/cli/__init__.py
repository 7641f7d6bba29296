"""The command line. Command files import the library inside their functions, so ``--help`` stays quick."""

import gc
import io
import os
import signal
import sys


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads is half of NumPy's import time
    # UTF-8 whatever the locale, and buffered, since an unbuffered write may stop short without an error.
    sys.stdout = open(1, "w", encoding="utf-8", errors="surrogateescape", closefd=False)  # noqa: SIM115
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="surrogateescape")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    gc.set_threshold(50_000)
    bytes(
        31 << 20
    )  # once glibc has freed a block this large, it reuses arrays' memory and stops remapping it
    from harmonize.cli.app import app

    app(prog_name="harmonize")
