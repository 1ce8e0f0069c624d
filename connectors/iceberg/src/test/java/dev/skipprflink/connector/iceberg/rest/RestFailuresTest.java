package dev.skipprflink.connector.iceberg.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Environment;
import dev.skipprflink.job.connector.TaskEnvironment;
import java.util.Map;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestFailuresTest {
  private final RestFailures failures =
      new RestFailures(
          RestPlace.of(
              "http://127.0.0.1",
              Map.of(),
              StorageAccess.OWN,
              TaskEnvironment.of(Environment.of(Map.of()))));

  @ParameterizedTest
  @CsvSource({
    "Bearer 0123456789abcdef== is stale, Bearer <token> is stale",
    "No such token: eyJhbGci.eyJzdWIi.c2ln, No such token: <token>",
    "Bearer token expired, Bearer token expired"
  })
  void anIssuedTokenIsNotQuoted(String answer, String quoted) {
    assertThat(failures.quoted(new NotAuthorizedException("%s", answer))).isEqualTo(quoted);
  }
}
