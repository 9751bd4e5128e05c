"""Lets torchrun start the command, as `-m skeleton_ar`."""

import sys

from skeleton_ar.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
