"""The entry point of bench/soak."""

import sys

from endurance import volumes

if __name__ == "__main__":
    if sys.platform != "linux":
        sys.exit("bench/soak needs Linux.")
    # The system refuses this to a process with threads, and importing Arrow starts some.
    may_mount = volumes.isolate()

    from endurance import command

    sys.exit(command.main(may_mount))
