"""The Django project, and one app for each kind of user."""

import os

# Our matrices are small, and NumPy's idle threads spin on cores that other processes need. It reads
# this when it is first imported, which every process does after importing this package.
os.environ.setdefault("OMP_NUM_THREADS", "1")
