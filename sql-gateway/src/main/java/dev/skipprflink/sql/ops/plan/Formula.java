package dev.skipprflink.sql.ops.plan;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.sql.ops.runtime.Causes;
import dev.skipprflink.sql.ops.syntax.Fault;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.functions.util.RuntimeUDFContext;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.util.InstantiationUtil;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** The code that Flink generated for one expression. Any number of threads may share it. */
public final class Formula {
  private static final ClassLoader LOADER = Formula.class.getClassLoader();

  private final Class<?> code;
  private final Object[] references;
  private final Column result;

  Formula(GeneratedFunction<?> generated, Column result)
      throws CompileException, ClassNotFoundException {
    // Flink's own way to compile prints the whole class to the terminal when it fails.
    SimpleCompiler compiler = new SimpleCompiler();
    compiler.setParentClassLoader(LOADER);
    compiler.cook(generated.getCode());
    this.code = compiler.getClassLoader().loadClass(generated.getClassName());
    this.references = generated.getReferences();
    this.result = result;
  }

  /** The column that holds the values. Its name means nothing. */
  public Column result() {
    return result;
  }

  /** A function from a row of the inputs to Flink's internal value, for one thread. */
  @SuppressWarnings("unchecked")
  public MapFunction<RowData, Object> instantiate() {
    try {
      Object own =
          references.length == 0 ? references : InstantiationUtil.clone(references, LOADER);
      var function =
          (RichMapFunction<RowData, Object>) code.getConstructor(Object[].class).newInstance(own);
      function.setRuntimeContext(
          new RuntimeUDFContext(
              new TaskInfoImpl("ops", 1, 0, 1, 0),
              LOADER,
              new ExecutionConfig(),
              Map.of(),
              Map.of(),
              UnregisteredMetricsGroup.createOperatorMetricGroup()));
      function.open(DefaultOpenContext.INSTANCE);
      return function;
    } catch (Exception e) {
      throw new Fault(0, "Flink cannot start this expression: " + Causes.of(e) + ".");
    }
  }
}
