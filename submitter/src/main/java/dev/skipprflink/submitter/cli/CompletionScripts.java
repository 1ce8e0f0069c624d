package dev.skipprflink.submitter.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Completion scripts, which never start skipprd. Each walks the words typed so far through one
 * table. A command's row offers its subcommands and flags; a flag that takes a value has a row with
 * its choices, and with none the shell offers files.
 */
final class CompletionScripts {
  private static final Pattern SAFE_WORD = Pattern.compile("[\\w.,:/+-]+");

  private static final String SHARED =
      """
      _skipprd_row() {
        case $1 in
      %s    *) return 1 ;;
        esac
      }

      # Sets offers, from the words before the one that is being completed.
      _skipprd_offers() {
        local at=skipprd flag='' word
        for word in "$@"; do
          if [[ -n $flag && $word == "=" ]]; then continue; fi
          if [[ -n $flag && $flag != --log ]]; then
            flag=''
          elif _skipprd_row "$at $word"; then
            if [[ $word == -* ]]; then flag=$word; else at="$at $word" flag=''; fi
          else
            flag=''
          fi
        done
        _skipprd_row "$at${flag:+ $flag}"
      }

      """;

  private static final String BASH =
      """
      _skipprd() {
        local offers word current=${COMP_WORDS[COMP_CWORD]}
        _skipprd_offers "${COMP_WORDS[@]:1:COMP_CWORD-1}"
        if [[ $current == = ]]; then current=''; fi
        COMPREPLY=()
        for word in $offers; do
          if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
        done
      }

      complete -o default -F _skipprd skipprd
      """;

  private static final String ZSH =
      """
      _skipprd() {
        local offers
        local -a before=("${(@)words[2,CURRENT-1]}")
        if compset -P 1 '--*='; then before+=("${IPREFIX%=}"); fi
        _skipprd_offers "${before[@]}"
        compadd -- ${=offers} || _files
      }

      if [[ ${funcstack[1]} == _skipprd ]]; then _skipprd "$@"; else compdef _skipprd skipprd; fi
      """;

  private static final String FISH =
      """
      function __skipprd_row
          switch $argv[1]
      %s        case '*'
                  return 1
          end
          return 0
      end

      function __skipprd_offers
          set -l at skipprd
          set -l flag
          for word in (commandline -opc)[2..]
              if set -q flag[1]; and test $flag != --log
                  set flag
              else if not __skipprd_row "$at $word" >/dev/null
                  set flag
              else if string match -q -- '-*' $word
                  set flag $word
              else
                  set at "$at $word"
                  set flag
              end
          end
          if set -l joined (string match -r -- '^--[^=]+(?==)' (commandline -ct))
              for offer in (__skipprd_row "$at $joined" | string split -n ' ')
                  echo "$joined=$offer"
              end
              return
          end
          __skipprd_row (string join -- ' ' $at $flag) | string split -n ' '
          or __fish_complete_path (commandline -ct)
      end

      complete -c skipprd -f -a '(__skipprd_offers)'
      """;

  private final Map<String, String> rows = new LinkedHashMap<>();

  CompletionScripts(CommandSpec root) {
    add(root.name(), root);
  }

  String bash() {
    return shared() + BASH;
  }

  String zsh() {
    return "#compdef skipprd\n\n" + shared() + ZSH;
  }

  String fish() {
    return FISH.formatted(table("        case '%s'\n            echo '%s'\n"));
  }

  private String shared() {
    return SHARED.formatted(table("    '%s') offers='%s' ;;\n"));
  }

  private String table(String rowFormat) {
    StringBuilder table = new StringBuilder();
    rows.forEach((words, offers) -> table.append(rowFormat.formatted(words, offers)));
    return table.toString();
  }

  private void add(String path, CommandSpec command) {
    List<String> offers = new ArrayList<>(command.subcommands().keySet());
    command.positionalParameters().forEach(parameter -> offers.addAll(choices(parameter)));
    for (OptionSpec option : command.options()) {
      // The hidden global flags are those that connect writes.
      if (!option.hidden() || (option.inherited() && path.startsWith("skipprd connect"))) {
        offers.add(option.longestName());
      }
      if (option.arity().max() > 0) {
        for (String name : option.names()) {
          rows.put(path + " " + name, String.join(" ", choices(option)));
        }
      }
    }
    rows.put(path, String.join(" ", offers));
    command.subcommands().forEach((name, sub) -> add(path + " " + name, sub.getCommandSpec()));
  }

  private static List<String> choices(ArgSpec argument) {
    List<String> choices = new ArrayList<>();
    if (argument.auxiliaryTypes()[0].isEnum()) {
      for (Object constant : argument.auxiliaryTypes()[0].getEnumConstants()) {
        choices.add(Skipprd.word(constant));
      }
    } else if (argument.completionCandidates() != null) {
      argument.completionCandidates().forEach(choices::add);
    }
    return choices.stream().filter(SAFE_WORD.asMatchPredicate()).toList();
  }
}
