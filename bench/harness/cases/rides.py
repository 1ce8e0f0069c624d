"""Bike hires: about 300 bytes each, with two nested objects and an array."""

from datetime import UTC, datetime
from itertools import permutations
from random import Random
from typing import TextIO

from harness.case import Case, Totals

_FIRST_SECOND = int(datetime(2026, 1, 1, tzinfo=UTC).timestamp())
_RIDES_PER_SECOND = 4
_LONG_RIDE_SECONDS = 600
_PLANS = ("member", "casual", "student", "corporate")
_TAGS = ("electric", "classic", "cargo", "promo", "commute", "weekend")

# By number of tags, every possible list: its JSON elements, and its count of letters.
_TAG_LISTS = [
    [
        (",".join(f'"{tag}"' for tag in tags), len("".join(tags)))
        for tags in permutations(_TAGS, count)
    ]
    for count in range(3)
]
_NOTES = [f'dock {dock} was "stiff", café side' for dock in range(40)]


def _write(out: TextIO, ride_ids: range, random: Random) -> Totals:
    # Scaling random() is several times quicker than randrange().
    draw = random.random
    totals = dict.fromkeys([*RIDES.totals, *OPS.totals], 0)
    second, started_at = 0, ""
    for ride_id in ride_ids:
        if (now := _FIRST_SECOND + ride_id // _RIDES_PER_SECOND) != second:
            second = now
            started_at = datetime.fromtimestamp(now, UTC).isoformat()[:19] + "Z"
        trace = random.getrandbits(128)
        duration = 60 + int(draw() * 5340)
        metres = 200 + int(draw() * 24_801)
        station = int(draw() * 800)
        returned = draw() < 0.98
        rider = int(draw() * 500_000)
        plan = _PLANS[int(draw() * len(_PLANS))]
        age = 16 + int(draw() * 64)
        micro_lat = 51_400_000 + int(draw() * 200_000)
        micro_lon = -300_000 + int(draw() * 333_334)
        tag_count = int(draw() * len(_TAG_LISTS))
        tag_lists = _TAG_LISTS[tag_count]
        tags, tag_letters = tag_lists[int(draw() * len(tag_lists))]
        note = "null"
        if draw() < 0.05:
            text = _NOTES[int(draw() * len(_NOTES))]
            note = '"' + text.replace('"', '\\"') + '"'
            totals["note letters"] += len(text)

        out.write(
            f'{{"ride_id":{ride_id},"trace":"{trace:032x}",'
            f'"started_at":"{started_at}","duration_s":{duration},'
            f'"distance_km":{metres / 1e3:.3f},"station":"Station {station:03d}",'
            f'"returned":{"true" if returned else "false"},'
            f'"rider":{{"id":{rider},"plan":"{plan}","age":{age}}},'
            f'"position":{{"lat":{micro_lat / 1e6:.6f},"lon":{micro_lon / 1e6:.6f}}},'
            f'"tags":[{tags}],"note":{note}}}\n'
        )

        totals["rows"] += 1
        totals["ride_id"] += ride_id
        totals["trace prefix"] += trace >> 96
        totals["started_at"] += second
        totals["duration_s"] += duration
        totals["metres"] += metres
        totals["station"] += station
        totals["returned"] += returned
        totals["rider.id"] += rider
        totals["rider.plan letters"] += len(plan)
        totals["rider.age"] += age
        totals["position.lat"] += micro_lat
        totals["position.lon"] += micro_lon
        totals["tags"] += tag_count
        totals["tag letters"] += tag_letters
        if duration >= _LONG_RIDE_SECONDS and plan != "corporate":
            totals["kept rows"] += 1
            totals["kept ride_id"] += ride_id
            totals["kept trace prefix"] += trace >> 96
            totals["kept rider.age"] += age
            totals["kept tag letters"] += tag_letters
            totals["derived metres"] += metres
    return totals


RIDES: Case = Case(
    name="rides",
    write=_write,
    totals={
        "rows": "count(*)",
        "ride_id": "sum(ride_id)",
        "trace prefix": "sum(('0x' || left(trace::VARCHAR, 8))::BIGINT)",
        "started_at": "sum(epoch_ms(started_at) // 1000)",
        "duration_s": "sum(duration_s)",
        "metres": "sum(round(distance_km * 1e3)::BIGINT)",
        "station": "sum(right(station, 3)::BIGINT)",
        "returned": "count_if(returned)",
        "rider.id": "sum(rider.id)",
        "rider.plan letters": "sum(length(rider.plan))",
        "rider.age": "sum(rider.age)",
        "position.lat": 'sum(round("position".lat * 1e6)::BIGINT)',
        "position.lon": 'sum(round("position".lon * 1e6)::BIGINT)',
        "tags": "sum(len(tags))",
        "tag letters": "sum(length(array_to_string(tags, '')))",
        "note letters": "sum(length(note::VARCHAR))",
    },
    flink_columns="""
        ride_id BIGINT, trace STRING, started_at TIMESTAMP_LTZ(6), duration_s BIGINT,
        distance_km DOUBLE, station STRING, returned BOOLEAN,
        rider ROW<id BIGINT, `plan` STRING, age BIGINT>,
        `position` ROW<lat DOUBLE, lon DOUBLE>, tags ARRAY<STRING>, note STRING
    """,
)

OPS: Case = Case(
    name="ops",
    write=_write,
    baseline=RIDES,
    transform={
        "ops": [
            {"filter": f"duration_s >= {_LONG_RIDE_SECONDS} AND rider.plan != 'corporate'"},
            {"derive": {"km_per_hour": "distance_km * 3600 / duration_s"}},
        ]
    },
    totals={
        **{
            f"kept {name}": RIDES.totals[name]
            for name in ("rows", "ride_id", "trace prefix", "rider.age", "tag letters")
        },
        "derived metres": "sum(round(km_per_hour * duration_s / 3.6)::BIGINT)",
    },
    duckdb_query=None,
)
