package dev.skipprflink.connector.iceberg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.Check;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.connector.iceberg.upkeep.TableUpkeep;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.FileKeys;
import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.connector.TaskEnvironment;
import dev.skipprflink.job.log.EntryRef;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.servers.FaultProxy;
import dev.skipprflink.servers.FaultProxy.Fault;
import dev.skipprflink.servers.ProxiedRequest;
import dev.skipprflink.servers.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every lake with a catalog server must do. Proxies stand before the catalog and before S3.
 */
@Timeout(180)
abstract class RemoteLakeContract {
  @TempDir Path dir;
  final String bucket = Servers.newBucket();

  /** The servers are shared, so each test has its own. */
  final String namespace = Servers.newName();

  final Map<String, String> variables = Servers.variables();
  final FaultProxy s3 = new FaultProxy(Servers.minio());
  FaultProxy catalog;
  Lake lake;
  IcebergDestination destination;
  private Log log;

  /** Starts the catalog's server if need be, and returns its URL. */
  abstract String server() throws IOException;

  /** The lake in this bucket, whose catalog is behind {@link #catalog}. */
  abstract Lake lake(String bucket);

  /** Whether the request swaps a table's version. */
  abstract boolean isCommit(ProxiedRequest request);

  /** What the user is told to do about a commit that the catalog denies. */
  abstract String remedyForDeniedCommit();

  @BeforeEach
  void open() throws IOException {
    catalog = new FaultProxy(server());
    variables.put("AWS_ENDPOINT_URL_S3", s3.url());
    variables.put("AWS_ENDPOINT_URL", catalog.url());
    log = Log.open(DiskLogLocation.at(dir.resolve("log")));
    use(lake(bucket));
  }

  @AfterEach
  void closeProxies() throws IOException {
    catalog.close();
    s3.close();
  }

  @Test
  void readingAndProbingCreateNothing() {
    assertThat(destination.marker("t")).isEmpty();
    assertThat(destination.markedTables(any -> true)).isEmpty();
    assertThat(destination.probe())
        .isNotEmpty()
        .allMatch(Check::ok)
        .anyMatch(check -> check.message().contains("sync will create it"));

    assertThat(catalog.takeRequests())
        .noneMatch(request -> request.isWrite() && !request.target().contains("/oauth/"));
    assertThat(Servers.keys(bucket, "")).isEmpty();
  }

  @Test
  void messagesNameATableAsItsCatalogDoesSinceItsFilesMayBeAnywhere() {
    assertThat(destination.describe("t"))
        .contains(namespace + ".t")
        .doesNotContain(namespace + "/t");
  }

  @Test
  void tablesOfAnyNameAreFilledAndGainColumns() {
    for (String name : List.of("files", "größe")) {
      assertThat(destination.marker(name)).isEmpty();
      destination.commit(name, Optional.empty(), marker(1), List.of(part(name, "{\"n\":1}")));
    }
    destination.commit(
        "files",
        Optional.of(marker(1)),
        marker(2),
        List.of(part("files", "{\"n\":2,\"a\\nb\":3}")));

    assertThat(rows("files")).containsExactlyInAnyOrder("Record(1, null)", "Record(2, 3)");
    assertThat(rows("größe")).containsExactly("Record(1)");
    assertThat(destination.markedTables(any -> true)).containsExactlyInAnyOrder("files", "größe");
    List<String> objects = Servers.keys(bucket, "");
    assertThat(destination.probe()).hasSize(2).allMatch(Check::ok, "ok");
    assertThat(Servers.keys(bucket, "")).isEqualTo(objects);
    assertThat(destination.markedTables(any -> true)).hasSize(2);
  }

