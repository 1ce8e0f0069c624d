package dev.skipprflink.servers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A Kafka broker on loopback, which is its own KRaft controller. It has a port for each security
 * protocol. The one for {@code SSL} wants a client's certificate, for which the broker's own
 * serves.
 */
public final class KafkaServer implements AutoCloseable {
  /** May do everything, and logs in with PLAIN or SCRAM-SHA-512. */
  public static final String USER = "loader";

  public static final String PASSWORD = "test-kafka-password-5e1d";

  /** Has no rights, and logs in with PLAIN. */
  public static final String GUEST = "guest";

  /** It needs escaping in a JAAS configuration. */
  public static final String GUEST_PASSWORD = "test \"guest\" \\ é;";

  private static final String STORE_PASSWORD = "test-store-password";
  private static final List<String> PROTOCOLS =
      List.of("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL");
  private static KafkaServer shared;

  private final Path folder = Scratch.folder("kafka");
  private final Map<String, Integer> ports = new LinkedHashMap<>();
  private final ServerProcess process;

  public KafkaServer() {
    String jars = ServerProcess.install("kafka").resolve("lib") + "/*";
    for (String listener : Stream.concat(PROTOCOLS.stream(), Stream.of("CONTROLLER")).toList()) {
      ports.put(
          listener,
          Stream.generate(ServerProcess::freePort)
              .filter(port -> !ports.containsValue(port))
              .findFirst()
              .orElseThrow());
    }
    try {
      makeCertificate();
      Files.writeString(folder.resolve("server.properties"), settings());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    finish(
        java(
            jars,
            "kafka.tools.StorageTool",
            "format",
            "--config",
            "server.properties",
            "--cluster-id",
            "c2tpcHByLWZsaW5rLXRlcw",
            "--add-scram",
            "SCRAM-SHA-512=[name=" + USER + ",password=" + PASSWORD + "]"));
    process = java(jars, "kafka.Kafka", "server.properties").awaitReady(this::listens);
  }

  /** It starts on first use, and all tests of a JVM share it. */
  public static synchronized KafkaServer shared() {
    if (shared == null) {
      shared = new KafkaServer();
    }
    return shared;
  }

  /** The host and port for a value of {@code security.protocol}. */
  public String address(String protocol) {
    return "127.0.0.1:" + ports.get(protocol);
  }

  /** A PEM file of its certificate, which is signed by itself and names 127.0.0.1 alone. */
  public Path certificate() {
    return folder.resolve("certificate.pem");
  }

  public Path privateKey() {
    return folder.resolve("key.pem");
  }

  @Override
  public void close() {
    process.close();
  }

  private String settings() {
    String listeners =
        PROTOCOLS.stream()
            .map(name -> name + "://" + address(name))
            .collect(Collectors.joining(","));
    String logins =
        """
        listener.name.LISTENER.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \
        user_%s="%s" user_%s="%s";
        listener.name.LISTENER.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
        """
            .formatted(
                USER,
                PASSWORD,
                GUEST,
                GUEST_PASSWORD
                    .replace("\\", "\\\\\\\\")
                    .replace("\"", "\\\\\"")
                    .replace("é", "\\u00e9"));
    return """
        process.roles=broker,controller
        node.id=1
        log.dirs=data
        listeners=%1$s,CONTROLLER://%2$s
        advertised.listeners=%1$s,CONTROLLER://%2$s
        controller.quorum.voters=1@%2$s
        controller.listener.names=CONTROLLER
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
        sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
        ssl.keystore.type=PKCS12
        ssl.keystore.location=broker.p12
        ssl.keystore.password=%3$s
        ssl.truststore.type=PEM
        ssl.truststore.location=certificate.pem
        listener.name.ssl.ssl.client.auth=required
        authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
        super.users=User:ANONYMOUS;User:CN=broker;User:%4$s
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        group.initial.rebalance.delay.ms=0
        broker.session.timeout.ms=60000
        log.retention.ms=-1
        log.cleaner.enable=false
        num.network.threads=1
        num.io.threads=2
        """
            .formatted(listeners, address("CONTROLLER"), STORE_PASSWORD, USER)
        + logins.replace("LISTENER", "sasl_plaintext")
        + logins.replace("LISTENER", "sasl_ssl");
  }

  private void makeCertificate() throws IOException, GeneralSecurityException {
    finish(
        new ServerProcess(
            folder,
            List.of(
                program("keytool"),
                "-genkeypair",
                "-alias",
                "broker",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                "broker.p12",
                "-storepass",
                STORE_PASSWORD),
            Map.of()));
    KeyStore store =
        KeyStore.getInstance(folder.resolve("broker.p12").toFile(), STORE_PASSWORD.toCharArray());
    Files.writeString(
        certificate(), pem("CERTIFICATE", store.getCertificate("broker").getEncoded()));
    Files.writeString(
        privateKey(),
        pem("PRIVATE KEY", store.getKey("broker", STORE_PASSWORD.toCharArray()).getEncoded()));
  }

  private static String pem(String label, byte[] der) {
    String lines = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
  }

  private ServerProcess java(String jars, String... mainAndArguments) {
    Stream<String> java =
        Stream.of(
            program("java"),
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            jars);
    return new ServerProcess(
        folder, Stream.concat(java, Stream.of(mainAndArguments)).toList(), Map.of());
  }

  private static String program(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  private static void finish(ServerProcess step) {
    if (step.awaitExit() != 0) {
      throw new IllegalStateException(step.output());
    }
  }

  /** It opens its ports last. */
  private boolean listens() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), ports.get("PLAINTEXT"))) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }
}
