"""Everyday requests, model-written, each with the calls that a model would rightly answer it with."""

from tests.support.models import call

REQUESTS = {
    "remind me to water the tomatoes tomorrow at 7pm": [
        call("create_task", title="water the tomatoes", due_date="tomorrow at 7pm", due_kind="reminder")
    ],
    "add oat milk to the shopping list": [call("create_task", title="oat milk", list_name="shopping")],
    "dentist thursday 4pm": [call("schedule_event", title="dentist", start_time="thursday 4pm")],
    "note that the spare key is with Marta": [call("create_note", content="the spare key is with Marta")],
    "what's on tomorrow?": [call("daily_plan", date="tomorrow")],
    "I need to renew my passport by the end of the month": [
        call("create_task", title="renew my passport", due_date="end of the month")
    ],
    "book lunch with Priya on friday at 12:30": [
        call("schedule_event", title="lunch with Priya", start_time="friday at 12:30")
    ],
    "move the dentist to 5": [call("update_event", event_id="the dentist", start_time="5")],
    "show my shopping list": [call("list_tasks", list_name="shopping")],
    "yoga every monday at 6:30pm": [
        call("schedule_event", title="yoga", start_time="every monday at 6:30pm")
    ],
    "I watered the tomatoes": [call("complete_task", task_id="water the tomatoes")],
    "who has the spare key": [call("search_notes", query="spare key")],
    "urgent: send the invoice to Okafor": [
        call("create_task", title="send the invoice to Okafor", priority="high")
    ],
    "am I free saturday morning": [call("check_conflicts", start_time="saturday morning")],
    "cancel lunch with Priya": [call("delete_event", event_id="lunch with Priya")],
    "what's 15% of 240": [call("calculate", expression="15% of 240")],
    "team retro next tuesday 3-4pm and remind me to book a room": [
        call("schedule_event", title="team retro", start_time="next tuesday 3-4pm"),
        call("create_task", title="book a room"),
    ],
    "jot down: boiler pressure should be 1.5 bar": [
        call("create_note", content="boiler pressure should be 1.5 bar")
    ],
    "pick up the dry cleaning on saturday": [
        call("create_task", title="pick up the dry cleaning", due_date="saturday")
    ],
    "push the passport thing to next friday": [
        call("update_task", task_id="passport", due_date="next friday")
    ],
}
