package dev.skipprflink.sql.dialect;

import java.util.List;
import java.util.Locale;

/**
 * One token of a statement.
 *
 * @param text a name without its quotes; anything else as it was typed
 * @param start where it begins in the statement
 * @param end where it ends, exclusive
 */
public record Token(Kind kind, String text, int start, int end) {
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    SYMBOL,
    END
  }

  /** The token at this index, or an {@code END} on either side of the list. */
  public static Token at(List<Token> tokens, int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : new Token(Kind.END, "", 0, 0);
  }

  /** A word in upper case, or a symbol. Empty for a token that cannot be syntax. */
  public String syntax() {
    return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
  }

  public boolean is(String syntax) {
    return syntax().equals(syntax);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
