package dev.skipprflink.config;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The keys of the {@code skippr} section that are to be written. */
public record EngineChange(
    Optional<String> workspace,
    Optional<String> tenant,
    Optional<String> storageMode,
    Optional<String> skipprS3Bucket,
    Optional<String> walS3Bucket,
    Optional<String> storeType,
    Optional<String> storeName) {

  Map<String, Object> keys() {
    if (storeName.isPresent() && storeType.isEmpty()) {
      throw new SkipprException("--store-name requires --store-type, as the two are set together.");
    }
    Map<String, Object> keys = new LinkedHashMap<>();
    workspace.ifPresent(value -> keys.put("workspace", value));
    tenant.ifPresent(value -> keys.put("tenant", value));
    storageMode.ifPresent(value -> keys.put(EngineSettings.STORAGE_MODE_KEY, value));
    skipprS3Bucket.ifPresent(value -> keys.put(EngineSettings.BUCKET_KEY, value));
    walS3Bucket.ifPresent(value -> keys.put("wal_s3_bucket", value));
    if (storeType.isPresent()) {
      Map<String, Object> store = new LinkedHashMap<>(Map.of("type", storeType.get()));
      storeName.ifPresent(value -> store.put("name", value));
      keys.put("store", store);
    }
    return keys;
  }
}
