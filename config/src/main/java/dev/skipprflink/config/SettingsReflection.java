package dev.skipprflink.config;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Describes settings records, creates them, and reads their components. */
final class SettingsReflection {
  private static final Map<Type, SettingType> SCALARS =
      Map.ofEntries(
          Map.entry(String.class, SettingType.Scalar.TEXT),
          Map.entry(int.class, SettingType.Scalar.INT),
          Map.entry(Integer.class, SettingType.Scalar.INT),
          Map.entry(long.class, SettingType.Scalar.LONG),
          Map.entry(Long.class, SettingType.Scalar.LONG),
          Map.entry(double.class, SettingType.Scalar.DOUBLE),
          Map.entry(Double.class, SettingType.Scalar.DOUBLE),
          Map.entry(boolean.class, SettingType.Scalar.BOOLEAN),
          Map.entry(Boolean.class, SettingType.Scalar.BOOLEAN),
          Map.entry(Secret.class, SettingType.Scalar.SECRET),
          Map.entry(TextOrSecret.class, SettingType.Scalar.TEXT_OR_SECRET));

  private static final ClassValue<SettingType.Block> BLOCKS =
      new ClassValue<>() {
        @Override
        protected SettingType.Block computeValue(Class<?> recordClass) {
          if (!recordClass.isRecord()) {
            throw new IllegalArgumentException(recordClass + " is not a record of settings");
          }
          List<SettingDescription> settings = new ArrayList<>();
          for (RecordComponent component : recordClass.getRecordComponents()) {
            if (isInline(component)) {
              settings.addAll(describe(component.getType()).settings());
            } else {
              settings.add(describe(component));
            }
          }
          return new SettingType.Block(recordClass, List.copyOf(settings));
        }
      };

  private SettingsReflection() {}

  static SettingType.Block describe(Class<?> recordClass) {
    return BLOCKS.get(recordClass);
  }

  private static SettingDescription describe(RecordComponent component) {
    Setting setting = component.getAnnotation(Setting.class);
    if (setting == null) {
      throw new IllegalArgumentException(
          component.getName() + " of " + component.getDeclaringRecord() + " has no @Setting");
    }
    boolean optional = component.getType() == Optional.class;
    Type declared = component.getGenericType();
    return new SettingDescription(
        unlessEmpty(setting.key()).orElse(snakeCase(component.getName())),
        typeOf(optional ? ((ParameterizedType) declared).getActualTypeArguments()[0] : declared),
        setting.description(),
        optional,
        unlessEmpty(setting.defaultValue()),
        List.of(setting.choices()),
        setting.inert(),
        unlessEmpty(setting.variable()),
        setting.min(),
        setting.max());
  }

  private static boolean isInline(RecordComponent component) {
    Setting setting = component.getAnnotation(Setting.class);
    return setting != null && setting.inline();
  }

  /**
   * Takes a value for each key of the block, and tells {@code made} of each record, inner first.
   */
  static Object create(Class<?> recordClass, Iterator<Object> values, Consumer<Object> made) {
    RecordComponent[] components = recordClass.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    Object[] arguments = new Object[components.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = components[i].getType();
      arguments[i] = isInline(components[i]) ? create(types[i], values, made) : values.next();
    }
    try {
      Constructor<?> constructor = recordClass.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      Object created = constructor.newInstance(arguments);
      made.accept(created);
      return created;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot create " + recordClass, e);
    }
  }

  /** The keys whose values differ between two records of one class. */
  static List<String> differingKeys(Object one, Object other) {
    return Stream.of(one.getClass().getRecordComponents())
        .filter(component -> !valueOf(component, one).equals(valueOf(component, other)))
        .map(component -> describe(component).key())
        .toList();
  }

  static Object valueOf(RecordComponent component, Object owner) {
    try {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(owner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read " + component, e);
    }
  }

  private static SettingType typeOf(Type type) {
    if (type instanceof Class<?> plain) {
      return SCALARS.containsKey(plain) ? SCALARS.get(plain) : describe(plain);
    }
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(List.class)) {
        return new SettingType.ListOf(typeOf(arguments[0]));
      }
      if (generic.getRawType().equals(Map.class) && arguments[0].equals(String.class)) {
        return new SettingType.MapOf(typeOf(arguments[1]));
      }
    }
    throw new IllegalArgumentException("A setting cannot be a " + type);
  }

  private static String snakeCase(String name) {
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      key.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
    }
    return key.toString();
  }

  private static Optional<String> unlessEmpty(String text) {
    return text.isEmpty() ? Optional.empty() : Optional.of(text);
  }
}
