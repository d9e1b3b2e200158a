"""A stand-in for what a catalog tells a record."""

import pathfinder_nb as pf
from pathfinder_nb.student.listings import Listing

KNOWN = {
    "CHE2A": Listing(5),
    "ECS20": Listing(4),
    "MUS141": Listing(None, is_repeatable=True),
    "PSC41": Listing(4, frozenset({"PSC41V"})),
    "PSC41V": Listing(4, frozenset({"PSC41"})),
    "BIS27A": Listing(4, frozenset({"MAT27A"})),
    "MAT27A": Listing(4, frozenset({"BIS27A"})),
}


class Listings:
    def __init__(self, *, is_down=False):
        self.is_down = is_down

    def _listings(self, keys):
        if self.is_down:
            raise pf.ServiceError("down")
        return {key: KNOWN[key] for key in keys if key in KNOWN}
