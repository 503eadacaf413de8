"""The `puzzlemill` command, which is also `python -m puzzlemill`."""

import shutil
import signal
import sys
import sysconfig
from pathlib import Path

from . import _native


def main() -> int:
    """Do what the process's arguments say, and return the exit status."""
    # Python's own handler would hold Ctrl-C back until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main([_installed_command(), *sys.argv[1:]])


def _installed_command() -> str:
    """The path by which the jobs of `submit` can start this command again."""
    started = Path(sys.argv[0])
    if started.stem == "puzzlemill":
        return str(started.absolute())
    scripts = sysconfig.get_path("scripts")
    return shutil.which("puzzlemill", path=scripts) or shutil.which("puzzlemill") or "puzzlemill"


if __name__ == "__main__":
    sys.exit(main())
