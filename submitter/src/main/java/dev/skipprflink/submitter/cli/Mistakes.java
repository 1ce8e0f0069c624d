package dev.skipprflink.submitter.cli;

import dev.skipprflink.submitter.output.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words what is wrong with a command line. */
final class Mistakes {
  private static final Set<String> NOT_BUILT =
      Set.of("connect", "metadata", "migrate", "serve", "sql-help", "benchmark");

  private Mistakes() {}

  /** Tells the user, and returns the exit code. */
  static int refuse(ParameterException mistake, Terminal terminal) {
    Optional<String> notBuilt = unknownCommand(mistake).filter(NOT_BUILT::contains);
    if (notBuilt.isPresent()) {
      terminal.printError("[skippr] '" + notBuilt.get() + "' is not supported yet.");
      return ExitCodes.FAILURE;
    }
    terminal.printError("[skippr] " + describe(mistake));
    terminal.printError(
        "See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitCodes.USAGE;
  }

  private static String describe(ParameterException mistake) {
    Optional<String> command = unknownCommand(mistake);
    if (command.isPresent()) {
      return "Unknown command '"
          + command.get()
          + "'. Choose one of: "
          + String.join(", ", mistake.getCommandLine().getSubcommands().keySet())
          + ".";
    }
    if (mistake.getArgSpec() instanceof CommandLine.Model.OptionSpec option
        && mistake.getCause() instanceof CommandLine.TypeConversionException
        && option.auxiliaryTypes()[0].isEnum()) {
      String choices =
          Arrays.stream(option.auxiliaryTypes()[0].getEnumConstants())
              .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
              .collect(Collectors.joining(", "));
      return "Invalid value '"
          + mistake.getValue()
          + "' for "
          + option.longestName()
          + ". Choose one of: "
          + choices
          + ".";
    }
    StringWriter suggestions = new StringWriter();
    UnmatchedArgumentException.printSuggestions(mistake, new PrintWriter(suggestions, true));
    return (mistake.getMessage() + "\n" + suggestions).stripTrailing();
  }

  private static Optional<String> unknownCommand(ParameterException mistake) {
    return mistake instanceof UnmatchedArgumentException unmatched
            && !unmatched.isUnknownOption()
            && mistake.getCommandLine().getParent() == null
        ? unmatched.getUnmatched().stream().findFirst()
        : Optional.empty();
  }
}
