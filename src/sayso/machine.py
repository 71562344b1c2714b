"""The first profile, from what this machine is set to."""

import locale
import os
from contextlib import suppress

from sayso.domain.users import Profile

MONTH_FIRST_REGIONS = {"US", "CA", "PH", "PR", "CN", "JP", "KR", "TW"}


def machine_profile() -> Profile:
    import tzlocal

    name = (
        os.environ.get("LC_ALL")
        or os.environ.get("LC_TIME")
        or os.environ.get("LANG")
        or locale.getlocale()[0]
    )
    region = (name or "").partition(".")[0].partition("_")[2]
    day_first = region not in ("", "United States", *MONTH_FIRST_REGIONS)
    with suppress(LookupError, ValueError, OSError):
        return Profile(timezone=tzlocal.get_localzone_name() or "UTC", day_first=day_first)
    return Profile(day_first=day_first)
