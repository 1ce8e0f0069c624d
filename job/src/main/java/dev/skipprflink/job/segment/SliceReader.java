package dev.skipprflink.job.segment;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.luben.zstd.ZstdException;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.batch.ArrowStreams;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.io.DamagedException;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.LogLocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.OutOfMemoryException;

/** Reads the batches of one slice, in order. No byte is used before its checksum has matched. */
public final class SliceReader implements AutoCloseable {
  /** A smaller index is parsed in less time than one of its batches. */
  private static final int CACHED_INDEX_BYTES = 4096;

  private final LogLocation log;
  private final Slice slice;
  private final String what;
  private final SeekableByteChannel channel;
  private Iterator<SegmentIndex.Frame> frames;
  private boolean compressed;

  public SliceReader(LogLocation log, Slice slice) {
    this.log = log;
    this.slice = slice;
    this.what = log.describe() + "/" + slice.segment();
    try {
      this.channel = log.blobs().open(slice.segment());
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Lends each batch of the slice. */
  public static void forEach(LogLocation log, Slice slice, Consumer<RowBatch> action) {
    try (SliceReader reader = new SliceReader(log, slice)) {
      for (Optional<RowBatch> next = reader.next(); next.isPresent(); next = reader.next()) {
        try (RowBatch batch = next.get()) {
          action.accept(batch);
        }
      }
    }
  }

  /** What the slice's columns may hold. None of its rows are read. */
  public static SliceBounds bounds(LogLocation log, Slice slice) {
    try (SliceReader reader = new SliceReader(log, slice)) {
      return reader.readBounds();
    }
  }

  /** The next batch, which the caller must close; nothing after the last. */
  public Optional<RowBatch> next() {
    try {
      if (frames == null) {
        frames = readIndex().getOrDefault(slice.table(), List.of()).iterator();
      }
      return frames.hasNext()
          ? Optional.of(read(frames.next()).with(slice.effect()))
          : Optional.empty();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw IoFailures.cannot("close " + what, e);
    }
  }

  private SkipprException unreadable(IOException failure) {
    if (!(failure instanceof NoSuchFileException)) {
      return IoFailures.cannot("read " + what, failure);
    }
    LogState now = Log.open(log).state();
    return now.head().number() == 0 || now.holds(slice.segment())
        ? new DamagedException(what, "the file is missing")
        : DamagedException.reclaimed(what);
  }

  private SliceBounds readBounds() {
    try {
      List<SegmentIndex.Frame> found = readIndex().get(SegmentIndex.boundsOf(slice.table()));
      if (found == null) {
        return SliceBounds.UNKNOWN;
      }
      ByteBuffer document =
          readAt(found.get(0).offset(), ByteBuffer.allocate(found.get(0).length()));
      return StoredJson.read(document.array(), SliceBounds.class, what);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The segment's frames by table. */
  private Map<String, List<SegmentIndex.Frame>> readIndex() throws IOException {
    long size = channel.size();
    ByteBuffer header = readAt(0, ByteBuffer.allocate(SegmentIndex.HEADER_BYTES));
    expectMagic(header);
    int version = Byte.toUnsignedInt(header.get());
    DamagedException.checkVersion(what, version, SegmentIndex.COMPRESSED_VERSION);
    compressed = version == SegmentIndex.COMPRESSED_VERSION;

    long trailerOffset = size - SegmentIndex.TRAILER_BYTES;
    ByteBuffer trailer = readAt(trailerOffset, ByteBuffer.allocate(SegmentIndex.TRAILER_BYTES));
    int length = trailer.getInt();
    expectMagic(trailer);
    if (version == 0 || length < 0 || length > trailerOffset) {
      throw new DamagedException(what, "its header or trailer is wrong");
    }
    Map<String, List<SegmentIndex.Frame>> byTable = framesByTable(trailerOffset - length, length);
    List<SegmentIndex.Frame> mine = byTable.getOrDefault(slice.table(), List.of());
    if (mine.stream().mapToLong(SegmentIndex.Frame::rows).sum() != slice.rows()) {
      throw anotherSegment();
    }
    return byTable;
  }

  private Map<String, List<SegmentIndex.Frame>> framesByTable(long offset, int length)
      throws IOException {
    Optional<Map<String, List<SegmentIndex.Frame>>> known = IndexCache.SHARED.get(what);
    if (known.isPresent()) {
      return known.get();
    }
    byte[] document = readAt(offset, ByteBuffer.allocate(length)).array();
    SegmentIndex index =
        StoredJson.read(document, SegmentIndex.class, what, StoredJson.CHANGES_VERSION);
    if (!index.segment().equals(slice.segment())) {
      throw anotherSegment();
    }
    if (!index.frames().stream().allMatch(frame -> frame.liesBefore(offset))) {
      throw new DamagedException(what, "its index names bytes that it does not have");
    }
    Map<String, List<SegmentIndex.Frame>> byTable =
        index.frames().stream()
            .collect(
                Collectors.groupingBy(SegmentIndex.Frame::table, Collectors.toUnmodifiableList()));
    if (length >= CACHED_INDEX_BYTES) {
      IndexCache.SHARED.put(what, byTable);
    }
    return byTable;
  }

  private DamagedException anotherSegment() {
    return new DamagedException(what, "it is not the segment that the log names");
  }

  private RowBatch read(SegmentIndex.Frame frame) throws IOException {
    try (ArrowBuf bytes = RowBatch.ALLOCATOR.buffer(frame.length())) {
      CRC32C crc = new CRC32C();
      crc.update(readAt(frame.offset(), bytes.nioBuffer(0, frame.length())));
      if (crc.getValue() != frame.crc32c()) {
        throw new DamagedException(
            what, "the checksum of the batch at byte " + frame.offset() + " is wrong");
      }
      RowBatch batch = parse(frame, bytes);
      if (batch.rowCount() != frame.rows()) {
        batch.close();
        throw damaged(frame, "has other rows than the index says", null);
      }
      return batch;
    }
  }

  private RowBatch parse(SegmentIndex.Frame frame, ArrowBuf bytes) {
    try {
      return compressed
          ? FrameCompressor.expand(slice.table(), bytes, frame.length(), slice.bytes())
          : ArrowStreams.read(slice.table(), bytes, frame.length());
    } catch (ZstdException e) {
      throw damaged(frame, "does not decompress", e);
    } catch (OutOfMemoryException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw damaged(frame, "is malformed", e);
    }
  }

  private DamagedException damaged(SegmentIndex.Frame frame, String how, Exception cause) {
    return new DamagedException(what, "the batch at byte " + frame.offset() + " " + how, cause);
  }

  private ByteBuffer readAt(long offset, ByteBuffer target) throws IOException {
    channel.position(Math.max(offset, 0));
    while (target.hasRemaining()) {
      if (offset < 0 || channel.read(target) < 0) {
        throw new DamagedException(what, "the file is cut short");
      }
    }
    return target.flip();
  }

  private void expectMagic(ByteBuffer bytes) {
    byte[] magic = new byte[SegmentIndex.MAGIC.length()];
    bytes.get(magic);
    if (!SegmentIndex.MAGIC.equals(new String(magic, US_ASCII))) {
      throw new DamagedException(what, "the file is cut short or overwritten");
    }
  }
}
