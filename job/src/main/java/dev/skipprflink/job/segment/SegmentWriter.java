package dev.skipprflink.job.segment;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skipprflink.job.batch.ArrowStreams;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.BlobStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes batches of any tables into one segment. Closing it unfinished discards the segment. */
public final class SegmentWriter implements Closeable {
  private final String name;
  private final BlobStore.Upload upload;
  private final ChecksummingChannel out;
  private final List<SegmentIndex.Frame> frames = new ArrayList<>();

  private final Map<String, Slice> slices = new LinkedHashMap<>();
  private final Map<String, BoundsCollector> bounds = new LinkedHashMap<>();
  private final Optional<FrameCompressor> compressor;
  private long size;

  public SegmentWriter(BlobStore blobs, String name) throws IOException {
    this(blobs, name, blobs.isRemote());
  }

  SegmentWriter(BlobStore blobs, String name, boolean compressed) throws IOException {
    this.name = name;
    this.upload = blobs.create(name);
    this.out = new ChecksummingChannel(upload);
    ByteBuffer header = ByteBuffer.allocate(SegmentIndex.HEADER_BYTES);
    byte version = compressed ? SegmentIndex.COMPRESSED_VERSION : SegmentIndex.PLAIN_VERSION;
    out.write(header.put(SegmentIndex.MAGIC.getBytes(US_ASCII)).put(version).flip());
    out.takeChecksum();
    this.compressor = compressed ? Optional.of(new FrameCompressor()) : Optional.empty();
  }

  /** A table has one slice in a segment, and a slice has one effect. */
  public boolean accepts(RowBatch batch) {
    Slice slice = slices.get(batch.table());
    return slice == null || slice.effect().equals(batch.effect());
  }

  /** Does not take ownership of the batch, which it must {@link #accepts accept}. */
  public void write(RowBatch batch) throws IOException {
    bounds.computeIfAbsent(batch.table(), table -> new BoundsCollector()).add(batch);
    long offset = out.position();
    long bytes;
    if (compressor.isPresent()) {
      bytes = compressor.get().compress(batch, out);
    } else {
      ArrowStreams.write(batch, out);
      bytes = out.position() - offset;
    }
    int length = Math.toIntExact(out.position() - offset);
    frames.add(
        new SegmentIndex.Frame(
            batch.table(), offset, length, batch.rowCount(), out.takeChecksum()));
    slices.merge(
        batch.table(),
        new Slice(batch.table(), name, batch.rowCount(), bytes, batch.effect()),
        (a, b) ->
            new Slice(a.table(), name, a.rows() + b.rows(), a.bytes() + b.bytes(), a.effect()));
    size += bytes;
  }

  /** The batches so far, before compression. */
  public long size() {
    return size;
  }

  /** Makes the segment durable, and returns what an entry must name to commit it. */
  public List<Slice> finish() throws IOException {
    for (Map.Entry<String, BoundsCollector> table : bounds.entrySet()) {
      long offset = out.position();
      int length = out.write(ByteBuffer.wrap(StoredJson.write(table.getValue().bounds())));
      frames.add(
          new SegmentIndex.Frame(
              SegmentIndex.boundsOf(table.getKey()), offset, length, 0, out.takeChecksum()));
    }
    byte[] index =
        StoredJson.write(new SegmentIndex(name, frames), Slice.formatVersion(slices.values()));
    out.write(ByteBuffer.wrap(index));
    ByteBuffer trailer = ByteBuffer.allocate(SegmentIndex.TRAILER_BYTES);
    out.write(trailer.putInt(index.length).put(SegmentIndex.MAGIC.getBytes(US_ASCII)).flip());
    out.flush();
    upload.finish();
    return List.copyOf(slices.values());
  }

  @Override
  public void close() throws IOException {
    compressor.ifPresent(FrameCompressor::close);
    upload.close();
  }
}
