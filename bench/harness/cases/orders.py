"""Shop orders as CSV: about 130 bytes each, some with quoted or empty cells."""

from datetime import UTC, datetime
from random import Random
from typing import TextIO

from harness.case import Case, Totals

_FIRST_SECOND = int(datetime(2026, 1, 1, tzinfo=UTC).timestamp())
_ORDERS_PER_SECOND = 4
_HEADER = "order_id,token,placed_at,due,customer,zip,status,quantity,price,weight,paid,note\n"
_STATUSES = ("new", "packed", "shipped", "returned")
_NOTES = [f'gate {gate}, by the "café"\nring twice' for gate in range(40)]


def _write(out: TextIO, order_ids: range, random: Random) -> Totals:
    draw = random.random
    totals = dict.fromkeys(ORDERS.totals, 0)
    second, placed_at = 0, ""
    out.write(_HEADER)
    for order_id in order_ids:
        if (now := _FIRST_SECOND + order_id // _ORDERS_PER_SECOND) != second:
            second = now
            placed_at = datetime.fromtimestamp(now, UTC).isoformat()[:19]
        token = random.getrandbits(96)
        due_day = 1 + int(draw() * 28)
        customer = int(draw() * 500_000)
        zip_code = int(draw() * 20_000)
        status = _STATUSES[int(draw() * len(_STATUSES))]
        quantity = 1 + int(draw() * 20)
        cents = 99 + int(draw() * 50_000)
        grams = 10 + int(draw() * 30_000)
        paid = draw() < 0.9
        note = ""
        if draw() < 0.05:
            text = _NOTES[int(draw() * len(_NOTES))]
            note = '"' + text.replace('"', '""') + '"'
            totals["notes"] += 1
            totals["note letters"] += len(text)

        out.write(
            f"{order_id},t{token:024x},{placed_at},2027-02-{due_day:02d},"
            f"Customer {customer:06d},{zip_code:05d},{status},{quantity},"
            f"{cents / 100:.2f},{grams / 1e3:.3f},{'true' if paid else 'false'},{note}\n"
        )

        totals["rows"] += 1
        totals["order_id"] += order_id
        totals["token prefix"] += token >> 64
        totals["placed_at"] += second
        totals["due"] += due_day
        totals["customer"] += customer
        totals["zip"] += zip_code
        totals["zip letters"] += 5
        totals["status letters"] += len(status)
        totals["quantity"] += quantity
        totals["cents"] += cents
        totals["grams"] += grams
        totals["paid"] += paid
    return totals


ORDERS: Case = Case(
    name="csv",
    format="csv",
    write=_write,
    totals={
        "rows": "count(*)",
        "order_id": "sum(order_id)",
        "token prefix": "sum(('0x' || substr(token, 2, 8))::BIGINT)",
        "placed_at": "sum(epoch_ms(placed_at) // 1000)",
        "due": "sum(day(due))",
        "customer": "sum(right(customer, 6)::BIGINT)",
        "zip": "sum(zip::BIGINT)",
        "zip letters": "sum(length(zip))",
        "status letters": "sum(length(status))",
        "quantity": "sum(quantity)",
        "cents": "sum(round(price * 100)::BIGINT)",
        "grams": "sum(round(weight * 1e3)::BIGINT)",
        "paid": "count_if(paid)",
        "notes": "count(note)",
        "note letters": "sum(length(note))",
    },
)
