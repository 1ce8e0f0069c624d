package dev.skipprflink.connector.file;

import dev.skipprflink.job.io.Sha256;
import dev.skipprflink.job.parts.Content;
import dev.skipprflink.job.parts.PartNote;
import dev.skipprflink.job.parts.Version;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * How a file is recognised again. It is kept in the note of the file's position.
 *
 * @param size how much of the file was handed out to be read; it ends at the end of a line
 * @param hash of the first and the last 16 KiB of that much, so that checking costs the same
 *     however large the file has grown
 * @param head the hash of the first KiB, or empty if there was less
 */
record Fingerprint(
    String name, String inode, long modifiedMicros, long size, String hash, String head)
    implements Version {
  private static final int WINDOW_BYTES = 16 << 10;
  private static final int HEAD_BYTES = 1 << 10;
  private static final int HASH_BYTES = 12;

  static Fingerprint of(ListedFile file, FileChannel channel, long size) throws IOException {
    return new Fingerprint(
        file.name(),
        file.inode(),
        file.modifiedMicros(),
        size,
        hash(channel, size),
        size < HEAD_BYTES ? "" : hash(channel, HEAD_BYTES));
  }

  static Fingerprint in(PartNote note) {
    return (Fingerprint) note.version();
  }

  /** Whether this source wrote the note. The pipeline may have had another before. */
  static boolean isIn(Map<String, String> note) {
    return note.containsKey("inode");
  }

  static Fingerprint fromNote(Map<String, String> note) {
    return new Fingerprint(
        note.get("name"),
        note.get("inode"),
        Long.parseLong(note.get("modified")),
        Long.parseLong(note.get("size")),
        note.get("hash"),
        note.getOrDefault("head", ""));
  }

  @Override
  public Map<String, String> toNote() {
    Map<String, String> note =
        new HashMap<>(
            Map.of(
                "name",
                name,
                "inode",
                inode,
                "modified",
                Long.toString(modifiedMicros),
                "size",
                Long.toString(size),
                "hash",
                hash));
    if (!head.isEmpty()) {
      note.put("head", head);
    }
    return note;
  }

  /** Whether the file is shorter than what was fingerprinted, but starts as that did. */
  boolean mayStartWith(ListedFile file, FileChannel channel) throws IOException {
    return file.size() >= HEAD_BYTES
        && file.size() < size
        && head.equals(hash(channel, HEAD_BYTES));
  }

  /** Whether the listing alone shows that this is the file, untouched. */
  boolean isUntouched(ListedFile file) {
    return size == file.size()
        && modifiedMicros == file.modifiedMicros()
        && inode.equals(file.inode());
  }

  /** Whether the file still starts with what was fingerprinted. */
  boolean isPrefixOf(FileChannel channel) throws IOException {
    return channel.size() >= size && hash.equals(hash(channel, size));
  }

  private static String hash(FileChannel channel, long size) throws IOException {
    MessageDigest digest = Sha256.newDigest();
    long headEnd = Math.min(size, WINDOW_BYTES);
    Content content = new FileContent(channel);
    digest.update(content.read(0, headEnd));
    digest.update(content.read(Math.max(headEnd, size - WINDOW_BYTES), size));
    return HexFormat.of().formatHex(digest.digest(), 0, HASH_BYTES);
  }
}
