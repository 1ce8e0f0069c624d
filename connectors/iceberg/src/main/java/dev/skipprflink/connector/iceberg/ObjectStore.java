package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.CheckedSettings;
import dev.skipprflink.config.Secret;
import dev.skipprflink.config.Setting;
import dev.skipprflink.config.Variants;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The block under {@code object_store}. */
@Variants(
    name = "WarehouseObjectStore",
    key = "type",
    value =
        @Variants.Keys(
            choice = "r2",
            required = {"endpoint", "access_key_id", "secret_access_key"},
            optional = {"region", "path_style"}))
public record ObjectStore(
    @Setting(
            description =
                "How table files are reached. r2 is Cloudflare R2, or any S3 store with keys of its own.",
            choices = {"s3", "file", "r2"})
        String type,
    @Setting(description = "For r2, required: the endpoint.") Optional<String> endpoint,
    @Setting(description = "For r2, required: the access key id.") Optional<String> accessKeyId,
    @Setting(description = "For r2, required: the secret access key.")
        Optional<Secret> secretAccessKey,
    @Setting(description = "For r2: the region; auto by default.") Optional<String> region,
    @Setting(description = "For r2: whether the bucket goes in the path; true by default.")
        Optional<Boolean> pathStyle)
    implements CheckedSettings {

  @Override
  public void check(BiConsumer<String, String> problem) {
    Map<String, Optional<?>> keys = new LinkedHashMap<>();
    keys.put("endpoint", endpoint);
    keys.put("access_key_id", accessKeyId);
    keys.put("secret_access_key", secretAccessKey);
    if (isR2()) {
      keys.forEach(
          (key, value) -> {
            if (value.isEmpty()) {
              problem.accept("type", "object_store type 'r2' needs " + key);
            }
          });
      endpoint.ifPresent(url -> Warehouses.checkUrl("endpoint", url, problem));
      return;
    }
    keys.put("region", region);
    keys.put("path_style", pathStyle);
    keys.forEach(
        (key, value) -> {
          if (value.isPresent()) {
            problem.accept(
                key, key + " belongs to object_store type 'r2'; change the type, or remove it");
          }
        });
  }

  boolean isFile() {
    return type.equals("file");
  }

  boolean isR2() {
    return type.equals("r2");
  }
}
