package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipprflink.submitter.cli.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real process under TLS, with PyIceberg as its client. */
class ServeIT {
  private static final String TOKEN = "open-sesame-51c7";

  @Test
  void pyIcebergFollowsTheManual(@TempDir Path directory) throws Exception {
    Depot depot = new Depot(directory);
    depot.feed();
    assertThat(depot.syncOnce().exitCode()).isZero();
    Files.writeString(directory.resolve(".env"), "SKIPPRLAKE_TOKEN=" + TOKEN);
    Outcome certified =
        Child.run(
            directory,
            "bash",
            "-ec",
            """
            openssl ecparam -genkey -name prime256v1 -out server.key
            openssl req -x509 -key server.key -subj /CN=lake -addext subjectAltName=IP:127.0.0.1 -out server.crt
            """);
    assertThat(certified.exitCode()).as("%s", certified).isZero();

    Path ready = directory.resolve("ready.json");
    String line =
        " serve --rest-bind 127.0.0.1:0 --flight-bind 127.0.0.1:0 --tls-cert server.crt --tls-key server.key"
            + " --ready-file ready.json --log trace";
    try (Child server =
        new Child(
            directory,
            Stream.concat(Stream.of(Child.launcher()), Stream.of(line.strip().split(" ")))
                .toArray(String[]::new))) {
      server.await("the ready file", () -> Files.exists(ready));
      assertThat(Files.readString(ready))
          .matches(
              "\\{\"rest\":\"https://127.0.0.1:[1-9]\\d*\",\"flight\":\"grpc\\+tls://127.0.0.1:[1-9]\\d*\"}\n");
      JsonNode urls = new ObjectMapper().readTree(ready.toFile());

      assertThat(
              Python.run(
                  directory,
                  "use_rest_catalog.py",
                  Child.ROOT.resolve("docs/serve.md").toString(),
                  urls.get("rest").asText(),
                  TOKEN,
                  "server.crt"))
          .isEqualTo("500\n10\n[1, 2, 2, 3, 3]\n[('bin',), ('raw',), ('scratch',)]\n");

      Outcome stopped = server.signal("TERM");
      assertThat(stopped.exitCode()).as("%s", stopped).isZero();
      assertThat(stopped.out()).contains(urls.get("rest").asText(), urls.get("flight").asText());
      assertThat((stopped.out() + stopped.err()).contains(TOKEN))
          .as("the token is logged")
          .isFalse();
    }
    assertThat(ready).doesNotExist();
    depot.assertRowsLandedOnce();
  }
}
