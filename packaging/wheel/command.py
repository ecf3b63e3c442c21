#!python
"""The wheel's `spinney` command. It imports neither the package nor NumPy, so it starts at once."""

import importlib.util
import os
import signal
import sys

package = importlib.util.find_spec("spinney")
if package is None or package.origin is None:
    sys.exit("spinney: its Python package is not installed")
# Python ignores these, and the program would inherit that.
for number in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(number, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(package.origin), "bin", "spinney"), sys.argv)
