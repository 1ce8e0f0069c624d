package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Secret;
import dev.skipprflink.config.Setting;
import dev.skipprflink.config.TextOrSecret;
import dev.skipprflink.config.Transform;
import dev.skipprflink.connector.iceberg.rest.RestPlace;
import dev.skipprflink.connector.iceberg.rest.StorageAccess;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.TaskEnvironment;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** The {@code IcebergRest} sink: tables in any catalog that speaks Iceberg's REST protocol. */
public final class IcebergRestSink implements Connector.ForSink {
  private static final Set<String> OWN_KEYS = Set.of("uri", "warehouse", "token", "credential");
  private static final Pattern SECRET_PROPERTY =
      Pattern.compile("(?i).*(secret|password|authorization|api-key|[.-]token$).*");

  /** The block under {@code IcebergRest}. */
  public record Settings(
      @Setting(description = "The catalog's URL, without /v1.") String uri,
      @Setting(
              description =
                  "What the catalog calls the warehouse: a name, or for S3 Tables an ARN.")
          Optional<String> warehouse,
      @Setting(
              description =
                  "The Iceberg namespace, with dots between its levels. Created if missing.",
              defaultValue = "default")
          String namespace,
      @Setting(description = "A bearer token.") Optional<Secret> token,
      @Setting(description = "An OAuth client's id and secret, as id:secret.")
          Optional<Secret> credential,
      @Setting(
              description =
                  "How table files are reached: with keys that the catalog vends, with requests that it signs, or with your own AWS credentials.",
              choices = {"vended", "signed", "own"},
              defaultValue = "vended")
          String storageAccess,
      @Setting(
              description =
                  "Further properties of Iceberg's REST client. A value that is a whole ${NAME} stays secret.",
              defaultValue = "{}")
          Map<String, TextOrSecret> properties,
      @Setting(description = "How tables are treated.", inline = true) TableSettings tables)
      implements ConnectorSettings {

    @Override
    public void check(BiConsumer<String, String> problem) {
      Warehouses.checkUrl("uri", uri, problem);
      if (!namespace.matches("[^./\\\\?#\\p{Cntrl}]++(\\.[^./\\\\?#\\p{Cntrl}]++)*+")) {
        problem.accept(
            "namespace",
            "'"
                + namespace
                + "' cannot name a namespace; use letters, digits and '_', with '.' between levels");
      }
      if (token.isPresent() && credential.isPresent()) {
        problem.accept("credential", "give token or credential, not both");
      }
      properties.forEach((name, value) -> checkProperty(name, value, problem));
    }

    @Override
    public boolean replacesPartitions() {
      return true;
    }

    @Override
    public void checkTransform(Transform transform, BiConsumer<String, String> problem) {
      Warehouses.checkTransform(transform, problem);
    }

    @Override
    public Optional<String> exclusiveTarget() {
      return Optional.of(
          baseUri() + " warehouse " + warehouse.orElse("") + ", namespace " + namespace);
    }

    private String baseUri() {
      return uri.strip().replaceFirst("/+$", "");
    }

    private static void checkProperty(
        String name, TextOrSecret value, BiConsumer<String, String> problem) {
      if (OWN_KEYS.contains(name)) {
        problem.accept("properties", name + " is a key of its own; move it out of properties");
      } else if (SECRET_PROPERTY.matcher(name).matches() && !(value instanceof Secret)) {
        problem.accept(
            "properties",
            "the property '" + name + "' is a secret, and must be a whole ${NAME} reference");
      }
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SINK, "IcebergRest", Settings.class);
  }

  @Override
  public Destination destination(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    return IcebergDestination.of(
        lake(settings, context.environment()), settings.namespace(), settings.tables(), context);
  }

  static Lake lake(Settings settings, TaskEnvironment environment) {
    Map<String, TextOrSecret> properties = new HashMap<>(settings.properties());
    settings
        .warehouse()
        .ifPresent(name -> properties.put("warehouse", new TextOrSecret.Literal(name)));
    settings.token().ifPresent(token -> properties.put("token", token));
    settings.credential().ifPresent(credential -> properties.put("credential", credential));
    return new RestLake(
        RestPlace.of(
            settings.baseUri(),
            properties,
            StorageAccess.valueOf(settings.storageAccess().toUpperCase(Locale.ROOT)),
            environment));
  }
}
