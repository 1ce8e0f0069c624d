package dev.skipprflink.sql.gateway;

import dev.skipprflink.sql.catalog.SkipprCatalog;
import dev.skipprflink.sql.table.Pipelines;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.gateway.api.session.SessionEnvironment;
import org.apache.flink.table.gateway.api.session.SessionHandle;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.apache.flink.table.gateway.service.session.Session;
import org.apache.flink.table.gateway.service.session.SessionManagerImpl;
import org.apache.flink.util.IOUtils;

/** Flink's sessions, with our catalog as the current one, beside Flink's own in memory. */
final class GatewaySessions extends SessionManagerImpl {
  static final String CATALOG = "skippr";

  private final Pipelines pipelines;
  private final Set<SessionHandle> opened = new HashSet<>();

  GatewaySessions(Configuration settings, Pipelines pipelines) {
    super(new DefaultContext(settings, List.of()));
    this.pipelines = pipelines;
  }

  @Override
  public synchronized Session openSession(SessionEnvironment asked) {
    String builtIn = TableConfigOptions.TABLE_CATALOG_NAME.defaultValue();
    SessionEnvironment.Builder environment =
        SessionEnvironment.newBuilder()
            .setSessionEndpointVersion(asked.getSessionEndpointVersion())
            .addSessionConfig(asked.getSessionConfig())
            .registerCatalog(CATALOG, new SkipprCatalog(CATALOG, pipelines))
            .registerCatalog(
                builtIn,
                new GenericInMemoryCatalog(
                    builtIn, TableConfigOptions.TABLE_DATABASE_NAME.defaultValue()))
            .setDefaultCatalog(CATALOG);
    asked.getSessionName().ifPresent(environment::setSessionName);
    Session session = super.openSession(environment.build());
    opened.removeIf(handle -> !isSessionAlive(handle));
    opened.add(session.getSessionHandle());
    return session;
  }

  /** Flink would leave the sessions open, and with them their jobs on a cluster. */
  @Override
  public synchronized void stop() {
    opened.forEach(handle -> IOUtils.closeQuietly(() -> closeSession(handle)));
    super.stop();
  }
}
