package dev.skipprflink.sql.planner;

import java.io.Reader;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.fun.SqlInOperator;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParserImplFactory;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.SourceStringReader;
import org.apache.flink.sql.parser.impl.FlinkSqlParserImpl;

/**
 * The planner casts both sides of {@code =} and {@code <>} to one type, and the values of an IN
 * list to the type of what is sought. That may round, so that {@code n IN (1.5)} finds 1, and it
 * comes before any step of ours. So the parser marks those operands, which keeps a constant's cast
 * from being done at once, and tells the planner's casts from the user's.
 */
final class ImplicitCasts {
  private static final SqlOperator AS_TYPED =
      new SqlSpecialOperator(
          "AS_TYPED",
          SqlKind.OTHER,
          SqlOperator.MDX_PRECEDENCE,
          true,
          ReturnTypes.ARG0,
          null,
          OperandTypes.ANY) {
        @Override
        public RelDataType deriveType(
            SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
          return validator.deriveType(scope, call.operand(0));
        }

        @Override
        public void unparse(SqlWriter writer, SqlCall call, int left, int right) {
          call.operand(0).unparse(writer, left, right);
        }
      };

  private ImplicitCasts() {}

  /** Flink's parser, with the operands marked. */
  static final class Parsers implements SqlParserImplFactory {
    @Override
    public SqlAbstractParserImpl getParser(Reader text) {
      FlinkSqlParserImpl parser =
          new FlinkSqlParserImpl(text) {
            @Override
            public SqlNodeList parseSqlStmtList() throws Exception {
              SqlNodeList statements = super.parseSqlStmtList();
              statements.accept(new Marker());
              return statements;
            }
          };
      if (text instanceof SourceStringReader source) {
        parser.setOriginalSql(source.getSourceString());
      }
      return parser;
    }
  }

  static boolean isMark(RexNode node) {
    return node instanceof RexCall call && call.getOperator().equals(AS_TYPED);
  }

  /** A comparison's operand without the planner's cast, where Flink can compare it as it is. */
  static RexNode without(RexNode operand) {
    if (operand instanceof RexCall cast
        && cast.isA(SqlKind.CAST)
        && isMark(cast.getOperands().get(0))) {
      RexNode marked = cast.getOperands().get(0);
      SqlTypeFamily family = marked.getType().getSqlTypeName().getFamily();
      if (family == cast.getType().getSqlTypeName().getFamily()
          && (family == SqlTypeFamily.NUMERIC || family == SqlTypeFamily.TIMESTAMP)) {
        return marked;
      }
    }
    return operand;
  }

  private static final class Marker extends SqlBasicVisitor<Void> {

    /** Marks on those would keep a filter on one side of a join from reaching the other. */
    private final Set<SqlNode> joinKeys = Collections.newSetFromMap(new IdentityHashMap<>());

    @Override
    public Void visit(SqlCall call) {
      if (call.getKind() == SqlKind.MATCH_RECOGNIZE) {
        return null; // No step sees its conditions, to take the marks off again.
      }
      if (call instanceof SqlJoin join) {
        noteKeys(join.getCondition());
      }
      super.visit(call);
      if (call.getOperator() instanceof SqlInOperator
          && call.operand(1) instanceof SqlNodeList list) {
        for (int i = 0; i < list.size(); i++) {
          list.set(i, marked(list.get(i)));
        }
      } else if ((call.getKind() == SqlKind.EQUALS || call.getKind() == SqlKind.NOT_EQUALS)
          && !joinKeys.contains(call)
          && call.getOperandList().stream().noneMatch(Marker::isUntyped)) {
        call.setOperand(0, marked(call.operand(0)));
        call.setOperand(1, marked(call.operand(1)));
      }
      return null;
    }

    private void noteKeys(SqlNode condition) {
      if (condition instanceof SqlCall call) {
        if (call.getKind() == SqlKind.AND) {
          call.getOperandList().forEach(this::noteKeys);
        } else if (call.getKind() == SqlKind.EQUALS
            && call.getOperandList().stream().allMatch(SqlIdentifier.class::isInstance)) {
          joinKeys.add(call);
        }
      }
    }

    /** Such a value takes the other side's type. */
    private static boolean isUntyped(SqlNode value) {
      return value instanceof SqlCharStringLiteral
          || value instanceof SqlDynamicParam
          || SqlUtil.isNullLiteral(value, false);
    }

    private static SqlNode marked(SqlNode value) {
      if (value instanceof SqlCall row && row.getKind() == SqlKind.ROW) {
        List<SqlNode> fields = row.getOperandList().stream().map(Marker::marked).toList();
        return row.getOperator().createCall(row.getParserPosition(), fields);
      }
      return isUntyped(value) || value.isA(SqlKind.QUERY) || value.getKind() == SqlKind.SCALAR_QUERY
          ? value
          : AS_TYPED.createCall(value.getParserPosition(), value);
    }
  }
}
