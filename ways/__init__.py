import sys

if sys.platform == "win32":
    sys.exit("ways: native Windows is not supported; install and run it in WSL")
