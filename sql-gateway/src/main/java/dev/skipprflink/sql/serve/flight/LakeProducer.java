package dev.skipprflink.sql.serve.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.FlightConstants;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.BasicFlightSqlProducer;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionClosePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetCrossReference;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetDbSchemas;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetExportedKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetImportedKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetPrimaryKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetSqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetTables;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetXdbcTypeInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Answers Flight SQL's calls. A prepared statement's handle is its text, so there is nothing to
 * keep for it and nothing to close.
 */
final class LakeProducer extends BasicFlightSqlProducer {
  /** How a packed message starts: the tag and the length of its type's URL, and that URL. */
  private static final Pattern MESSAGE =
      Pattern.compile("\n.[\\w.]*/arrow\\.flight\\.", Pattern.DOTALL);

  private final Supplier<LakeTables> lake;
  private final Queries queries;
  private final ServerInfo info;

  LakeProducer(Supplier<LakeTables> lake, Queries queries, ServerInfo info) {
    this.lake = lake;
    this.queries = queries;
    this.info = info;
  }

  @Override
  public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
    return Statuses.attempt(() -> super.getFlightInfo(context, command(descriptor)));
  }

  @Override
  public SchemaResult getSchema(CallContext context, FlightDescriptor descriptor) {
    return Statuses.attempt(() -> super.getSchema(context, command(descriptor)));
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener client) {
    try {
      FlightSqlUtils.parseOrThrow(ticket.getBytes());
      super.getStream(context, ticket, client);
    } catch (RuntimeException e) {
      client.error(Statuses.explain(e));
    }
  }

  @Override
  public Runnable acceptPut(
      CallContext context, FlightStream rows, StreamListener<PutResult> acks) {
    FlightDescriptor descriptor = rows.getDescriptor();
    boolean bindsParameters =
        descriptor.isCommand()
            && FlightSqlUtils.parseOrThrow(descriptor.getCommand())
                .is(CommandPreparedStatementQuery.class);
    throw bindsParameters ? ReadOnlySql.noParameters() : Statuses.readOnly("an update");
  }

  @Override
  public void listActions(CallContext context, StreamListener<ActionType> client) {
    client.onNext(FlightSqlUtils.FLIGHT_SQL_CREATE_PREPARED_STATEMENT);
    client.onNext(FlightSqlUtils.FLIGHT_SQL_CLOSE_PREPARED_STATEMENT);
    client.onNext(FlightConstants.CANCEL_FLIGHT_INFO);
    client.onCompleted();
  }

  @Override
  public FlightInfo getFlightInfoStatement(
      CommandStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return flight(command.getQuery(), descriptor);
  }

  @Override
  public FlightInfo getFlightInfoPreparedStatement(
      CommandPreparedStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return flight(command.getPreparedStatementHandle().toStringUtf8(), descriptor);
  }

  @Override
  public SchemaResult getSchemaStatement(
      CommandStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return new SchemaResult(queries.schema(command.getQuery()));
  }

  @Override
  public SchemaResult getSchemaPreparedStatement(
      CommandPreparedStatementQuery command, CallContext context, FlightDescriptor descriptor) {
    return new SchemaResult(queries.schema(command.getPreparedStatementHandle().toStringUtf8()));
  }

  @Override
  public void getStreamStatement(
      TicketStatementQuery ticket, CallContext context, ServerStreamListener client) {
    queries.start(QueryTicket.read(ticket), client);
  }

  @Override
  public void createPreparedStatement(
      ActionCreatePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> client) {
    Schema schema = Statuses.attempt(() -> queries.schema(request.getQuery()));
    ActionCreatePreparedStatementResult prepared =
        ActionCreatePreparedStatementResult.newBuilder()
            .setPreparedStatementHandle(request.getQueryBytes())
            .setDatasetSchema(ByteString.copyFrom(schema.serializeAsMessage()))
            .setParameterSchema(ByteString.copyFrom(new Schema(List.of()).serializeAsMessage()))
            .build();
    client.onNext(new Result(Any.pack(prepared).toByteArray()));
    client.onCompleted();
  }

  @Override
  public void closePreparedStatement(
      ActionClosePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> client) {
    client.onCompleted();
  }

  @Override
  public void cancelFlightInfo(
      CancelFlightInfoRequest request, CallContext context, StreamListener<CancelStatus> client) {
    boolean found = false;
    for (FlightEndpoint endpoint : request.getInfo().getEndpoints()) {
      Any ticket = FlightSqlUtils.parseOrThrow(endpoint.getTicket().getBytes());
      if (ticket.is(TicketStatementQuery.class)) {
        found |=
            queries.cancel(
                QueryTicket.read(FlightSqlUtils.unpackOrThrow(ticket, TicketStatementQuery.class))
                    .id());
      }
    }
    client.onNext(found ? CancelStatus.CANCELLING : CancelStatus.NOT_CANCELLABLE);
    client.onCompleted();
  }

  @Override
  public void getStreamCatalogs(CallContext context, ServerStreamListener client) {
    MetadataRows.send(Schemas.GET_CATALOGS_SCHEMA, List.of(List.of(LakeNames.CATALOG)), client);
  }

  @Override
  public void getStreamSchemas(
      CommandGetDbSchemas request, CallContext context, ServerStreamListener client) {
    send(Schemas.GET_SCHEMAS_SCHEMA, metadata -> metadata.schemas(request), client);
  }

  @Override
  public void getStreamTables(
      CommandGetTables request, CallContext context, ServerStreamListener client) {
    send(
        request.getIncludeSchema()
            ? Schemas.GET_TABLES_SCHEMA
            : Schemas.GET_TABLES_SCHEMA_NO_SCHEMA,
        metadata -> metadata.tables(request),
        client);
  }

  @Override
  public void getStreamTableTypes(CallContext context, ServerStreamListener client) {
    MetadataRows.send(
        Schemas.GET_TABLE_TYPES_SCHEMA, List.of(List.of(Metadata.TABLE_TYPE)), client);
  }

  @Override
  public void getStreamSqlInfo(
      CommandGetSqlInfo request, CallContext context, ServerStreamListener client) {
    MetadataRows.send(Schemas.GET_SQL_INFO_SCHEMA, info.rows(request.getInfoList()), client);
  }

  @Override
  public void getStreamTypeInfo(
      CommandGetXdbcTypeInfo request, CallContext context, ServerStreamListener client) {
    MetadataRows.send(Schemas.GET_TYPE_INFO_SCHEMA, TypeInfo.rows(request), client);
  }

  @Override
  public void getStreamPrimaryKeys(
      CommandGetPrimaryKeys request, CallContext context, ServerStreamListener client) {
    send(Schemas.GET_PRIMARY_KEYS_SCHEMA, metadata -> metadata.primaryKeys(request), client);
  }

  @Override
  public void getStreamExportedKeys(
      CommandGetExportedKeys request, CallContext context, ServerStreamListener client) {
    MetadataRows.send(Schemas.GET_EXPORTED_KEYS_SCHEMA, List.of(), client);
  }

  @Override
  public void getStreamImportedKeys(
      CommandGetImportedKeys request, CallContext context, ServerStreamListener client) {
    MetadataRows.send(Schemas.GET_IMPORTED_KEYS_SCHEMA, List.of(), client);
  }

  @Override
  public void getStreamCrossReference(
      CommandGetCrossReference request, CallContext context, ServerStreamListener client) {
    MetadataRows.send(Schemas.GET_CROSS_REFERENCE_SCHEMA, List.of(), client);
  }

  @Override
  public void close() {}

  /** A metadata call's ticket is its request. */
  @Override
  protected <T extends Message> List<FlightEndpoint> determineEndpoints(
      T request, FlightDescriptor descriptor, Schema schema) {
    return List.of(new FlightEndpoint(new Ticket(Any.pack(request).toByteArray())));
  }

  private FlightInfo flight(String sql, FlightDescriptor descriptor) {
    Schema schema = queries.schema(sql);
    FlightEndpoint here = new FlightEndpoint(QueryTicket.issue(sql, schema).write());
    return new FlightInfo(schema, descriptor, List.of(here), -1, -1);
  }

  private void send(
      Schema schema, Function<Metadata, List<List<Object>>> rows, ServerStreamListener client) {
    try (LakeTables tables = lake.get()) {
      MetadataRows.send(schema, rows.apply(new Metadata(tables)), client);
    }
  }

  /**
   * A command that is no message of Flight SQL is a statement's text: pyarrow has no such messages.
   */
  private static FlightDescriptor command(FlightDescriptor descriptor) {
    if (!descriptor.isCommand()) {
      throw Statuses.of(
          CallStatus.INVALID_ARGUMENT,
          "This server has no paths. Send the statement as a command.");
    }
    String text = new String(descriptor.getCommand(), UTF_8);
    return MESSAGE.matcher(text).lookingAt()
        ? descriptor
        : FlightDescriptor.command(
            Any.pack(CommandStatementQuery.newBuilder().setQuery(text).build()).toByteArray());
  }
}
