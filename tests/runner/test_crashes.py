from contextlib import closing

from tests.support.crashes import POINTS, Crashes
from tests.support.google import Google
from tests.support.mail import Mailbox


def test_a_kill_at_any_point_around_a_send_loses_no_step_and_repeats_none(sayso):
    with Mailbox() as mailbox, Google() as google, closing(Crashes(sayso, mailbox, google)) as crashes:
        counts = {point: crashes.round(*point) for point in POINTS}
        counts["between steps"] = crashes.round("gmail", delay=0)

    assert {point: count for point, count in counts.items() if count.lost or count.duplicated} == {}
    in_doubt = [point for point, count in counts.items() if count.statuses["mail"] == "unknown"]
    assert in_doubt == [
        ("smtp", "before_write"),
        ("smtp", "after_write"),
    ]  # SMTP cannot be asked what it took
