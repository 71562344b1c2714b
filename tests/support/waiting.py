import time


def eventually(look, seconds=60):
    """The first truthy thing that `look` returns. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def at_rest(me, workflow):
    def look():
        report = me.get(f"/workflows/{workflow['workflow_id']}")
        return report["status"] != "running" and report

    return eventually(look)


def outcomes(report):
    return {step["id"]: step["status"] for step in report["steps"]}


def receipt_of(report, step_id):
    return next(step["receipt"] for step in report["steps"] if step["id"] == step_id)
