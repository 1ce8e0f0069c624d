package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.decode.json.Numeral;
import java.util.List;

/** What {@link ShapeScanner} is for JSON, for flat records. */
final class FlatShapes {
  private FlatShapes() {}

  /** True only if the record, whose cells have these keys, would leave the shapes as they are. */
  static boolean isFamiliar(List<String> keys, FlatRecord in, Shape root, ShapeScanner scanner) {
    for (int i = 0; i < keys.size(); i++) {
      Shape shape = root.field(keys.get(i));
      if (shape == null || (!scanner.isSettled(shape) && in.select(i) && !isLike(in, shape))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isLike(FlatRecord in, Shape shape) {
    if (shape.kind == null) {
      return false;
    }
    return switch (shape.kind) {
      case LONG, INT, FLOAT -> isLike(in.number(), shape);
      case BOOLEAN -> in.isTrue() || in.isFalse();
      case DATE, TIMESTAMP -> in.time() == shape.kind;
      case TIMESTAMPTZ -> in.time() == shape.kind || (shape.isTimeField() && in.number() != null);
      default -> false;
    };
  }

  private static boolean isLike(Numeral number, Shape shape) {
    if (number == null) {
      return false;
    }
    return shape.saved == null
        ? number.isWithin(shape.numbers)
        : ShapeScanner.needsNoSibling(number, shape.kind);
  }
}
