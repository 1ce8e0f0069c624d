package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Arrow's Flight SQL client, on a connection of its own. */
final class FlightCaller implements AutoCloseable {
  static final String TOKEN = "dummy-token";
  static final CallOption BEARER = new CredentialCallOption(new BearerCredentialWriter(TOKEN));

  final FlightSqlClient sql;
  private final ManagedChannel connection;

  FlightCaller(int port) {
    connection = ManagedChannelBuilder.forAddress("127.0.0.1", port).usePlaintext().build();
    sql = new FlightSqlClient(FlightGrpcUtils.createFlightClient(new RootAllocator(), connection));
  }

  /** The status and the message that the call fails with. */
  static String failure(ThrowingCallable call) {
    FlightRuntimeException failure = catchThrowableOfType(FlightRuntimeException.class, call);
    return failure == null ? "none" : failure.status().code() + ": " + failure.getMessage();
  }

  /** Each is its values with '|' between them. */
  static List<String> rest(FlightStream stream) {
    List<String> rows = new ArrayList<>();
    while (stream.next()) {
      VectorSchemaRoot batch = stream.getRoot();
      for (int row = 0; row < batch.getRowCount(); row++) {
        int at = row;
        rows.add(
            batch.getFieldVectors().stream()
                .map(vector -> String.valueOf(vector.getObject(at)))
                .collect(Collectors.joining("|")));
      }
    }
    return rows;
  }

  FlightInfo plan(String query) {
    return sql.execute(query, BEARER);
  }

  FlightStream open(FlightInfo info) {
    return sql.getStream(info.getEndpoints().get(0).getTicket(), BEARER);
  }

  List<String> rows(FlightInfo info) {
    return rest(open(info));
  }

  List<String> rows(String query) {
    return rows(plan(query));
  }

  String failure(String query) {
    return failure(() -> rows(query));
  }

  /** Drops the connection, whatever is unread. */
  @Override
  public void close() {
    connection.shutdownNow();
  }
}
