package dev.skipprflink.connector.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TextOrSecret;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.TaskEnvironment;
import dev.skipprflink.servers.FaultProxy;
import dev.skipprflink.servers.ProxiedRequest;
import dev.skipprflink.servers.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

@Timeout(120)
class AwsIT {
  private static Aws aws(Map<String, String> variables) {
    return Aws.of(TaskEnvironment.of(Environment.of(variables)));
  }

  private static SkipprException failureToList(Aws aws, String bucket) {
    try {
      aws.s3().listObjectsV2(request -> request.bucket(bucket));
    } catch (SdkException e) {
      return AwsFailures.cannot("list " + bucket, "s3:ListBucket", e);
    }
    throw new AssertionError("the listing succeeded");
  }

  @Test
  void aClientFollowsTheVariablesAndIsShared() {
    String bucket = Servers.newBucket();
    Servers.put(bucket, "a", "text".getBytes(UTF_8));
    S3Client client = aws(Servers.variables()).s3();

    assertThat(client.getObjectAsBytes(get -> get.bucket(bucket).key("a")).asUtf8String())
        .isEqualTo("text");
    assertThat(aws(Servers.variables()).s3()).isSameAs(client);
  }

  @Test
  void aConnectionThatHasIdledIsNotUsedAgain() throws Exception {
    Set<Integer> clientPorts = ConcurrentHashMap.newKeySet();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          clientPorts.add(exchange.getRemoteAddress().getPort());
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort();
      S3Client client = aws(Servers.variables()).withS3Endpoint(url, true).s3();

      client.deleteObject(delete -> delete.bucket("scans").key("a"));
      Thread.sleep(5_100);
      client.deleteObject(delete -> delete.bucket("scans").key("b"));
    } finally {
      server.stop(0);
    }

    assertThat(clientPorts).hasSize(2);
  }

  @Test
  void aRefusalNamesWhatIsMissing() {
    Aws aws = aws(Servers.variables());
    String bucket = Servers.newBucket();

    assertThat(failureToList(aws, "absent"))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContaining("the bucket does not exist");
    assertThat(failureToList(aws.anonymous(), bucket)).hasMessageContaining("Allow s3:ListBucket");
    assertThat(
            failureToList(
                aws.withKeys(Servers.ACCESS_KEY, new TextOrSecret.Literal("wrong")), bucket))
        .hasMessageContaining("the credentials were refused");
  }

  @Test
  void anOutageMayPass() throws IOException {
    try (FaultProxy proxy = new FaultProxy(Servers.minio())) {
      Aws aws = aws(Servers.variables()).withS3Endpoint(proxy.url(), true);
      String bucket = Servers.newBucket();
      for (FaultProxy.Fault fault :
          List.of(
              FaultProxy.Fault.UNAVAILABLE, FaultProxy.Fault.RESET, FaultProxy.Fault.LOST_REPLY)) {
        proxy.inject(request -> fault);
        assertThat(failureToList(aws, bucket)).isInstanceOf(TransientException.class);
      }
      proxy.heal();
      aws.s3()
          .putObject(
              put -> put.bucket(bucket).key("a"),
              software.amazon.awssdk.core.sync.RequestBody.fromBytes(new byte[3 << 20]));
      assertThat(Servers.keys(bucket, "")).containsExactly("a");
    }
  }

  @Test
  void eachServiceHasItsOwnEndpoint() throws IOException {
    try (FaultProxy dynamoDb = new FaultProxy(Servers.dynalite())) {
      Map<String, String> variables = Servers.variables();
      variables.put("AWS_ENDPOINT_URL_DYNAMODB", dynamoDb.url());
      variables.put("AWS_ENDPOINT_URL", Servers.moto());

      assertThat(aws(variables).dynamoDb().listTables().tableNames()).isEmpty();
      assertThat(aws(variables).glue().getDatabases(get -> {}).databaseList()).isEmpty();
      assertThat(dynamoDb.takeRequests())
          .extracting(ProxiedRequest::operation)
          .containsExactly("ListTables");
    }
  }

  @Test
  void anEndpointThatIsNoUrlIsNamedWithoutItsValue() {
    assertThatThrownBy(() -> aws(Map.of("AWS_ENDPOINT_URL", "http://me:hunter2@127.0.0.1:1")).s3())
        .hasMessageStartingWith("AWS_ENDPOINT_URL must be a URL")
        .hasMessageNotContaining("hunter2");
  }
}
