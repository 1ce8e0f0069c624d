package dev.skipprflink.sql.planner;

import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * The same constant text, such that it is compared by its bytes. The planner orders constants as
 * UTF-16, as Flink does two texts that it holds as Java strings, and from the surrogates up that is
 * another order.
 */
public final class AsUtf8 extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  static boolean isNeededFor(RexNode value) {
    return RexUtil.removeCast(value) instanceof RexLiteral literal
        && SqlTypeUtil.isCharacter(literal.getType())
        && !literal.isNull()
        && literal.getValueAs(String.class).chars().anyMatch(c -> c >= Character.MIN_SURROGATE);
  }

  @Override
  public boolean supportsConstantFolding() {
    return false;
  }

  public @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData eval(
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData text) {
    return text == null ? null : StringData.fromBytes(text.toBytes());
  }
}