  @Test
  void whatTravelsInAJobGraphWorksAndHoldsNoSecret() {
    deliver(1);
    Table table = table("t");
    byte[] sink = SerializationUtil.serializeToBytes(destination);
    byte[] files = SerializationUtil.serializeToBytes(table.io());

    assertThat(SerializationUtil.<Destination>deserializeFromBytes(sink).marker("t"))
        .contains(marker(1));
    assertThat(
            table
                .currentSnapshot()
                .allManifests(SerializationUtil.<FileIO>deserializeFromBytes(files)))
        .hasSize(1);
    assertThat(
            new String(sink, ISO_8859_1)
                + new String(files, ISO_8859_1)
                + table.properties()
                + table.io().properties())
        .doesNotContain(Servers.SECRET_KEY, "s3cret");
  }

  @Test
  void aFaultOnTheFirstTryOfACommitLeavesOneCopy() {
    int entry = 0;
    for (Fault fault : List.of(Fault.UNAVAILABLE, Fault.RESET, Fault.LOST_REPLY, Fault.CUT_REPLY)) {
      String part = part(++entry);
      AtomicBoolean struck = new AtomicBoolean();
      catalog.inject(request -> isCommit(request) && !struck.getAndSet(true) ? fault : Fault.NONE);

      commit(entry, part);

      assertThat(struck).isTrue();
      assertHolds(entry);
    }
  }

  @Test
  void aCommitThatLandsWhileTheClientTriesAgainCountsOnce() {
    String part = part(1);
    AtomicReference<ProxiedRequest> first = new AtomicReference<>();
    catalog.inject(
        request -> {
          if (!isCommit(request)) {
            return Fault.NONE;
          } else if (first.compareAndSet(null, request)) {
            return Fault.RESET;
          }
          catalog.deliver(first.get());
          return Fault.NONE;
        });

    commit(1, part);

    assertHolds(1);
  }

  @Test
  void aCommitThatLandsDuringTheNextAttemptCountsOnce() {
    String part = part(1);
    AtomicReference<ProxiedRequest> late = new AtomicReference<>();
    catalog.inject(
        request -> {
          if (isCommit(request)) {
            late.set(request);
          }
          return isCommit(request) ? Fault.RESET : Fault.NONE;
        });
    assertThatThrownBy(() -> commit(1, part))
        .isInstanceOf(TransientException.class)
        .hasMessageStartingWith("Cannot tell whether");
    catalog.heal();

    String again = part(1);
    beforeTheNextCommit(() -> catalog.deliver(late.get()));
    commitOrFailWith(MarkerMovedException.class, 1, again);

    assertHolds(1);
  }

  @Test
  void nothingIsDeletedWhenTheReplyIsLostAndTheCatalogThenRefusesOrFails() {
    int entry = 0;
    for (Fault secondTry : List.of(Fault.NONE, Fault.DENIED, Fault.UNAVAILABLE)) {
      int number = ++entry;
      String part = part(number);
      // So that a conflict would be the last word, after which Iceberg cleans up.
      table("t").updateProperties().set(TableProperties.COMMIT_NUM_RETRIES, "0").commit();
      AtomicBoolean landed = new AtomicBoolean();
      catalog.inject(
          request -> {
            if (isCommit(request)) {
              return landed.getAndSet(true) ? secondTry : Fault.LOST_REPLY;
            }
            return landed.get() ? Fault.RESET : Fault.NONE;
          });
      s3.takeRequests();

      commitOrFailWith(SkipprException.class, number, part);

      catalog.heal();
      assertThat(s3.takeRequests()).noneMatch(request -> request.method().matches("DELETE|POST"));
      assertHolds(number);
    }
  }

