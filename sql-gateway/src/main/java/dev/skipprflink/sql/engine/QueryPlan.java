package dev.skipprflink.sql.engine;

import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.planner.Corrections;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.config.Lex;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.sql.parser.impl.FlinkSqlParserImpl;
import org.apache.flink.sql.parser.validate.FlinkSqlConformance;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;

/** A query that Flink's planner has accepted. */
final class QueryPlan {
  /** Flink's own parser, except that names ignore case and have any length. */
  static final SqlParser.Config PARSER =
      SqlParser.config()
          .withParserFactory(FlinkSqlParserImpl.FACTORY)
          .withConformance(FlinkSqlConformance.DEFAULT)
          .withLex(Lex.JAVA)
          .withCaseSensitive(false)
          .withIdentifierMaxLength(Integer.MAX_VALUE);

  private final StreamExecutionEnvironment streams;
  private final StreamTableEnvironment environment;
  private final Table table;

  QueryPlan(FlinkQuery query, Map<TableName, ScannedTable> tables, Configuration settings) {
    streams = new StreamExecutionEnvironment(settings);
    environment =
        StreamTableEnvironment.create(
            streams, EnvironmentSettings.newInstance().withConfiguration(settings).build());
    Corrections.install(environment.getConfig(), PARSER);
    register(new PipelineCatalog(tables, query.usedColumns()));
    if (query.calls(DateDiff.NAME)) {
      environment.createTemporarySystemFunction(DateDiff.NAME, DateDiff.class);
    }
    table = environment.sqlQuery(query.text());
  }

  RowType rowType() {
    return (RowType) table.getResolvedSchema().toPhysicalRowDataType().getLogicalType();
  }

  String explain() {
    return table.explain();
  }

  StreamGraph job(Consumer<DataStream<RowData>> addSink) {
    addSink.accept(environment.toDataStream(table, DataTypeUtils.toInternalDataType(rowType())));
    return streams.getStreamGraph();
  }

  @SuppressWarnings("deprecation") // Its successor takes settings, not a catalog that holds pins.
  private void register(PipelineCatalog catalog) {
    environment.registerCatalog(PipelineCatalog.NAME, catalog);
    environment.useCatalog(PipelineCatalog.NAME);
  }
}
