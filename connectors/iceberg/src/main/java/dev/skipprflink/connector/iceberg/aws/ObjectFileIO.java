package dev.skipprflink.connector.iceberg.aws;

import dev.skipprflink.connector.aws.Aws;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.SerializableSupplier;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Iceberg's {@link S3FileIO} on a shared client. It writes from memory where that one stages on
 * disk, and reads with fewer requests. Serialized, it holds the way to its client and no
 * credential.
 */
public final class ObjectFileIO extends S3FileIO {
  private static final long serialVersionUID = 1L;
  private static final String CLIENT = "skippr.s3-client";

  /** Where the client comes from, in whichever process asks. */
  public interface Access extends SerializableSupplier<S3Client> {}

  private final LateAccess access;
  private boolean hasWriteOptions;

  private static final class LateAccess implements Access {
    private static final long serialVersionUID = 1L;

    private Access given;

    @Override
    public S3Client get() {
      return given.get();
    }
  }

  /** For a catalog, which then passes it the {@link #catalogProperties}. */
  public ObjectFileIO() {
    this(new LateAccess());
  }

  /** {@code writeOptions} are properties of Iceberg's, such as {@code s3.sse.type}. */
  public ObjectFileIO(Access access, Map<String, String> writeOptions) {
    this();
    this.access.given = access;
    hasWriteOptions = !writeOptions.isEmpty();
    if (hasWriteOptions) {
      super.initialize(writeOptions);
    }
  }

  private ObjectFileIO(LateAccess access) {
    super(access, () -> null);
    this.access = access;
  }

  public static Access through(Aws aws) {
    return () -> new LentS3(aws.s3());
  }

  /** The properties that make a catalog reach its files this way. */
  public static Map<String, String> catalogProperties(Access access) {
    return Map.of(
        CatalogProperties.FILE_IO_IMPL,
        ObjectFileIO.class.getName(),
        CLIENT,
        Handover.give(access));
  }

  @Override
  public void initialize(Map<String, String> properties) {
    access.given = Handover.get(properties.get(CLIENT), Access.class);
  }

  @Override
  public InputFile newInputFile(String location) {
    return new ObjectInputFile(super.newInputFile(location), OptionalLong.empty());
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return length <= 0
        ? newInputFile(location)
        : new ObjectInputFile(super.newInputFile(location, length), OptionalLong.of(length));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return hasWriteOptions ? super.newOutputFile(location) : new ObjectOutputFile(this, location);
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    Deletion.of(locations, client());
  }

  /** It owns nothing, and so need not warn that nobody closed it. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  protected void finalize() {}
}
