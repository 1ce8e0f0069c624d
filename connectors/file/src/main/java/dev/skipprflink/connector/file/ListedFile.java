package dev.skipprflink.connector.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * A file as a listing saw it.
 *
 * @param name its path below the source's folder
 * @param inode what stays the same when it is renamed; empty where the system has no such thing
 */
record ListedFile(Path path, String name, long size, long modifiedMicros, String inode) {
  static ListedFile of(Path path, String name, BasicFileAttributes attributes) {
    return new ListedFile(
        path,
        name,
        attributes.size(),
        attributes.lastModifiedTime().to(TimeUnit.MICROSECONDS),
        Objects.toString(attributes.fileKey(), ""));
  }

  /** Whether the name has gone to another file, or the file has shrunk, since the listing. */
  boolean isReplaced() throws IOException {
    ListedFile now = of(path, name, Files.readAttributes(path, BasicFileAttributes.class));
    return !now.inode.equals(inode) || now.size < size;
  }
}
