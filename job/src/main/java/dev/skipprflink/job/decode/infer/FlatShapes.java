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
      case LONG -> isLike(in.number(), shape);
      case BOOLEAN -> in.isTrue() || in.isFalse();
      case DATE, TIMESTAMP, TIMESTAMPTZ -> in.time() == shape.kind;
      default -> false;
    };
  }

  private static boolean isLike(Numeral number, Shape shape) {
    if (number == null) {
      return false;
    }
    return shape.saved == null
        ? number.isWithin(shape.numbers)
        : !number.isFraction() && number.convertToLong();
  }
}
