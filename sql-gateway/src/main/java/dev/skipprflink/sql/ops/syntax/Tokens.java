package dev.skipprflink.sql.ops.syntax;

import dev.skipprflink.sql.dialect.Lexer;
import dev.skipprflink.sql.dialect.SyntaxError;
import dev.skipprflink.sql.dialect.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A cursor over the tokens of an expression. Symbols that touch are joined into operators. */
final class Tokens {
  private static final Set<String> JOINED =
      Set.of("::", "||", "<=", ">=", "<>", "!=", "==", "~*", "!~", "!~*");

  private final String text;
  private final List<Token> tokens = new ArrayList<>();
  private int next;

  Tokens(String text) {
    this.text = text;
    try {
      Lexer.tokens(text).forEach(this::add);
    } catch (SyntaxError e) {
      throw new Fault(e.offset(), "Syntax error: " + e.problem() + ".");
    }
    int end = text.stripTrailing().length();
    tokens.add(new Token(Token.Kind.END, "", end, end));
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(next + ahead, tokens.size() - 1));
  }

  Token take() {
    Token token = peek();
    next++;
    return token;
  }

  /** Steps over these words or symbols if they all come next. */
  boolean accept(String... syntax) {
    for (int i = 0; i < syntax.length; i++) {
      if (!peek(i).is(syntax[i])) {
        return false;
      }
    }
    next += syntax.length;
    return true;
  }

  void expect(String syntax) {
    if (!accept(syntax)) {
      throw unexpected(syntax);
    }
  }

  Token expect(Token.Kind kind, String expected) {
    if (peek().kind() != kind) {
      throw unexpected(expected);
    }
    return take();
  }

  /** The value of the text literal that comes next. */
  String text(String expected) {
    String quoted = expect(Token.Kind.STRING, expected).text();
    return quoted.substring(1, quoted.length() - 1).replace("''", "'");
  }

  Fault unexpected(String expected) {
    Token token = peek();
    if (token.is(";")) {
      return new Fault(token.start(), "An op takes one expression, with no ';'.");
    }
    String found =
        token.kind() == Token.Kind.END
            ? "the text ends"
            : "found " + text.substring(token.start(), token.end());
    return new Fault(token.start(), "Syntax error: expected " + expected + ", but " + found + ".");
  }

  private void add(Token token) {
    Token last = Token.at(tokens, tokens.size() - 1);
    String joined = last.syntax() + token.syntax();
    if (last.kind() == Token.Kind.SYMBOL
        && token.kind() == Token.Kind.SYMBOL
        && last.end() == token.start()
        && JOINED.contains(joined)) {
      tokens.set(
          tokens.size() - 1, new Token(Token.Kind.SYMBOL, joined, last.start(), token.end()));
    } else {
      tokens.add(token);
    }
  }
}
