package dev.skipprflink.config;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a record of settings in which one key's choice decides which other keys apply. Python gets
 * a class for each choice.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Variants {
  /** Stands between the connector and the choice in the name of each class. */
  String name();

  String key();

  /** A choice that is not listed has no other keys. */
  Keys[] value();

  /** The keys that go with one choice. */
  @interface Keys {
    String choice();

    String[] required() default {};

    String[] optional() default {};
  }
}
