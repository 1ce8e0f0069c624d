package dev.skipprflink.sql.ops;

import dev.skipprflink.sql.ops.syntax.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code project} and {@code rename}, which change no value. Each takes locations as {@link
 * Columns#locate} gives them.
 */
final class Reshaping {
  private Reshaping() {}

  /** Keeps these, in this order. A record of which only fields are named keeps just those. */
  static List<Slot> project(List<Slot> slots, List<List<Integer>> locations) {
    Map<Integer, List<List<Integer>>> wanted = new LinkedHashMap<>();
    for (List<Integer> location : locations) {
      wanted.computeIfAbsent(location.get(0), unused -> new ArrayList<>()).add(below(location));
    }
    List<Slot> kept = new ArrayList<>();
    wanted.forEach(
        (index, within) -> {
          Slot slot = slots.get(index);
          kept.add(
              within.contains(List.of()) ? slot : slot.withFields(project(slot.fields(), within)));
        });
    return kept;
  }

  /**
   * Renames all at once, so that names can be swapped. Throws a {@link Fault} if two would collide.
   */
  static List<Slot> rename(List<Slot> slots, Map<List<Integer>, String> newNames) {
    List<Slot> renamed = new ArrayList<>(slots);
    Map<Integer, Map<List<Integer>, String>> within = new HashMap<>();
    Map<Integer, String> here = new LinkedHashMap<>();
    newNames.forEach(
        (location, name) -> {
          if (location.size() == 1) {
            here.put(location.get(0), name);
          } else {
            within
                .computeIfAbsent(location.get(0), unused -> new LinkedHashMap<>())
                .put(below(location), name);
          }
        });
    within.forEach(
        (index, names) ->
            renamed.set(
                index, slots.get(index).withFields(rename(slots.get(index).fields(), names))));
    Map<String, String> taken = new HashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      if (!here.containsKey(i) && !slots.get(i).isAbsent()) {
        taken.put(Columns.fold(slots.get(i).name()), slots.get(i).name());
      }
    }
    here.forEach(
        (index, name) -> {
          String other = slots.get(index).isAbsent() ? null : taken.put(Columns.fold(name), name);
          if (other != null) {
            throw new Fault(
                0,
                "Cannot rename "
                    + slots.get(index).name()
                    + " to "
                    + name
                    + ": there is already a column "
                    + other
                    + ". Rename that one too, or project it away first.");
          }
          renamed.set(index, renamed.get(index).named(name));
        });
    // What other namespaces have never hides what this one has.
    return renamed.stream()
        .filter(slot -> !slot.isAbsent() || !taken.containsKey(Columns.fold(slot.name())))
        .toList();
  }

  private static List<Integer> below(List<Integer> location) {
    return location.subList(1, location.size());
  }
}
