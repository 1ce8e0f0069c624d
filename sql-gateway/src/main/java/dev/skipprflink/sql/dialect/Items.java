package dev.skipprflink.sql.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Cuts the list after SELECT or GROUP BY at its commas. */
final class Items {
  /** One item of a list, which begins at the token {@code first}. */
  record Item(int first, List<Token> tokens) {
    int end() {
      return first + tokens.size();
    }

    boolean isStar() {
      return fromEnd(0).is("*");
    }

    Optional<String> alias() {
      return aliasLength() > 0 ? Optional.of(fromEnd(0).text()) : Optional.empty();
    }

    List<Token> expression() {
      return tokens.subList(0, tokens.size() - aliasLength());
    }

    /** Whether it is nothing but names with dots between them. */
    boolean isDottedName() {
      return isDottedName(tokens.size());
    }

    private boolean isDottedName(int length) {
      return length % 2 == 1
          && IntStream.range(0, length)
              .allMatch(i -> i % 2 == 0 ? tokens.get(i).isName() : tokens.get(i).is("."));
    }

    /** An alias without AS counts only where the word can be nothing else. */
    private int aliasLength() {
      if (!fromEnd(0).isName()) {
        return 0;
      }
      if (fromEnd(1).is("AS")) {
        return 2;
      }
      boolean afterName = isDottedName(tokens.size() - 1) && !tokens.get(0).is("NOT");
      boolean afterClose = fromEnd(1).is(")") || fromEnd(1).is("]") || fromEnd(1).is("END");
      return (afterName || afterClose) && !fromEnd(0).is("END") ? 1 : 0;
    }

    private Token fromEnd(int distance) {
      return Token.at(tokens, tokens.size() - 1 - distance);
    }
  }

  private final Outline outline;

  Items(Outline outline) {
    this.outline = outline;
  }

  /** The list that follows the keyword at this index. */
  List<Item> after(int keyword) {
    String next = outline.syntax(keyword + 1);
    int first = keyword + (next.equals("DISTINCT") || next.equals("ALL") ? 2 : 1);
    List<Item> items = new ArrayList<>();
    for (int at = first; ; at = skip(at)) {
      boolean last = endsList(at);
      if (last || outline.syntax(at).equals(",")) {
        items.add(new Item(first, outline.tokens().subList(first, at)));
        first = at + 1;
      }
      if (last) {
        return items;
      }
    }
  }

  /** The index after this token, and after all that it opens. */
  int skip(int index) {
    int at = index;
    int depth = 0;
    do {
      depth +=
          switch (outline.syntax(at++)) {
            case "(", "[" -> 1;
            case ")", "]" -> -1;
            default -> 0;
          };
    } while (depth > 0 && at < outline.tokens().size());
    return at;
  }

  private boolean endsList(int at) {
    String word = outline.syntax(at);
    String before = outline.syntax(at - 1);
    return at >= outline.tokens().size()
        || word.equals(")")
        || (word.equals("FROM") && !before.equals("DISTINCT"))
        || (Words.CLAUSES.contains(word) && !before.equals("WITHIN"));
  }
}
