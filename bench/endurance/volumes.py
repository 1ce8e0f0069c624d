"""Small file systems that only this process and its children see, so that they can be filled."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LIBC = ctypes.CDLL(None, use_errno=True)
_REMOUNT = 1 << 5
_PRIVATE_THROUGHOUT = 1 << 18 | 1 << 14
_BYTES = 1 << 30


def isolate() -> bool:
    """Says whether the system lets us mount. Call it before any thread starts."""
    user, group = os.getuid(), os.getgid()
    try:
        os.unshare(os.CLONE_NEWNS | (os.CLONE_NEWUSER if user else 0))
        if user:
            Path("/proc/self/setgroups").write_text("deny")
            Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
            Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
        _mount(Path("/"), _PRIVATE_THROUGHOUT, "")
    except OSError:
        return False
    return True


@contextmanager
def mounted(folder: Path) -> Iterator[None]:
    _mount(folder, 0, f"size={_BYTES}")
    try:
        yield
    finally:
        _LIBC.umount2(bytes(folder), 2)


@contextmanager
def full(folder: Path, free_bytes: int) -> Iterator[None]:
    """Shrinks the file system to what it holds, and so much more."""
    while True:
        usage = os.statvfs(folder)
        used = (usage.f_blocks - usage.f_bfree) * usage.f_frsize
        try:
            _mount(folder, _REMOUNT, f"size={used + free_bytes}")
            break
        except OSError:
            if os.statvfs(folder).f_bfree == usage.f_bfree:  # Else it grew meanwhile.
                raise
    try:
        yield
    finally:
        _mount(folder, _REMOUNT, f"size={_BYTES}")


def _mount(folder: Path, flags: int, options: str) -> None:
    if _LIBC.mount(b"soak", bytes(folder), b"tmpfs", ctypes.c_ulong(flags), options.encode()):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(folder))
