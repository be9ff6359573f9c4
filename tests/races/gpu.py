"""For the scripts here, which need a GPU."""

import ctypes
import sys


def skip_without_gpu():
    try:
        has_gpu = ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        has_gpu = False
    if not has_gpu:
        print("skipped: needs a GPU")
        sys.exit(77)
