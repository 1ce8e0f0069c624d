package dev.skipprflink.sql.dialect;

import dev.skipprflink.config.SkipprException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells the kinds of statement apart by their first words. */
final class StatementParser {
  static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "(");

  private static final List<String> NOT_BUILT = List.of("SHOW CATALOG", "SHOW SEMANTIC");

  private final String sql;
  private final List<Token> tokens;

  StatementParser(String sql) {
    this.sql = sql;
    this.tokens = withoutSemicolons(Lexer.tokens(sql));
  }

  Statement parse() {
    if (tokens.isEmpty()) {
      throw new SkipprException("The statement is empty. Try: SELECT * FROM <pipeline> LIMIT 10");
    }
    for (StatementForm form : StatementForm.all()) {
      if (startsWith(form.words())) {
        return parse(form);
      }
    }
    if (startsWith("DESC")) {
      return parse(StatementForm.DESCRIBE);
    }
    if (startsWith("ALTER SCHEMA")) {
      return parse(StatementForm.ALTER_TABLE);
    }
    if (startsQuery(0)) {
      return new Statement.Select(query(0));
    }
    for (String statement : NOT_BUILT) {
      if (startsWith(statement)) {
        throw new SkipprException(
            statement + " is not supported yet. These run: " + StatementForm.listed() + ".");
      }
    }
    Token first = tokens.get(0);
    throw new SkipprException(
        "Cannot run a statement that starts with "
            + sql.substring(first.start(), first.end())
            + ". Only these run: "
            + StatementForm.listed()
            + ".");
  }

  private Statement parse(StatementForm form) {
    return switch (form) {
      case SELECT -> new Statement.Select(query(0));
      case STREAM -> new Statement.Follow(new StreamQuery(sql, tokens));
      case EXPLAIN -> explain();
      case DESCRIBE ->
          new Statement.Describe(dottedName(1, tokens.size()).orElseThrow(() -> misspelt(form)));
      case SHOW_TABLES ->
          new Statement.ShowTables(
              tokens.size() == 2
                  ? Optional.empty()
                  : Optional.of(nameAfter(form, "SHOW TABLES FROM")));
      case SHOW_PIPELINE -> new Statement.ShowPipeline(nameAfter(form, form.words()));
      case SHOW_STATS -> {
        List<String> name = namespaceAfter(form, "SHOW STATS FOR");
        yield new Statement.ShowStats(name.get(0), name.stream().skip(1).findFirst());
      }
      case SHOW_AGGREGATES -> new Statement.ShowAggregates(nameAfter(form, "SHOW AGGREGATES FOR"));
      case SHOW_DOCS -> {
        if (tokens.size() > 2) {
          throw new SkipprException("Write SHOW DOCS, with nothing after it.");
        }
        yield new Statement.ShowDocs();
      }
      case SCHEMA_DUMP -> dumpSchema();
      case LOAD_SCHEMA -> loadSchema();
      case ALTER_TABLE -> new AlterParser(sql, tokens).parse();
      case DISABLE_PIPELINE, ENABLE_PIPELINE ->
          new Statement.SwitchPipeline(
              nameAfter(form, form.words()), form == StatementForm.ENABLE_PIPELINE);
      case DROP_PIPELINE -> new Statement.DropPipeline(nameAfter(form, form.words()));
      case DROP_SCHEMA -> {
        List<String> name = namespaceAfter(form, form.words());
        yield new Statement.DropSchema(name.get(0), name.stream().skip(1).findFirst());
      }
      case DROP_TABLE, DROP_DATABASE -> drop(form);
      case RESET_PIPELINE -> new Statement.ResetPipeline(nameAfter(form, form.words()));
    };
  }

  private Statement drop(StatementForm form) {
    boolean ifExists = startsWith(form.words() + " IF EXISTS");
    List<String> name =
        dottedName(ifExists ? 4 : 2, tokens.size()).orElseThrow(() -> misshapen(form));
    return form == StatementForm.DROP_TABLE
        ? new Statement.DropTable(name, ifExists)
        : new Statement.DropDatabase(name, ifExists);
  }

  private Statement explain() {
    int first = startsWith("EXPLAIN PLAN FOR") ? 3 : 1;
    if (!startsQuery(first)) {
      throw new SkipprException("EXPLAIN must be followed by a query: SELECT, WITH or VALUES.");
    }
    return new Statement.Explain(query(first));
  }

  private Statement dumpSchema() {
    int to = tokens.size() - 2;
    List<String> name = dottedName(2, to).orElse(List.of());
    if (name.isEmpty() || name.size() > 2 || !tokens.get(to).is("TO") || fileAt(to + 1).isEmpty()) {
      throw misshapen(StatementForm.SCHEMA_DUMP);
    }
    return new Statement.DumpSchema(name.get(0), name.stream().skip(1).findFirst(), fileAt(to + 1));
  }

  private Statement loadSchema() {
    if (tokens.size() != 5
        || fileAt(2).isEmpty()
        || !tokens.get(3).is("INTO")
        || !tokens.get(4).isName()) {
      throw misshapen(StatementForm.LOAD_SCHEMA);
    }
    return new Statement.LoadSchema(fileAt(2), tokens.get(4).text());
  }

  /** Empty unless the token is text in single quotes. */
  private String fileAt(int index) {
    Token token = tokens.get(index);
    return token.kind() == Token.Kind.STRING && token.text().startsWith("'")
        ? token.text().substring(1, token.text().length() - 1).replace("''", "'")
        : "";
  }

  private static SkipprException misshapen(StatementForm form) {
    return new SkipprException(
        "Write "
            + form.syntax()
            + ", as in: "
            + form.example()
            + ". A name with more than letters, digits and '_' takes double quotes.");
  }

  /** The one name that ends the statement. */
  private String nameAfter(StatementForm form, String phrase) {
    int at = phrase.split(" ", -1).length;
    if (!startsWith(phrase) || tokens.size() != at + 1 || !tokens.get(at).isName()) {
      throw misspelt(form);
    }
    return tokens.get(at).text();
  }

  /** The pipeline, and perhaps its namespace, that end the statement. */
  private List<String> namespaceAfter(StatementForm form, String phrase) {
    return dottedName(phrase.split(" ", -1).length, tokens.size())
        .filter(name -> startsWith(phrase) && name.size() <= 2)
        .orElseThrow(() -> misshapen(form));
  }

  /** The parts of a dotted name, if these tokens are just that. */
  private Optional<List<String>> dottedName(int first, int end) {
    List<String> parts = new ArrayList<>();
    for (int at = first; at < end && tokens.get(at).isName(); at += 2) {
      parts.add(tokens.get(at).text());
      if (at == end - 1) {
        return Optional.of(parts);
      } else if (!tokens.get(at + 1).is(".")) {
        break;
      }
    }
    return Optional.empty();
  }

  private static SkipprException misspelt(StatementForm form) {
    return new SkipprException(
        form.words()
            + " takes one name: "
            + form.syntax()
            + ". Put it in double quotes if it has more than letters, digits and '_', as in \"north-hub\".");
  }

  private boolean startsQuery(int index) {
    return QUERY_STARTS.contains(Token.at(tokens, index).syntax());
  }

  private Query query(int first) {
    return new Query(sql, tokens.subList(first, tokens.size()));
  }

  private boolean startsWith(String phrase) {
    String[] words = phrase.split(" ", -1);
    return IntStream.range(0, words.length).allMatch(i -> Token.at(tokens, i).is(words[i]));
  }

  private List<Token> withoutSemicolons(List<Token> all) {
    int end = all.size();
    while (Token.at(all, end - 1).is(";")) {
      end--;
    }
    for (Token token : all.subList(0, end)) {
      if (token.is(";")) {
        throw new SkipprException(
            "Run one statement at a time: another follows the ';' at "
                + Lexer.place(sql, token.start())
                + ".");
      }
    }
    return all.subList(0, end);
  }
}
