package dev.skipprflink.sql.ops.plan;

import dev.skipprflink.job.schema.ColumnType;
import java.math.BigDecimal;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteSchemaBuilder;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogStoreHolder;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalogStore;
import org.apache.flink.table.module.ModuleManager;
import org.apache.flink.table.planner.catalog.CatalogManagerCalciteSchema;
import org.apache.flink.table.planner.delegation.PlannerContext;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.apache.flink.table.resource.ResourceManager;

/**
 * Calls Flink's built-in functions through its parser and validator. They take a second to start,
 * so an expression of operators alone never loads this class.
 */
final class FlinkFunctions {
  private static final Pattern PARAMETER = Pattern.compile("\\$(\\d+)");
  private static final ModuleManager MODULES = new ModuleManager();
  private static final PlannerContext PLANNER = planner();

  private FlinkFunctions() {}

  static List<SqlOperator> named(String name) {
    List<SqlOperator> found = new ArrayList<>();
    PLANNER
        .createFrameworkConfig()
        .getOperatorTable()
        .lookupOperatorOverloads(
            new SqlIdentifier(name, SqlParserPos.ZERO),
            null,
            SqlSyntax.FUNCTION,
            found,
            SqlNameMatchers.withCaseSensitive(false));
    return found;
  }

  static List<String> names() {
    return Stream.concat(
            MODULES.listFunctions().stream(),
            FlinkSqlOperatorTable.instance(false).getOperatorList().stream()
                .filter(SqlFunction.class::isInstance)
                .map(SqlOperator::getName))
        .filter(name -> name.matches("[A-Z0-9_]+|[a-z0-9]+"))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Flink SQL in which {@code $1} is the first operand. Text that users typed is never part of it.
   */
  static RexNode call(String template, List<RexNode> operands) {
    return Rex.withAll(
        operands,
        values -> {
          RelDataTypeFactory.Builder row = PLANNER.getTypeFactory().builder();
          for (int i = 0; i < values.size(); i++) {
            row.add(
                "p" + (i + 1),
                Types.isText(values.get(i).getType())
                    ? Rex.TEXT
                    : Rex.TYPES.createTypeWithNullability(values.get(i).getType(), true));
          }
          String sql =
              PARAMETER
                  .matcher(template)
                  .replaceAll(parameter -> spelled(values, Integer.parseInt(parameter.group(1))));
          RexNode call =
              PLANNER
                  .getRexFactory()
                  .createSqlToRexConverter(row.build(), null)
                  .convertToRexNode(sql);
          return usual(
              call.accept(
                  new RexShuttle() {
                    @Override
                    public RexNode visitInputRef(RexInputRef parameter) {
                      return values.get(parameter.getIndex());
                    }
                  }));
        });
  }

  /** The type of some results depends on a literal, as that of ROUND does. */
  private static String spelled(List<RexNode> values, int number) {
    RexNode value = values.get(number - 1);
    return Rex.constant(value, BigDecimal.class)
        .filter(whole -> SqlTypeUtil.isIntType(value.getType()))
        .map(whole -> "(" + whole + ")")
        .orElse("p" + number);
  }

  /** In the type that a column would have. */
  private static RexNode usual(RexNode result) {
    return Types.columnType(result.getType())
        .filter(type -> !type.equals(ColumnType.RECORD) && !type.equals(ColumnType.ARRAY))
        .map(type -> Rex.type(type.equals(ColumnType.INT) ? ColumnType.LONG : type))
        .filter(type -> !Types.same(type, result.getType()))
        .map(type -> Rex.convert(result, type))
        .orElse(result);
  }

  private static PlannerContext planner() {
    ClassLoader loader = FlinkFunctions.class.getClassLoader();
    CatalogStoreHolder store =
        CatalogStoreHolder.newBuilder()
            .catalogStore(new GenericInMemoryCatalogStore())
            .config(Generator.SETTINGS)
            .classloader(loader)
            .build();
    CatalogManager catalogs =
        CatalogManager.newBuilder()
            .classLoader(loader)
            .config(Generator.SETTINGS)
            .catalogStoreHolder(store)
            .defaultCatalog("ops", new GenericInMemoryCatalog("ops"))
            .build();
    FunctionCatalog functions =
        new FunctionCatalog(
            Generator.SETTINGS,
            ResourceManager.createResourceManager(new URL[0], loader, Generator.SETTINGS),
            catalogs,
            MODULES);
    return new PlannerContext(
        false,
        Generator.SETTINGS,
        MODULES,
        functions,
        catalogs,
        CalciteSchemaBuilder.asRootSchema(new CatalogManagerCalciteSchema(catalogs, true)),
        List.of(),
        loader);
  }
}