  @Test
  void changesCountOnceThroughALostReplyAndACompactionInBetween() {
    KeyedFeed feed = new KeyedFeed(destination, log);
    feed.truncate().copy(List.of(KeyedFeed.row(1, "a"), KeyedFeed.row(2, "a"))).deliver();
    KeyedFeed.Written update = feed.put(KeyedFeed.row(1, "b"), KeyedFeed.row(3, "a")).write();
    AtomicBoolean struck = new AtomicBoolean();
    catalog.inject(
        request -> isCommit(request) && !struck.getAndSet(true) ? Fault.LOST_REPLY : Fault.NONE);
    update.commit(destination);
    assertThatThrownBy(() -> update.commit(destination)).isInstanceOf(MarkerMovedException.class);

    KeyedFeed.Written delete = feed.delete(3).write();
    AtomicBoolean raced = new AtomicBoolean();
    s3.inject(
        request -> {
          if (request.isWrite() && request.target().contains("/snap-") && !raced.getAndSet(true)) {
            new TableUpkeep(() -> Optional.of(table("t")), KeptTable.EAGER, "a rival's")
                .run(KeptTable.turn(Duration.ZERO));
          }
          return Fault.NONE;
        });
    delete.commit(destination);

    assertThat(KeptTable.texts(table("t"))).containsExactly("1|b", "2|a");
    assertThat(table("t").currentSnapshot().summary()).containsEntry("total-data-files", "1");
    feed.truncate().put(KeyedFeed.row(4, "a")).deliver();
    assertThat(rows("t")).containsExactly("Record(4, a)");
  }

  @Test
  void aMergeThatTheStoreRefusesSaysSoInOurWords() {
    deliver(1);
    deliver(2);
    s3.inject(
        request ->
            request.isWrite() && request.target().endsWith(".parquet") ? Fault.DENIED : Fault.NONE);

    assertThatThrownBy(
            () ->
                new TableUpkeep(() -> Optional.of(table("t")), KeptTable.EAGER, "t")
                    .run(KeptTable.turn(Duration.ZERO)))
        .hasMessageContainingAll("Cannot merge 2 files", "access is denied")
        .hasMessageNotContaining("Exception");
  }

  @Test
  void ofTwoRacingCommittersOneWins() {
    deliver(1);
    String mine = part(2);
    String theirs = part(2);
    AtomicBoolean raced = new AtomicBoolean();
    s3.inject(
        request -> {
          if (request.isWrite() && request.target().contains("/snap-") && !raced.getAndSet(true)) {
            commit(2, theirs); // Mine has checked the marker by now.
          }
          return Fault.NONE;
        });

    assertThatThrownBy(() -> commit(2, mine)).isInstanceOf(MarkerMovedException.class);

    assertHolds(2);
  }

  @Test
  void whoeverLosesTheRaceToCreateATableUsesTheWinners() {
    part("other", "{\"n\":1}"); // So that the next write is not the namespace's.
    AtomicBoolean raced = new AtomicBoolean();
    catalog.inject(
        request -> {
          if (request.isWrite() && !raced.getAndSet(true)) {
            part(1);
          }
          return Fault.NONE;
        });

    deliver(1);

    assertThat(raced).isTrue();
    assertHolds(1);
  }

  @Test
  void anUnrelatedCommitInBetweenOnlyCausesARetry() {
    String part = part(1);
    AtomicBoolean raced = new AtomicBoolean();
    s3.inject(
        request -> {
          if (request.isWrite() && !raced.getAndSet(true)) {
            table("t").newAppend().commit();
          }
          return Fault.NONE;
        });

    commit(1, part);

    assertHolds(1);
  }

  @Test
  void aNewColumnIsAddedThoughUpkeepCommitsInBetween() {
    deliver(1);
    table("t").updateProperties().set(TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "1").commit();
    AtomicBoolean raced = new AtomicBoolean();
    catalog.inject(
        request -> {
          if (isCommit(request) && !raced.getAndSet(true)) {
            table("t").newAppend().commit();
          }
          return Fault.NONE;
        });

    commit(2, part("t", "{\"n\":2,\"late\":3}"));

    assertThat(rows("t")).containsExactlyInAnyOrder("Record(1, null)", "Record(2, 3)");
  }

