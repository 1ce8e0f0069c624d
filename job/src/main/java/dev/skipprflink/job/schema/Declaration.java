package dev.skipprflink.job.schema;

import java.util.List;
import java.util.Optional;

/**
 * One field as a user declares it.
 *
 * @param source the key in the input, if it was given
 * @param typeName the type as it was written, for messages
 * @param children the fields of a record or the element of an array; none if they were left out
 */
public record Declaration(
    String name,
    Optional<String> source,
    String typeName,
    TypeChoice type,
    boolean nullable,
    List<Declaration> children) {
  public Declaration {
    children = List.copyOf(children);
  }
}
