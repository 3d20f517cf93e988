"""A Windows job: a process and all that it starts, which end together."""

import ctypes
import sys
from ctypes.wintypes import HANDLE

assert sys.platform == "win32"  # which also tells mypy to stop here on other systems

# From Windows's headers.
SUSPENDED = 0x4
PROCESS_ALL_ACCESS = 0x1FFFFF
EXTENDED_LIMITS, EXTENDED_LIMITS_BYTES, LIMIT_FLAGS_AT = 9, 144, 16
KILL_ON_CLOSE = 0x2000

_kernel, _nt = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("ntdll")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE


class Job:
    """It also ends when our own process does, even if that is killed."""

    def __init__(self, pid: int) -> None:
        """Take in a process that was made SUSPENDED, so that it has started no other. Resume it."""
        self._handle = HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = ctypes.create_string_buffer(EXTENDED_LIMITS_BYTES)
        ctypes.c_uint32.from_buffer(limits, LIMIT_FLAGS_AT).value = KILL_ON_CLOSE
        _checked(
            _kernel.SetInformationJobObject(self._handle, EXTENDED_LIMITS, limits, len(limits))
        )
        process = HANDLE(_checked(_kernel.OpenProcess(PROCESS_ALL_ACCESS, False, pid)))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
            if status := _nt.NtResumeProcess(process):
                raise ctypes.WinError(_nt.RtlNtStatusToDosError(status))
        finally:
            _kernel.CloseHandle(process)

    def end(self) -> None:
        _kernel.TerminateJobObject(self._handle, 1)
        _kernel.CloseHandle(self._handle)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
