"""A program for stacks_test.py, which finds lines by their comments."""

import ctypes
import sys
import threading
import time

cuda = ctypes.CDLL(sys.argv[1])


def launch():
    cuda.fakeCall(b"cuLaunchKernel")  # here: launch


class Daten:
    def __init__(self):
        self.größe = self.läuft()

    def läuft(self):
        time.sleep(0.005)  # here: sleep


def batches():
    for _ in range(30):
        yield Daten()  # here: generator


def on_other_thread():
    """What PyTorch's backward pass looks like: a thread with no frames makes the calls."""
    libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
    time.sleep(0.003)
    libc.pthread_create(ctypes.byref(thread), None, cuda.fakeCall, b"cuCtxSynchronize")
    libc.pthread_join(thread, None)


def train():
    scope = {}
    library = "/venv/site-packages/torch/autograd/__init__.py"
    exec(compile("def backward(run): run()", library, "exec"), scope)
    for _ in batches():
        list(map(lambda _: launch(), range(3)))  # here: lambda
        scope["backward"](on_other_thread)  # here: backward


def reuse_addresses():
    for number in range(50):
        scope = {"cuda": cuda}
        exec(compile("\n" * number + "cuda.fakeCall(b'cuLaunchKernel')", "made.py", "exec"), scope)


def serve():
    """Launches until standard input ends. Each line of it names another function to call."""

    def work():
        while not done.wait(0.002):
            launch()

    done = threading.Event()
    worker = threading.Thread(target=work)
    worker.start()
    print("ready", flush=True)
    for line in sys.stdin:
        cuda.fakeCall(line.strip().encode())
        print("called", flush=True)
    done.set()
    worker.join()


cuda.fakeInit()
globals()[sys.argv[2]]()
