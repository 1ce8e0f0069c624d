package dev.skipprflink.sql.catalog;

import dev.skipprflink.config.Config;
import dev.skipprflink.config.ConfigLoader;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.Overrides;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Connectors;
import dev.skipprflink.sql.table.Pipelines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.slf4j.LoggerFactory;

/**
 * {@code CREATE CATALOG lake WITH ('type'='skippr', 'config'='skippr.yml')}. No option holds a
 * secret: the config names variables, and each process looks them up for itself.
 */
public final class SkipprCatalogFactory implements CatalogFactory {
  static final String TYPE = "skippr";

  private static final ConfigOption<String> CONFIG =
      ConfigOptions.key("config").stringType().noDefaultValue();
  private static final ConfigOption<String> WORKING_DIRECTORY =
      ConfigOptions.key("working-directory").stringType().noDefaultValue();

  @Override
  public String factoryIdentifier() {
    return TYPE;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(CONFIG);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(WORKING_DIRECTORY);
  }

  @Override
  public Catalog createCatalog(Context context) {
    FactoryUtil.CatalogFactoryHelper helper = FactoryUtil.createCatalogFactoryHelper(this, context);
    helper.validate();
    ReadableConfig options = helper.getOptions();
    Path file = Path.of(options.get(CONFIG)).toAbsolutePath();
    if (!Files.isRegularFile(file)) {
      throw new SkipprException(
          "The catalog's option 'config' names "
              + file
              + ", which is not a file on the machine of the SQL session.");
    }
    // A gateway's own working directory has nothing to do with the pipelines.
    Path directory =
        options
            .getOptional(WORKING_DIRECTORY)
            .map(Path::of)
            .orElse(file.resolveSibling(""))
            .toAbsolutePath();
    Connectors connectors = new Connectors();
    Config config =
        ConfigLoader.load(
            directory,
            Environment.of(System.getenv()),
            Overrides.NONE.withConfigFile(file),
            connectors.types());
    config.warnings().forEach(LoggerFactory.getLogger(SkipprCatalogFactory.class)::warn);
    return new SkipprCatalog(
        context.getName(),
        new Pipelines(config.pipelineNames(), name -> connectors.bind(config, name, directory)));
  }
}
