package dev.skipprflink.config.document;

import java.util.List;

/** A value of a YAML, TOML or JSON document. The three formats give the same tree. */
public sealed interface Node {
  /** Counted from 1. */
  int line();

  /** A null, or a key with nothing after it. */
  record Empty(int line) implements Node {}

  /** Text, a number or a boolean, as written: the setting that reads it decides the type. */
  record Scalar(int line, String text) implements Node {
    @Override
    public String toString() {
      return "Scalar[line=" + line + "]";
    }
  }

  record Sequence(int line, List<Node> items) implements Node {}

  /** Members are in file order. A key that is written twice appears twice. */
  record Mapping(int line, List<Member> members) implements Node {}

  record Member(int line, String key, Node value) {}
}
