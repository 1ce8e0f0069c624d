package dev.skipprflink.connector.aws;

import dev.skipprflink.job.io.DaemonThreads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/**
 * Writes an object from memory: in one PUT if it fits one part, and otherwise in parts that are
 * sent while the next is filled. It holds at most three parts. Failures are the client's own, and
 * after one the object can no longer be finished. Nobody else may write the same key.
 */
public final class ObjectUpload {
  /** All but the last part have this size, as R2 demands. */
  public static final int PART_BYTES = 8 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(ObjectUpload.class);
  private static final int FIRST_BUFFER_BYTES = 16 << 10;
  private static final int MAX_UNDER_WAY = 2;

  /** A task that is being cancelled must not wait long for a store that is down. */
  private static final Duration ABORT_TIMEOUT = Duration.ofSeconds(10);

  private static final ExecutorService SENDERS = DaemonThreads.pool("upload");

  private record Sending(ByteBuffer part, Future<CompletedPart> reply) {}

  private final S3Client s3;
  private final String bucket;
  private final String key;
  private final Deque<Sending> underWay = new ArrayDeque<>();
  private final List<CompletedPart> sent = new ArrayList<>();
  private ByteBuffer part = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
  private long size;
  private String uploadId;

  public ObjectUpload(S3Client s3, String bucket, String key) {
    this.s3 = s3;
    this.bucket = bucket;
    this.key = key;
  }

  /** Unlike the SDK's own bodies, it does not copy the bytes. */
  public static RequestBody body(byte[] content, int length) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(content, 0, length), length, "application/octet-stream");
  }

  public long size() {
    return size;
  }

  /** False once it has been finished or discarded, or has failed. */
  public boolean isOpen() {
    return part != null;
  }

  /** Takes all the bytes that remain. */
  public void write(ByteBuffer bytes) throws IOException {
    checkOpen();
    try {
      while (bytes.hasRemaining()) {
        if (!part.hasRemaining()) {
          makeRoom();
        }
        int length = Math.min(bytes.remaining(), part.remaining());
        part.put(bytes.slice(bytes.position(), length));
        bytes.position(bytes.position() + length);
        size += length;
      }
    } catch (IOException | RuntimeException e) {
      discard(); // Or finishing would publish an object with a part missing.
      throw e;
    }
  }

  /** Makes the object appear. */
  public void finish() throws IOException {
    checkOpen();
    try {
      if (uploadId == null) {
        s3.putObject(put -> put.bucket(bucket).key(key), body(part.array(), part.position()));
        PartBuffers.giveBack(part);
      } else {
        sendPart();
        while (!underWay.isEmpty()) {
          PartBuffers.giveBack(awaitOldest());
        }
        complete();
        uploadId = null;
      }
    } finally {
      discard();
    }
  }

  /** Drops what is unfinished, as far as it can. It never fails. */
  public void discard() {
    part = null;
    underWay.forEach(sending -> sending.reply().cancel(true));
    underWay.clear();
    String id = uploadId;
    uploadId = null;
    if (id != null) {
      // On another thread, because this one has been interrupted if its task was cancelled.
      CompletableFuture.runAsync(() -> abort(id), SENDERS).join();
    }
  }

  private void abort(String id) {
    try {
      s3.abortMultipartUpload(
          abort ->
              abort
                  .bucket(bucket)
                  .key(key)
                  .uploadId(id)
                  .overrideConfiguration(settings -> settings.apiCallTimeout(ABORT_TIMEOUT)));
    } catch (RuntimeException e) {
      LOG.info("Could not abort the upload of s3://{}/{}", bucket, key, e);
    }
  }

  private void makeRoom() throws IOException {
    if (part.capacity() < PART_BYTES) {
      part = PartBuffers.largerThan(part).put(part.flip());
      return;
    }
    if (uploadId == null) {
      uploadId = s3.createMultipartUpload(create -> create.bucket(bucket).key(key)).uploadId();
    }
    sendPart();
    boolean reuse = underWay.size() > MAX_UNDER_WAY || underWay.element().reply().isDone();
    part = reuse ? awaitOldest().clear() : PartBuffers.whole();
  }

  private void sendPart() {
    int number = sent.size() + underWay.size() + 1;
    UploadPartRequest request =
        UploadPartRequest.builder()
            .bucket(bucket)
            .key(key)
            .uploadId(uploadId)
            .partNumber(number)
            .build();
    RequestBody body = body(part.array(), part.position());
    Callable<CompletedPart> send =
        () ->
            CompletedPart.builder()
                .partNumber(number)
                .eTag(s3.uploadPart(request, body).eTag())
                .build();
    underWay.add(new Sending(part, SENDERS.submit(send)));
  }

  /** Returns the part's buffer, which is free again. */
  private ByteBuffer awaitOldest() throws IOException {
    try {
      sent.add(underWay.element().reply().get());
      return underWay.remove().part();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw (Error) e.getCause();
    }
  }

  private void complete() {
    try {
      s3.completeMultipartUpload(
          complete ->
              complete
                  .bucket(bucket)
                  .key(key)
                  .uploadId(uploadId)
                  .multipartUpload(all -> all.parts(sent)));
    } catch (RuntimeException e) {
      // After a lost reply the upload is gone, and the object is there.
      if (!isStored()) {
        throw e;
      }
    }
  }

  private boolean isStored() {
    try {
      return s3.headObject(head -> head.bucket(bucket).key(key)).contentLength() == size;
    } catch (RuntimeException e) {
      return false;
    }
  }

  private void checkOpen() throws IOException {
    if (!isOpen()) {
      throw new IOException("the upload of s3://" + bucket + "/" + key + " has ended");
    }
  }
}
