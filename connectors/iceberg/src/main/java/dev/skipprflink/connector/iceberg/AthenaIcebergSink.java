package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Setting;
import dev.skipprflink.config.Transform;
import dev.skipprflink.connector.aws.PlaceSettings;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.Destination;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * The {@code AthenaIceberg} sink: Iceberg tables in the Glue Data Catalog, where Athena finds them.
 */
public final class AthenaIcebergSink implements Connector.ForSink {
  /** The block under {@code AthenaIceberg}. */
  public record Settings(
      @Setting(description = "Where the tables' files go: s3://bucket/prefix.") String warehouse,
      @Setting(
              description =
                  "The Glue database, which is the Iceberg namespace. Created if missing.")
          String glueDatabaseName,
      @Setting(
              description =
                  "The Athena workgroup. No command runs an Athena query, so it is only recorded here.")
          String athenaWorkgroupName,
      @Setting(
              description =
                  "The bare name of the bucket for Athena's results. Nothing is written to it.")
          String athenaResultsS3Bucket,
      @Setting(description = "The region of Glue.") Optional<String> region,
      @Setting(description = "The Glue catalog's id; by default, the account's own.")
          Optional<String> catalogId,
      @Setting(description = "How table files are reached: type s3, the default, or r2.")
          Optional<ObjectStore> objectStore,
      @Setting(description = "How tables are treated.", inline = true) TableSettings tables)
      implements ConnectorSettings {

    @Override
    public void check(BiConsumer<String, String> problem) {
      Warehouses.checkBucket(warehouse, problem);
      PlaceSettings.checkGlueDatabase(glueDatabaseName, problem);
      if (athenaResultsS3Bucket.contains("/")) {
        problem.accept(
            "athena_results_s3_bucket",
            "athena_results_s3_bucket must be a bucket's bare name, not '"
                + athenaResultsS3Bucket
                + "'");
      }
      if (objectStore.filter(ObjectStore::isFile).isPresent()) {
        problem.accept(
            "object_store", "object_store type 'file' does not work with Glue; use s3 or r2");
      }
    }

    @Override
    public boolean replacesPartitions() {
      return true;
    }

    @Override
    public void checkTransform(Transform transform, BiConsumer<String, String> problem) {
      Warehouses.checkTransform(transform, problem);
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SINK, "AthenaIceberg", Settings.class);
  }

  @Override
  public Destination destination(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    return IcebergDestination.of(
        AwsLakes.glue(settings, context), settings.glueDatabaseName(), settings.tables(), context);
  }
}
