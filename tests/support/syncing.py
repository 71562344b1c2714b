"""What a user does about sync, through the API."""

TOMORROW_AT_TWO = "2035-03-08T14:00:00-05:00"


def sync(person, remote=None):
    """What was done, summed over the remotes, none of which may fail."""
    reports = person.post("/sync", remote=remote)["items"]
    assert not any(report["problem"] for report in reports), reports
    totals = {name: sum(report["tally"][name] for report in reports) for name in reports[0]["tally"]}
    return {name: total for name, total in totals.items() if total}


def remote(person):
    (only,) = person.items("/sync/remotes/")
    return only


def news(person):
    notifications = person.items("/notifications/")
    return [f"{one['title']}\n{one['text']}" for one in notifications if one["kind"] == "sync"]


def add_event(person, title, start_time=TOMORROW_AT_TWO, **fields):
    return person.post("/events/", title=title, start_time=start_time, **fields)["event_id"]


def event_called(person, title):
    return next(event for event in person.items("/events/") if event["title"] == title)


def edit_event(person, called, /, **fields):
    return person.patch(f"/events/{event_called(person, called)['event_id']}", **fields)


def delete_event(person, title):
    """Returns the receipt's id."""
    reply = person.request("DELETE", f"/events/{event_called(person, title)['event_id']}")
    assert reply.is_success, reply.text
    return reply.headers["Sayso-Receipt"]
