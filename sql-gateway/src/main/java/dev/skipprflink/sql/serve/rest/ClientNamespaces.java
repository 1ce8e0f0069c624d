package dev.skipprflink.sql.serve.rest;

import dev.skipprflink.sql.serve.Names;
import dev.skipprflink.sql.serve.ServedLake;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/** The namespaces as clients may use them: they read all, and write all but ingest's. */
final class ClientNamespaces implements SupportsNamespaces {
  private final ServedLake lake;
  private final Bounds bounds;

  ClientNamespaces(ServedLake lake, Bounds bounds) {
    this.lake = lake;
    this.bounds = bounds;
  }

  @Override
  public List<Namespace> listNamespaces(Namespace parent) {
    List<Namespace> all = lake.namespaces();
    if (!parent.isEmpty() && !all.contains(parent)) {
      throw missing(parent);
    }
    return all.stream()
        .filter(
            each -> parent.equals(Namespace.of(Arrays.copyOf(each.levels(), each.length() - 1))))
        .toList();
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
    return stored(namespace)
        .orElseGet(
            () -> {
              if (!lake.ingestNamespaces().contains(namespace)
                  && !lake.namespaces().contains(namespace)) {
                throw missing(namespace);
              }
              return Map.of();
            });
  }

  @Override
  public void createNamespace(Namespace namespace, Map<String, String> properties) {
    requireWritable(namespace);
    Names.requireCreatable(namespace);
    if (!lake.catalog().canHold(namespace)) {
      throw new BadRequestException(
          "In this catalog a namespace has one level, unlike %s.", namespace);
    }
    if (!lake.isReachable(namespace)) {
      throw new ForbiddenException(
          "The folder of the namespace %s is out of bounds. Choose another name.", namespace);
    }
    checkProperties(properties);
    if (namespaceExists(namespace)) {
      throw new AlreadyExistsException("Namespace already exists: %s", namespace);
    }
    lake.catalog().createNamespace(namespace, properties);
  }

  @Override
  public boolean dropNamespace(Namespace namespace) {
    requireWritable(namespace);
    if (!listNamespaces(namespace).isEmpty() || !lake.catalog().tables(namespace).isEmpty()) {
      throw new NamespaceNotEmptyException(
          "Namespace %s is not empty. Drop its tables and namespaces first.", namespace);
    }
    lake.catalog().dropNamespace(namespace);
    return true;
  }

  @Override
  public boolean setProperties(Namespace namespace, Map<String, String> properties) {
    requireWritable(namespace);
    checkProperties(properties);
    if (stored(namespace).isPresent()) {
      lake.catalog().changeProperties(namespace, properties, Set.of());
    } else {
      // Until now it was only the parent of another.
      requireExisting(namespace);
      lake.catalog().createNamespace(namespace, properties);
    }
    return true;
  }

  @Override
  public boolean removeProperties(Namespace namespace, Set<String> properties) {
    requireWritable(namespace);
    if (stored(namespace).isPresent()) {
      lake.catalog().changeProperties(namespace, Map.of(), properties);
    }
    return true;
  }

  void requireWritable(Namespace namespace) {
    if (lake.isIngest(namespace)) {
      throw new ForbiddenException(
          "The namespace %s is read-only, because pipelines write to it. Use a namespace of your own.",
          namespace);
    }
  }

  void requireExisting(Namespace namespace) {
    if (!namespaceExists(namespace)) {
      throw missing(namespace);
    }
  }

  private void checkProperties(Map<String, String> properties) {
    if (properties.entrySet().stream().anyMatch(property -> property.getValue() == null)) {
      throw new BadRequestException("A property's value must be text, not null.");
    }
    bounds.checkNamespace(properties);
  }

  private Optional<Map<String, String>> stored(Namespace namespace) {
    if (!lake.isReachable(namespace)) {
      return Optional.empty();
    }
    try {
      return Optional.of(lake.catalog().properties(namespace));
    } catch (NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  private static NoSuchNamespaceException missing(Namespace namespace) {
    return new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
  }
}
