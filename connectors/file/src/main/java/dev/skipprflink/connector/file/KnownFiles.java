package dev.skipprflink.connector.file;

import dev.skipprflink.job.log.Position;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The files that the log, or this attempt, has met. A file is known by its content together with
 * its name or inode: one that grew or was renamed keeps its key, and one that was replaced gets a
 * new key.
 */
final class KnownFiles {
  private final Map<String, Position> positions = new HashMap<>();
  private final Map<String, Fingerprint> fingerprints = new HashMap<>();
  private final Map<String, Set<String>> keysByName = new HashMap<>();
  private final Map<String, Set<String>> keysByInode = new HashMap<>();

  KnownFiles(Map<String, Position> logged) {
    new TreeMap<>(logged).forEach(this::put);
  }

  Position position(String key) {
    return positions.getOrDefault(key, new Position(List.of(), Map.of()));
  }

  /** How much of the file has been handed out before, by this attempt or an earlier one. */
  long size(String key) {
    return fingerprints.containsKey(key) ? fingerprints.get(key).size() : 0;
  }

  void put(String key, Position position) {
    Fingerprint fingerprint = Fingerprint.fromNote(position.note());
    positions.put(key, position);
    fingerprints.put(key, fingerprint);
    keysByName.computeIfAbsent(fingerprint.name(), name -> new TreeSet<>()).add(key);
    if (!fingerprint.inode().isEmpty()) {
      keysByInode.computeIfAbsent(fingerprint.inode(), inode -> new TreeSet<>()).add(key);
    }
  }

  /** Whether all of the file has been read, judging by the listing alone. */
  boolean isRead(ListedFile file) {
    return keysByName.getOrDefault(file.name(), Set.of()).stream()
        .anyMatch(
            key ->
                fingerprints.get(key).isUntouched(file)
                    && positions.get(key).gapsBelow(file.size()).isEmpty());
  }

  /** The key of what has been read of this file, if it is known. */
  Optional<String> recognise(
      ListedFile file, FileChannel channel, Map<String, ListedFile> listedByInode)
      throws IOException {
    List<String> candidates = new ArrayList<>();
    for (String key : keysByInode.getOrDefault(file.inode(), Set.of())) {
      if (mayBeRenamedTo(fingerprints.get(key), file)) {
        candidates.add(key);
      }
    }
    for (String key : keysByName.getOrDefault(file.name(), Set.of())) {
      Fingerprint known = fingerprints.get(key);
      ListedFile heir =
          known.inode().equals(file.inode()) ? null : listedByInode.get(known.inode());
      if (heir == null || !isRenamedTo(known, heir)) {
        candidates.add(key);
      }
    }
    candidates.sort(Comparator.comparingLong(key -> -fingerprints.get(key).size()));
    for (String key : candidates) {
      if (fingerprints.get(key).isPrefixOf(channel)) {
        return Optional.of(key);
      }
    }
    return Optional.empty();
  }

  /** Inodes are reused: a new file with a deleted one's very content is still a new file. */
  private static boolean mayBeRenamedTo(Fingerprint known, ListedFile file) {
    return known.modifiedMicros() == file.modifiedMicros() || known.size() < file.size();
  }

  private static boolean isRenamedTo(Fingerprint known, ListedFile file) throws IOException {
    try (FileChannel channel = FileChannel.open(file.path())) {
      return mayBeRenamedTo(known, file) && known.isPrefixOf(channel);
    }
  }

  /** The file's name, or {@code name#2} and so on once that has been used. */
  String freshKey(ListedFile file) {
    String key = file.name();
    for (int generation = 2; positions.containsKey(key); generation++) {
      key = file.name() + "#" + generation;
    }
    return key;
  }
}
