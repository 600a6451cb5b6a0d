"""`python -m lanecurve` is the `lanecurve` command."""

import sys

from lanecurve.cli import main

if __name__ == "__main__":
    sys.exit(main())
