package dev.skipprflink.connector.iceberg.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalFileIOTest {
  private final FileIO io =
      SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(new LocalFileIO()));

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"", "file:", "file://"})
  void readsWhatItWrote(String scheme) throws IOException {
    byte[] content = new byte[700_000];
    new Random(1).nextBytes(content);
    Path file = directory.resolve("a %41 #b/data");
    try (PositionOutputStream out = io.newOutputFile(scheme + file).create()) {
      out.write(content[0]);
      out.write(content, 1, content.length - 1);
      assertThat(out.getPos()).isEqualTo(content.length);
    }
    assertThat(file).hasBinaryContent(content);
    try (SeekableInputStream in = io.newInputFile(scheme + file).newStream()) {
      assertThat(in.readAllBytes()).isEqualTo(content);
      in.seek(5);
      assertThat(in.read()).isEqualTo(content[5] & 0xFF);
    }
    assertThatThrownBy(() -> io.newOutputFile(scheme + file).create())
        .isInstanceOf(AlreadyExistsException.class)
        .hasMessageContaining("exists already");

    io.deleteFile(scheme + file);
    assertThat(io.newInputFile(scheme + file).exists()).isFalse();
    assertThatThrownBy(() -> io.newInputFile(scheme + file).newStream())
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("does not exist");
  }

  @Test
  void anUnwritablePlaceIsNamed() throws IOException {
    Path file = Files.writeString(directory.resolve("file"), "x");
    assertThatThrownBy(() -> io.newOutputFile(file + "/data").create())
        .isInstanceOf(TransientException.class)
        .hasMessageContaining(file + " is not a directory");
  }

  @Test
  void aRelativeLocationIsRefused() {
    assertThatThrownBy(() -> io.newInputFile("data/a.parquet"))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining("absolute paths");
  }
}
