package dev.skipprflink.sql.ops.plan;

import dev.skipprflink.sql.ops.runtime.RowFailure;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.codegen.CodeGenUtils;
import org.apache.flink.table.planner.codegen.CodeGeneratorContext;
import org.apache.flink.table.planner.codegen.ExprCodeGenerator;
import org.apache.flink.table.planner.codegen.FunctionCodeGenerator;
import org.apache.flink.table.planner.codegen.GeneratedExpression;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import scala.Option;

/** Flink's code generator, with three more operators: a variable, a static call and a catch. */
final class Generator extends ExprCodeGenerator {
  /** Takes a variable, its value and the expression that uses it. */
  static final SqlOperator WITH = new SqlSpecialOperator("WITH", SqlKind.OTHER);

  /** Null where its operand would fail the row. */
  static final SqlOperator TRY = new SqlSpecialOperator("TRY", SqlKind.OTHER);

  static final TableConfig SETTINGS = settings();

  /** The call of a public static method that takes and gives Flink's internal values. */
  static final class Invocation extends SqlSpecialOperator {
    Invocation(Class<?> owner, String method) {
      super(owner.getName() + "." + method, SqlKind.OTHER);
    }
  }

  private static final String ROW = "row";

  private final CodeGeneratorContext context;
  private final Map<Integer, GeneratedExpression> variables = new HashMap<>();

  private Generator(CodeGeneratorContext context) {
    super(context, false);
    this.context = context;
  }

  /** A function from a row of the inputs to the expression's value. */
  static GeneratedFunction<?> generate(RexNode expression, RowType inputs) {
    CodeGeneratorContext context =
        new CodeGeneratorContext(SETTINGS, Generator.class.getClassLoader());
    GeneratedExpression result =
        new Generator(context)
            .bindInput(inputs, ROW, Option.empty())
            .generateExpression(expression);
    String body =
        String.format(
            "%s\nif (%s) { return null; }\nreturn (%s) (%s) (%s);",
            result.code(),
            result.nullTerm(),
            CodeGenUtils.boxedTypeTermForType(result.resultType()),
            CodeGenUtils.primitiveTypeTermForType(result.resultType()),
            result.resultTerm());
    return FunctionCodeGenerator.generateFunction(
        context,
        "Op",
        MapFunction.class,
        body,
        result.resultType(),
        inputs,
        ROW,
        Option.empty(),
        Option.empty(),
        "collector",
        "context");
  }

  @Override
  public GeneratedExpression visitLocalRef(RexLocalRef variable) {
    return variables.get(variable.getIndex());
  }

  @Override
  public GeneratedExpression visitCall(RexCall call) {
    List<RexNode> operands = call.getOperands();
    LogicalType type = FlinkTypeFactory.toLogicalType(call.getType());
    if (call.getOperator().equals(WITH)) {
      GeneratedExpression value = generateExpression(operands.get(1));
      variables.put(((RexLocalRef) operands.get(0)).getIndex(), withCode("", value));
      GeneratedExpression body = generateExpression(operands.get(2));
      return withCode(value.code() + "\n" + body.code(), body);
    }
    if (call.getOperator().equals(TRY)) {
      GeneratedExpression value = generateExpression(operands.get(0));
      return assigned(
          type,
          "try {\n" + value.code(),
          value.nullTerm(),
          value.resultTerm(),
          "} catch ("
              + RowFailure.class.getName()
              + " "
              + CodeGenUtils.newName(context, "failure")
              + ") {}");
    }
    if (call.getOperator() instanceof Invocation method) {
      List<GeneratedExpression> values = operands.stream().map(this::generateExpression).toList();
      return assigned(
          type,
          joined(values, GeneratedExpression::code, "\n"),
          values.isEmpty() ? "false" : joined(values, GeneratedExpression::nullTerm, " || "),
          method.getName() + "(" + joined(values, GeneratedExpression::resultTerm, ", ") + ")",
          "");
    }
    return super.visitCall(call);
  }

  private GeneratedExpression assigned(
      LogicalType type, String before, String isNull, String value, String after) {
    String javaType = CodeGenUtils.primitiveTypeTermForType(type);
    String result = context.addReusableLocalVariable(javaType, "result");
    String resultIsNull = context.addReusableLocalVariable("boolean", "isNull");
    String code =
        String.join(
            "\n",
            result
                + " = "
                + CodeGenUtils.primitiveDefaultValue(type)
                + "; "
                + resultIsNull
                + " = true;",
            before,
            "if (!("
                + isNull
                + ")) { "
                + result
                + " = ("
                + javaType
                + ") "
                + value
                + "; "
                + resultIsNull
                + " = false; }",
            after);
    return new GeneratedExpression(result, resultIsNull, code, type, Option.empty());
  }

  private static GeneratedExpression withCode(String code, GeneratedExpression value) {
    return new GeneratedExpression(
        value.resultTerm(), value.nullTerm(), code, value.resultType(), Option.empty());
  }

  private static String joined(
      List<GeneratedExpression> values,
      Function<GeneratedExpression, String> part,
      String separator) {
    return values.stream().map(part).collect(Collectors.joining(separator));
  }

  private static TableConfig settings() {
    TableConfig settings = TableConfig.getDefault();
    settings.setLocalTimeZone(ZoneId.of("UTC"));
    // Splitting long methods starts a Java parser, which takes seconds.
    settings.set(TableConfigOptions.MAX_LENGTH_GENERATED_CODE, Integer.MAX_VALUE);
    return settings;
  }
}
