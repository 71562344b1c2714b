from zoneinfo import ZoneInfo

import pytest

from sayso.when import find_zone
from sayso.when.zone_names import ABBREVIATIONS, PLACES, REGIONS


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("asia/TOKYO", "Asia/Tokyo"),
        ("São Paulo", "America/Sao_Paulo"),
        ("Kenya", "Africa/Nairobi"),
        ("Australia", "Australia/Sydney"),
        ("the UK", "Europe/London"),
        ("San Francisco", "America/Los_Angeles"),
        ("Paris, Texas", "America/Chicago"),
        ("Perth, Australia", "Australia/Perth"),
        ("EST", "America/New_York"),
        ("Pacific Standard Time", "America/Los_Angeles"),
        ("UTC+2", "Etc/GMT-2"),
        ("gmt+5:30", "Asia/Kolkata"),
    ],
)
def test_finds(name, key):
    assert find_zone(name) == ZoneInfo(key)


@pytest.mark.parametrize("name", ["", "Narnia", "Europe", "../zone.tab", "\0", "UTC+99", "x" * 10_000])
def test_anything_else_is_none(name):
    assert find_zone(name) is None


def test_every_listed_name_has_its_zone():
    for table in (ABBREVIATIONS, PLACES, REGIONS):
        for key, names in table.items():
            assert {find_zone(name) for name in names.split(", ")} == {ZoneInfo(key)}
