"""`python -m lanecurve`."""

import sys

from lanecurve.cli import main

if __name__ == "__main__":
    sys.exit(main())
