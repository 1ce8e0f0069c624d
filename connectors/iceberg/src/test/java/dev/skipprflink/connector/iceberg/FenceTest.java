package dev.skipprflink.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FenceTest {
  @ParameterizedTest
  @CsvSource({
    "s3://b/lake/mine/t/a.parquet, true",
    "s3a://b/lake/mine/, true",
    "s3://b/lake/raw2/t, true",
    "s3://b/lake, false",
    "s3://b/lake/, false",
    "s3://b/lake2/t, false",
    "s3://b2/lake/t, false",
    "s3://b/lake/raw, false",
    "s3n://b/lake/raw/t, false",
    "s3://b/lake//raw/t, false",
    "s3://b//lake/mine, false",
    "s3://b/lake/mine/../raw, false",
    "s3://b/lake/./raw, false",
    "s3://b/lake/old, false",
    "s3://b/lake/old/new, true",
    "gs://b/lake/mine, false",
    "/b/lake/mine, false",
    "'', false"
  })
  void judgesKeysOfABucket(String location, boolean allowed) {
    Fence fence = new Fence("s3://b/lake", List.of("s3://b/lake/raw", "s3://b/lake/old/orders/"));
    assertThat(fence.allows(location)).isEqualTo(allowed);
  }

  @Test
  void whatIsAllowedOnADiskReallyLiesInside(@TempDir Path temporary) throws IOException {
    Path top = temporary.toRealPath();
    Path raw = Files.createDirectories(top.resolve("lake/raw"));
    Path mine = Files.createDirectories(top.resolve("lake/mine"));
    Files.createSymbolicLink(mine.resolve("up"), top);
    Files.createSymbolicLink(mine.resolve("side"), Path.of("../raw"));
    Path root = Files.createSymbolicLink(top.resolve("link"), top.resolve("lake"));
    Fence fence = new Fence(root.toString(), List.of(root + "/raw"));
    List<String> steps =
        List.of("lake", "link", "raw", "mine", "mine", "up", "side", "..", ".", "");
    Random random = new Random(6);
    int allowed = 0;
    for (int round = 0; round < 2_000; round++) {
      StringBuilder location = new StringBuilder(root.toString());
      random
          .ints(random.nextInt(6), 0, steps.size())
          .forEach(step -> location.append('/').append(steps.get(step)));
      Path path = Path.of(location.toString());
      if (fence.allows((round % 2 == 0 ? "file://" : "") + location) && Files.exists(path)) {
        assertThat(path.toRealPath()).as("%s", location).isEqualTo(mine);
        allowed++;
      }
    }
    assertThat(allowed).isGreaterThan(50);
    assertThat(fence.allows(raw + "/new/file")).isFalse();
    assertThat(fence.tableFolderOf(root + "/mine/t/data/x")).contains(mine + "/t/");
  }
}
