package dev.skipprflink.submitter.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print a shell's completion script.",
    sortOptions = false)
final class CompletionCommand implements Action {
  private enum Dialect {
    BASH,
    ZSH,
    FISH
  }

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "<shell>", description = "bash, zsh or fish.")
  Dialect dialect;

  @Override
  public boolean needsConfig() {
    return false;
  }

  @Override
  public int run(Invocation invocation) {
    CompletionScripts scripts = new CompletionScripts(spec.root());
    String script =
        switch (dialect) {
          case BASH -> scripts.bash();
          case ZSH -> scripts.zsh();
          case FISH -> scripts.fish();
        };
    invocation.terminal().println(script.stripTrailing());
    return ExitCodes.OK;
  }
}
