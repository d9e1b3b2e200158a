"""A sample of the property test that `tests.bench.sharing` runs in full."""

import base64
import random

import pytest

from tests.sharing.markers import Markers, everything_in
from tests.sharing.planted_consultations import try_consultation


def test_the_search_finds_a_marker_in_an_image_and_in_an_address():
    markers = Markers(random.Random(0))
    image = base64.b64encode(markers.word().upper().encode())
    address = "".join(f"%{byte:02X}" for byte in markers.word("zh").encode()).encode()
    assert markers.found_in(everything_in(b"base64," + image + b" " + address)) == sorted(
        markers.planted
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", (0, 3, 154))
def test_no_marker_reaches_a_service_a_report_or_the_next_student(seed, tmp_path):
    counts, faults = try_consultation(seed, tmp_path)
    assert (faults, counts["markers_held"] > 0) == ([], True)
