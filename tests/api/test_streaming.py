"""Server-sent events."""

import json


def test_a_reply_comes_as_a_named_event(me):
    response = me.request("POST", "/query/stream", me.said("what is 6 * 7"))
    assert response.headers["Content-Type"].startswith("text/event-stream")
    assert "no-store" in response.headers["Cache-Control"]
    name, data = response.text.removesuffix("\n\n").split("\n")
    assert name == "event: reply"
    assert "42" in json.loads(data.removeprefix("data: "))["response"]


def test_an_error_before_the_stream_begins_is_an_http_error(me):
    me.refused(422, "POST", "/query/stream", {"message": ""})
    error = me.refused(422, "POST", "/query/stream", {"message": "hello", "sent_at": "0001-01-01T00:00:00"})
    assert "sent_at" in error["message"]


def test_a_stream_is_not_carried_out_twice_under_one_key(me):
    said, key = me.said("remind me to feed the cat tomorrow"), {"Idempotency-Key": "once"}
    assert [me.request("POST", "/query/stream", said, key).status_code for _ in range(2)] == [200, 409]
    assert len(me.titles("tasks")) == 1
