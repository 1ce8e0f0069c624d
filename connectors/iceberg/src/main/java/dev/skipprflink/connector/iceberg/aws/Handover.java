package dev.skipprflink.connector.iceberg.aws;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Iceberg makes its clients and files from class names and text properties. This turns an object
 * into such a text and back, within one process, so that no credential has to become a property.
 * Nothing is forgotten, so it serves only catalogs that stay open.
 */
public final class Handover {
  private static final Map<String, Object> GIVEN = new ConcurrentHashMap<>();

  private Handover() {}

  public static String give(Object value) {
    String handle = UUID.randomUUID().toString();
    GIVEN.put(handle, value);
    return handle;
  }

  public static <T> T get(String handle, Class<T> type) {
    return type.cast(GIVEN.get(handle));
  }
}