  @Test
  void anOutageMayPassAndARefusalNamesItsRemedy() {
    deliver(1);
    String part = part(2);

    catalog.inject(request -> Fault.RESET);
    assertThatThrownBy(() -> destination.marker("t"))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining(namespace);
    assertThat(destination.probe().get(0).ok()).isFalse();
    catalog.inject(request -> isCommit(request) ? Fault.DENIED : Fault.NONE);
    assertThatThrownBy(() -> commit(2, part))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContaining(remedyForDeniedCommit());
    catalog.heal();

    s3.inject(request -> Fault.UNAVAILABLE);
    assertThatThrownBy(() -> commit(2, part))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining("503");
    s3.inject(request -> request.isWrite() ? Fault.DENIED : Fault.NONE);
    assertThatThrownBy(() -> commit(2, part))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContaining("Allow s3:PutObject");
    s3.inject(request -> Fault.DENIED);
    assertThat(destination.probe().get(1).message()).contains("Allow s3:");
    s3.heal();

    commit(2, part);
    assertHolds(2);
  }

  /** For the catalogs whose files we delete ourselves. */
  void assertThatADropSparesImportedFiles() {
    deliver(1);
    Servers.put(bucket, "theirs/a.parquet", new byte[1]);
    table("t")
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("s3://" + bucket + "/theirs/a.parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();

    destination.drop("t");

    assertThat(destination.marker("t")).isEmpty();
    assertThat(Servers.keys(bucket, "")).containsExactly("theirs/a.parquet");
  }

  void use(Lake other) {
    lake = other;
    destination =
        new IcebergDestination(
            lake,
            namespace,
            new PipelineId("depot", "parcels"),
            FileKeys.NONE,
            TableSettings.DEFAULT);
  }

  TaskEnvironment environment() {
    return TaskEnvironment.of(Environment.of(variables));
  }

  Storage storage(String name) {
    return new Storage.Bucket("s3://" + name + "/lake", Aws.of(environment()));
  }

  /** Runs the step once the next commit has been sent, and before the catalog sees it. */
  void beforeTheNextCommit(Runnable step) {
    AtomicBoolean done = new AtomicBoolean();
    catalog.inject(
        request -> {
          if (isCommit(request) && !done.getAndSet(true)) {
            step.run();
          }
          return Fault.NONE;
        });
  }

  /** For the catalogs whose test server refuses a stale version. */
  void assertThatARivalAtTheLastMomentWinsAlone() {
    deliver(1);
    String mine = part(2);
    String theirs = part(2);
    beforeTheNextCommit(() -> commit(2, theirs));

    assertThatThrownBy(() -> commit(2, mine)).isInstanceOf(MarkerMovedException.class);

    assertHolds(2);
  }

  void deliver(int entry) {
    commit(entry, part(entry));
  }

  void commit(int entry, String part) {
    destination.commit(
        "t",
        entry == 1 ? Optional.empty() : Optional.of(marker(entry - 1)),
        marker(entry),
        List.of(part));
  }

  /** A part of table t, with one row. */
  String part(int entry) {
    String part = part("t", "{\"n\":" + entry + "}");
    if (entry == 1) {
      // Iceberg would otherwise spend seconds asking a catalog that is down.
      table("t").updateProperties().set(TableProperties.COMMIT_NUM_STATUS_CHECKS, "0").commit();
    }
    return part;
  }

  String part(String table, String json) {
    return TestParts.write(destination, log, table, json);
  }

  /** Reads every file, so none can be missing. */
  void assertHolds(int entries) {
    assertThat(rows("t"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, entries).mapToObj(n -> "Record(" + n + ")").toList());
    assertThat(destination.marker("t")).contains(marker(entries));
  }

  Table table(String name) {
    return lake.catalog().loadTable(TableIdentifier.of(namespace, name));
  }

  /** For where catalogs differ in whether they can tell that all went well. */
  private void commitOrFailWith(Class<?> allowed, int entry, String part) {
    try {
      commit(entry, part);
    } catch (SkipprException e) {
      assertThat(e).isInstanceOf(allowed);
    }
  }

  private static Marker marker(long entry) {
    return new Marker("log", new EntryRef(entry, "id" + entry));
  }

  private List<String> rows(String name) {
    try (CloseableIterable<Record> records = IcebergGenerics.read(table(name)).build()) {
      return StreamSupport.stream(records.spliterator(), false).map(Object::toString).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
