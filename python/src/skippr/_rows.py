"""A call's result as Arrow batches."""

import pyarrow as pa

from skippr._call import Call


class _Stream:
    """The file that pyarrow reads. Each read gets memory of its own, which batches then keep."""

    closed = False

    def __init__(self, call: Call) -> None:
        self._call = call

    def read(self, size: int) -> pa.Buffer:
        buffer = pa.allocate_buffer(size)
        return buffer.slice(0, self._call.read_arrow(memoryview(buffer).cast("B")))

    def close(self) -> None:
        self._call.close()

    def __del__(self) -> None:
        self._call.abandon()


class BatchReader(pa.ipc.RecordBatchStreamReader):  # type: ignore[misc]
    """Closing it, or letting go of it, ends the statement."""

    def __init__(self, call: Call) -> None:
        self._call = call
        super().__init__(_Stream(call))

    def close(self) -> None:
        self._call.close()
