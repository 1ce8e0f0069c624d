package dev.skipprflink.sql;

import dev.skipprflink.job.log.store.BlobStore;
import dev.skipprflink.job.log.store.EntryStore;
import dev.skipprflink.job.log.store.LogLocation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** A log that runs something once, at a chosen point before or after one of its storage calls. */
@SuppressWarnings("serial") // It stays in this thread.
final class InterruptedLog implements LogLocation {
  private final LogLocation real;
  private final Runnable interruption;
  private int pointsToPass;

  InterruptedLog(LogLocation real, int pointsToPass, Runnable interruption) {
    this.real = real;
    this.pointsToPass = pointsToPass;
    this.interruption = interruption;
  }

  boolean wasInterrupted() {
    return pointsToPass < 0;
  }

  @Override
  public EntryStore entries() {
    return watch(EntryStore.class, real.entries());
  }

  @Override
  public BlobStore blobs() {
    return watch(BlobStore.class, real.blobs());
  }

  @Override
  public String describe() {
    return real.describe();
  }

  private <T> T watch(Class<T> port, T store) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          // Each entry is one more call of the same step.
          boolean counts = !(port == EntryStore.class && method.getName().equals("get"));
          pass(counts);
          try {
            return method.invoke(store, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          } finally {
            pass(counts);
          }
        };
    return port.cast(Proxy.newProxyInstance(port.getClassLoader(), new Class<?>[] {port}, handler));
  }

  private void pass(boolean counts) {
    if (counts && pointsToPass-- == 0) {
      interruption.run();
    }
  }
}
