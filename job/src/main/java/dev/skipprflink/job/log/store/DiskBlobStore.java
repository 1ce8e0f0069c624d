package dev.skipprflink.job.log.store;

import dev.skipprflink.job.io.DurableFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/** One file per blob. */
final class DiskBlobStore implements BlobStore {
  private final Path root;

  DiskBlobStore(Path root) {
    this.root = root;
  }

  @Override
  public Upload create(String name) throws IOException {
    Path file = root.resolve(name);
    DurableFiles.createDirectories(file.getParent());
    return new FileUpload(
        file, FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE));
  }

  @Override
  public SeekableByteChannel open(String name) throws IOException {
    return FileChannel.open(root.resolve(name), StandardOpenOption.READ);
  }

  @Override
  public void put(String name, byte[] content) throws IOException {
    Path file = root.resolve(name);
    DurableFiles.createDirectories(file.getParent());
    DurableFiles.replace(file, content);
    DurableFiles.deleteAbandoned(file.getParent());
  }

  @Override
  public Optional<byte[]> get(String name) throws IOException {
    return DurableFiles.read(root.resolve(name));
  }

  @Override
  public List<String> list(String folder) throws IOException {
    return DurableFiles.list(root.resolve(folder)).stream()
        .map(file -> folder + "/" + file)
        .toList();
  }

  @Override
  public void delete(String name) throws IOException {
    Files.deleteIfExists(root.resolve(name));
  }

  private static final class FileUpload implements Upload {
    private final Path file;
    private final FileChannel channel;
    private boolean finished;

    FileUpload(Path file, FileChannel channel) {
      this.file = file;
      this.channel = channel;
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
      return channel.write(bytes);
    }

    @Override
    public void finish() throws IOException {
      channel.force(true);
      channel.close();
      DurableFiles.syncDirectory(file.getParent());
      finished = true;
    }

    @Override
    public boolean isOpen() {
      return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
      channel.close();
      if (!finished) {
        Files.deleteIfExists(file);
      }
    }
  }
}
