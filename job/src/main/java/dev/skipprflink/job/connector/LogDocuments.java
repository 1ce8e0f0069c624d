package dev.skipprflink.job.connector;

import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.log.store.LogLocation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Small stored documents beside a log's entries, by their blobs' names. Failures are worded. */
public record LogDocuments(LogLocation log) {
  public <T> Optional<T> read(String name, Class<T> type) {
    try {
      return log.blobs()
          .get(name)
          .map(bytes -> StoredJson.read(bytes, type, log.describe() + "/" + name));
    } catch (IOException e) {
      throw log.cannot("read", e);
    }
  }

  public void write(String name, Object document) {
    try {
      log.blobs().put(name, StoredJson.write(document));
    } catch (IOException e) {
      throw log.cannot("write", e);
    }
  }

  /** The names include the folder. */
  public List<String> list(String folder) {
    try {
      return log.blobs().list(folder);
    } catch (IOException e) {
      throw log.cannot("read", e);
    }
  }

  public void delete(String name) {
    try {
      log.blobs().delete(name);
    } catch (IOException e) {
      throw log.cannot("write", e);
    }
  }
}
