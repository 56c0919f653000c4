"""Install real agent clients, and test pu with them. It needs Linux, with `unshare`, `ip` and npm.

Arguments that are not listed here go to pytest: `python3 -m tests.clients --only codex -x`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.clients.packages import ISOLATE, PACKAGES, install

HERE = Path(__file__).resolve().parent


def main():
    parser = argparse.ArgumentParser(prog="python3 -m tests.clients", description=__doc__, allow_abbrev=False)
    parser.add_argument("--only", nargs="+", choices=PACKAGES, default=list(PACKAGES), help="the default is all")
    args, passed_on = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        if subprocess.call([ISOLATE, scratch, "/usr/bin", "true"]):
            sys.exit("No client is run without isolation. It needs `unshare` and `ip`, and root or user namespaces.")
    try:
        for name in args.only:
            install(PACKAGES[name])
    except subprocess.CalledProcessError as error:
        sys.exit(f"Cannot install {name}: {Path(error.cmd[0]).name} failed, as it says above.")
    run_tests = [sys.executable, HERE.parent / "run", HERE, *passed_on]
    return subprocess.call(run_tests, env=os.environ | {"REAL_CLIENTS": " ".join(args.only)})


if __name__ == "__main__":
    sys.exit(main())
