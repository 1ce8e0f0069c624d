package dev.skipprflink.submitter.run;

import dev.skipprflink.job.connector.Destination;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Stands before a destination and its part writers, and lets a test break in around each call. */
record FaultySink(Object real, UUID rule) implements InvocationHandler, Serializable {
  /** It is told {@code "before commit"}, {@code "after finish"} and so on, and may throw. */
  private static final Map<UUID, Consumer<String>> RULES = new ConcurrentHashMap<>();

  static Destination around(Destination real, Consumer<String> rule) {
    UUID id = UUID.randomUUID();
    RULES.put(id, rule);
    return new FaultySink(real, id).as(Destination.class);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("equals")) {
      return proxy == arguments[0];
    }
    RULES.get(rule).accept("before " + method.getName());
    Object result;
    try {
      result = method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    RULES.get(rule).accept("after " + method.getName());
    return result instanceof Destination.PartWriter
        ? new FaultySink(result, rule).as(Destination.PartWriter.class)
        : result;
  }

  private <T> T as(Class<T> type) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
  }
}
