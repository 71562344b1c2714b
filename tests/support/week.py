"""A believable week, for looking at the pages."""

from datetime import date, timedelta

EVENTS = [
    ("Design review", 0, "10:00", "11:30", "Room 4"),
    ("Lunch with Noor", 0, "12:30", "13:30", "Dumpling House"),
    ("Physio", 1, "08:00", "08:45", None),
    ("Quarterly planning", 1, "13:00", "16:00", "Main office"),
    ("Call with Lisbon", 1, "14:00", "15:00", None),
    ("Interview", 2, "11:00", "12:00", None),
    ("Piano lesson", 2, "17:30", "18:30", None),
    ("Client meeting", 3, "10:00", "11:00", "Harbour Street"),
    ("Budget check-in", 3, "10:30", "11:15", None),
    ("Product demo", 4, "14:00", "15:00", "Room 2"),
    ("Dinner at Mum’s", 4, "19:00", "21:00", None),
    ("Farmers’ market", 5, "09:00", "10:30", None),
]
TASKS = [
    {"title": "Renew the passport", "due": -2, "priority": "high"},
    {"title": "Send the invoice to Harbour", "due": 0, "priority": "critical", "tags": ["work"]},
    {"title": "Draft the grant application", "due": 3, "status": "in_progress", "tags": ["work"]},
    {"title": "Water the plants", "due": 1, "recurrence": "FREQ=WEEKLY"},
    *({"title": item, "list_name": "shopping"} for item in ("Leeks", "Oat milk", "Coffee beans")),
]
NOTES = [
    {
        "title": "Lisbon trip",
        "content": "## Pack\n- walking shoes\n- adapter\n\nThe flat is at **Rua das Flores 12**.",
    },
    {"content": "The gate code is 4417", "tags": ["home"]},
    {"content": "For the client meeting: they want to talk about pricing for next year"},
    {
        "title": "Soup",
        "content": "1. Soften two leeks in butter\n2. Add potatoes and stock\n3. Simmer for 20 minutes",
    },
]
SAID = [
    "prepare an agenda for the client meeting and email it to kim@example.org",
    "every weekday at 7 send me my plan",
    "schedule a haircut today at 2:30pm",
    "Schedule a product review with lee@example.com next Monday 2-3pm, remind me to send the notes, "
    "and note that the budget is 40k",
]


def fill(me, today: date):
    monday = today - timedelta(days=today.weekday())

    def day(offset):
        return (monday + timedelta(days=offset)).isoformat()

    for title, offset, start, end, location in EVENTS:
        times = {"start_time": f"{day(offset)}T{start}", "end_time": f"{day(offset)}T{end}"}
        me.post("/events/", title=title, location=location, allow_overlap=True, **times)
    weekdays = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
    standup = {"start_time": f"{day(0)}T09:15", "duration_minutes": 15, "recurrence": weekdays}
    me.post("/events/", title="Standup", allow_overlap=True, **standup)
    me.post("/events/", title="Ana visiting", start_time=day(3), end_time=day(6))
    me.post("/events/", title="Ben’s birthday", start_time=day(5))
    for task in TASKS:
        due = {"due_date": str(today + timedelta(days=task["due"]))} if "due" in task else {}
        me.post("/tasks/", **{name: value for name, value in task.items() if name != "due"}, **due)
    for note in NOTES:
        me.post("/notes/", **note)
    me.post("/contacts/", name="Kim", address="kim@example.org")
    for message in SAID:
        me.post("/query", message=message, session_id="web")
