"""`python -m graphkiln` runs the program that lies in the package."""

import os
import signal
import sys

# Python ignores these two, and the program would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(__file__), "graphkiln"), ["graphkiln", *sys.argv[1:]])
