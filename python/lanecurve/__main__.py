"""`python -m lanecurve`."""

import sys

from lanecurve.cli import main

_run = main  # the scripts that pip wrote for 0.1.0 name this

if __name__ == "__main__":
    sys.exit(main())
