package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.Section;
import dev.skipprflink.submitter.output.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words what is wrong with a command line. */
final class Mistakes {

  private Mistakes() {}

  /** Tells the user, and returns the exit code. */
  static int refuse(ParameterException mistake, Terminal terminal) {
    CommandLine command = mistake.getCommandLine();
    Optional<String> notBuilt = unknownCommand(mistake).filter(word -> isPlanned(command, word));
    if (notBuilt.isPresent()) {
      String others = choose(command.getSubcommands().keySet());
      terminal.printError("[skippr] '" + notBuilt.get() + "' is not supported yet." + others);
      return ExitCodes.FAILURE;
    }
    terminal.printError("[skippr] " + describe(mistake));
    terminal.printError("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return ExitCodes.USAGE;
  }

  private static boolean isPlanned(CommandLine command, String word) {
    return command.getCommand() instanceof Section section
        && section.typeNames().stream().map(ConnectCommand::kindName).anyMatch(word::equals);
  }

  private static String describe(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    Optional<String> word = unknownCommand(mistake);
    if (word.isPresent()) {
      String what = command.getCommand() instanceof Section ? "kind" : "command";
      return "Unknown "
          + what
          + " '"
          + word.get()
          + "'."
          + choose(command.getSubcommands().keySet());
    }
    ArgSpec argument = mistake.getArgSpec();
    if (argument != null
        && mistake.getCause() instanceof CommandLine.TypeConversionException
        && argument.auxiliaryTypes()[0].isEnum()) {
      return "Invalid value '"
          + mistake.getValue()
          + "' for "
          + nameOf(argument)
          + "."
          + choose(
              Stream.of(argument.auxiliaryTypes()[0].getEnumConstants())
                  .map(Skipprd::word)
                  .toList());
    }
    StringWriter suggestions = new StringWriter();
    UnmatchedArgumentException.printSuggestions(mistake, new PrintWriter(suggestions, true));
    return (withoutValues(mistake) + "\n" + suggestions).stripTrailing();
  }

  /** The parser quotes the words that it could not place, and one of them may be a secret. */
  private static String withoutValues(ParameterException mistake) {
    if (mistake instanceof MissingParameterException missing
        && mistake.getMessage().contains("but found")) {
      String name = nameOf(missing.getMissing().get(0));
      return name + " needs a value. Write " + name + "=<value> if it starts with a dash.";
    }
    if (!(mistake instanceof UnmatchedArgumentException unmatched)) {
      return mistake.getMessage();
    }
    String first = unmatched.getUnmatched().stream().findFirst().orElse("");
    if (first.startsWith("--")) {
      return "Unknown option: '" + first.split("[= ]", 2)[0] + "'";
    }
    if (mistake.getCommandLine().getCommand() instanceof QueryCommand) {
      return mistake.getMessage() + ". Put --sql before a statement, and quotes around it.";
    }
    return mistake.getCommandLine().getCommandSpec().qualifiedName().startsWith("skipprd connect")
        ? "A value has no flag before it. Quote a value that holds spaces, and repeat the flag for a list."
        : mistake.getMessage();
  }

  private static String nameOf(ArgSpec argument) {
    return argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
  }

  private static String choose(Collection<String> choices) {
    return " Choose one of: " + String.join(", ", choices) + ".";
  }

  private static Optional<String> unknownCommand(ParameterException mistake) {
    return mistake instanceof UnmatchedArgumentException unmatched
            && !unmatched.isUnknownOption()
            && !mistake.getCommandLine().getSubcommands().isEmpty()
        ? unmatched.getUnmatched().stream().findFirst()
        : Optional.empty();
  }
}
