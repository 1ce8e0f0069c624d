package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The starts that fail. Should one succeed, it stops at once. */
class ServeCommandTest extends InFolder {
  private static final String FREE_PORTS =
      "serve --rest-bind 127.0.0.1:0 --flight-bind 127.0.0.1:0";

  @BeforeEach
  void setTheToken() {
    console.export("SKIPPRLAKE_TOKEN", Served.TOKEN).signalledWhen(() -> true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --token-env UNSET                       | UNSET must be set to a non-empty bearer token
          --token-env BLANK                       | BLANK must be set to a non-empty bearer token
          --token-env ACCENTED                    | printable ASCII
          --token-env c751e5a3e5c751e5a3e5c751     | takes the name of a variable
          --token-env open-sesame-51c7            | takes the name of a variable
          --rest-bind 0.0.0.0:0                   | --rest-bind 0.0.0.0:0 is not loopback, so it requires --tls-cert and --tls-key
          --flight-bind [::]:0                    | --flight-bind [::]:0 is not loopback, so it requires --tls-cert and --tls-key
          --tls-cert a.pem                        | --tls-cert and --tls-key are required together
          --tls-key a.pem                         | --tls-cert and --tls-key are required together
          --tls-cert a.pem --tls-key a.pem        | Cannot read --tls-cert
          --tls-cert skippr.yml --tls-key a.pem   | holds no certificate
          --rest-bind 8181                        | --rest-bind takes a host and a port
          --flight-bind 127.0.0.1:65536           | --flight-bind takes a host and a port
          """)
  void refusesBadFlags(String flags, String message) {
    console.export("BLANK", " \n").export("ACCENTED", "sésame");
    assertThat(console.run("serve " + flags).refusal(1))
        .contains(message)
        .doesNotContain(Served.TOKEN, "sésame");
  }

  @Test
  void needsOneIcebergCatalogWithNamesOfItsOwn() throws IOException {
    write("skippr.yml", ONE_PIPELINE.replace(", data_sink: data_sinks.lake", ""));
    assertThat(console.run(FREE_PORTS).refusal(1)).contains("at least one Iceberg sink");

    write("skippr.yml", ONE_PIPELINE.replace("raw", "parcels"));
    assertThat(console.run(FREE_PORTS).refusal(1))
        .contains("ingest namespace 'parcels' equals a pipeline name");

    write(
        "skippr.yml",
        ONE_PIPELINE.replace(
                "pipelines:",
                "pipelines:\n  letters: {data_source: data_sources.scans, data_sink: data_sinks.pond}")
            + "  pond: {Duckdb: {warehouse: pond, table_namespace: raw}}\n");
    assertThat(console.run(FREE_PORTS).refusal(1))
        .contains("one Iceberg catalog", "'letters'", "'parcels'", "/pond", "/lake");
  }

  @Test
  void namesThePortThatIsTakenAndLeavesNoReadyFile() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();
      for (String[] flags :
          new String[][] {{"--rest-bind", "--flight-bind"}, {"--flight-bind", "--rest-bind"}}) {
        String line = "serve --ready-file ready %s %s %s 127.0.0.1:0";
        assertThat(console.run(line.formatted(flags[0], address, flags[1])).refusal(1))
            .contains(address + ": Address already in use", flags[0]);
      }
    }
    assertThat(directory.resolve("ready")).doesNotExist();
    assertThat(console.run(FREE_PORTS + " --ready-file scans").refusal(1))
        .contains("is not a plain file");
    assertThat(directory.resolve("lake")).as("serving creates nothing").doesNotExist();
  }
}
