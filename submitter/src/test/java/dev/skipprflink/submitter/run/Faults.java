package dev.skipprflink.submitter.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.log.store.LogLocation;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Breaks a pipeline's storage at one step of the protocol. The jobs run in this JVM, so the copies
 * of the wrappers in their graphs all reach the plan here.
 */
final class Faults {
  /** A step is a call on a store, and whether it fails before or after that call takes effect. */
  enum Step {
    SEGMENT_CREATED("create", true),
    BEFORE_SEGMENT_SYNCED("Upload.finish", false),
    SEGMENT_SYNCED("Upload.finish", true),
    BEFORE_ENTRY_APPENDED("append rows", false),
    ENTRY_APPENDED("append rows", true),
    TABLE_PREPARED("prepare", true),
    FILES_WRITTEN("PartWriter.finish", true),
    BEFORE_TABLE_COMMITTED("commit", false),
    TABLE_COMMITTED("commit", true),
    RECLAIM_APPENDED("append reclaims", true),
    SEGMENT_DELETED("delete segment", true),
    BEFORE_ALTERATION_APPENDED("append alter", false),
    ALTERATION_APPENDED("append alter", true);

    private final String call;
    private final boolean after;

    Step(String call, boolean after) {
      this.call = call;
      this.after = after;
    }
  }

  /** What the failure takes down. */
  enum Reach {
    /** The task; Flink restarts the job. */
    TASK,
    /**
     * All storage for the rest of the run, as if the process had died: no clean-up gets through.
     */
    RUN
  }

  private static final Pattern ENTRY_TYPE = Pattern.compile("\"change\":\\{\"type\":\"(\\w+)\"");

  private static Step step;
  private static Reach reach;

  private static boolean struck;
  private static boolean lasting;

  private Faults() {}

  /** Fails the step once, the next time it is taken. */
  static synchronized void plan(Step step, Reach reach) {
    Faults.step = step;
    Faults.reach = reach;

    struck = false;
    lasting = false;
  }

  /** Fails the step each time it is taken, until the next plan. */
  static synchronized void planOutage(Step step) {
    plan(step, Reach.TASK);
    lasting = true;
  }

  static synchronized boolean hasStruck() {
    return struck;
  }

  static Pipeline wrap(Pipeline pipeline) {
    Optional<Destination> sink =
        pipeline.routes().of(pipeline.rowTable()).map(real -> wrap(Destination.class, real));
    return new Pipeline(
        pipeline.id(),
        wrap(LogLocation.class, pipeline.log()),
        pipeline.source(),
        new Routes(pipeline.name(), sink, pipeline.routes().of(pipeline.deadletterTable())),
        pipeline.buffer(),
        pipeline.decoding(),
        pipeline.maxDeadletterRatio());
  }

  private static <T> T wrap(Class<T> type, Object real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, new Interceptor(real)));
  }

  private static synchronized void pass(String call, boolean after) {
    if (struck && reach == Reach.RUN) {
      throw new SkipprException("injected: the process is dead");
    }
    if ((lasting || !struck) && step != null && step.call.equals(call) && step.after == after) {
      struck = true;
      throw reach == Reach.RUN
          ? new SkipprException("injected: the process is dead")
          : new TransientException("injected: " + step);
    }
  }

  private record Interceptor(Object real) implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
      boolean harmless =
          method.getDeclaringClass() == Object.class || method.getName().equals("describe");
      String call = name(method, arguments);
      if (!harmless) {
        pass(call, false);
      }
      Object result;
      try {
        result = method.invoke(real, arguments);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
      if (!harmless) {
        pass(call, true);
      }
      Class<?> type = method.getReturnType();
      return type.isInterface() && type.getName().startsWith("dev.skipprflink")
          ? wrap(type, result)
          : result;
    }

    private static String name(Method method, Object[] arguments) {
      return switch (method.getName()) {
        case "finish" -> method.getDeclaringClass().getSimpleName() + ".finish";
        case "putIfAbsent" ->
            "append "
                + ENTRY_TYPE
                    .matcher(new String((byte[]) arguments[1], UTF_8))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
        case "delete", "deleteAll" ->
            arguments[0].toString().contains(".seg") ? "delete segment" : "delete";
        default -> method.getName();
      };
    }
  }
}
