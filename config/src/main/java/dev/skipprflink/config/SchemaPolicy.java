package dev.skipprflink.config;

import java.io.Serializable;

/**
 * How a pipeline's schemas may change.
 *
 * @param autoApprove whether a record may add a column or a namespace
 * @param siblings whether a value of another type gets a column of its own, and is no deadletter
 */
public record SchemaPolicy(boolean autoApprove, boolean siblings) implements Serializable {
  public static final SchemaPolicy DEFAULT = new SchemaPolicy(true, false);
}
