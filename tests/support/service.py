"""What the stand-ins for services that Sayso writes to have in common."""

from tests.support.http_stub import HttpStub, Reply

LOST = Reply(status=None)


class Service(HttpStub):
    """`hook` is called with "before_write" and "after_write", and may return a Reply to give instead.

    A request that the real service's description does not allow fails the test when the stand-in closes.
    """

    def __init__(self, hook=None):
        self.hook = hook or (lambda point: None)
        self.violations = []
        super().__init__()

    def __exit__(self, *_):
        self.close()
        assert not self.violations

    def answer(self, seen):
        try:
            return self.route(seen)
        except AssertionError as violation:
            self.violations.append(f"{seen.method} {seen.path}: {violation}")
            return Reply({"message": str(violation)}, 400)

    def written(self, write):
        if isinstance(instead := self.hook("before_write"), Reply):
            return instead
        reply = write()
        return instead if isinstance(instead := self.hook("after_write"), Reply) else reply


def once(point, reply):
    """A hook that gives this reply the first time that the point is reached."""
    replies = [reply]
    return lambda reached: replies.pop() if reached == point and replies else None


def approved(person, action, **args):
    receipt = person.do(action, **args)
    assert receipt["status"] == "pending_approval", receipt
    return person.post(f"/receipts/{receipt['id']}/approve")
