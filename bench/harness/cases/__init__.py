"""The cases. To add one, write a module like rides.py and list it here."""

from harness.cases.orders import ORDERS
from harness.cases.rides import OPS, RIDES

CASES = {case.name: case for case in (RIDES, OPS, ORDERS)}
