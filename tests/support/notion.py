"""A stand-in for Notion, with the limits that it documents."""

import uuid

from tests.support.http_stub import Reply
from tests.support.service import Service

TOKEN = "ntn_dummy"
PARENT = "0123456789abcdef0123456789abcdef"
PARENT_LINK = f"https://www.notion.so/team/Inbox-{PARENT}?pvs=4"


def problem(status, code, **headers):
    return Reply({"object": "error", "status": status, "code": code, "message": code}, status, headers)


def text_of(pieces):
    assert len(pieces) <= 100
    assert all(len(piece["text"]["content"].encode("utf-16-le")) <= 2 * 2000 for piece in pieces)
    return "".join(piece["text"]["content"] for piece in pieces)


class Notion(Service):
    """What arrived is in `pages`, each with its `title` and `paragraphs`."""

    def __init__(self, hook=None):
        self.pages = []
        self.token = TOKEN
        super().__init__(hook)

    @property
    def variables(self):
        return {"SAYSO_NOTION_URL": self.url}

    def connect(self, person):
        return person.ok("PUT", "/connections/notion", {"token": TOKEN, "parent": PARENT_LINK})

    def expire_grants(self):
        self.token = None

    def route(self, seen):
        assert seen.headers["Notion-Version"] == "2026-03-11"
        if seen.headers["Authorization"] != f"Bearer {self.token}":
            return problem(401, "unauthorized")
        pages = {page["id"]: page for page in self.pages} | {PARENT: {"id": PARENT, "in_trash": False}}
        match seen.method, *seen.path.split("/")[1:]:
            case "POST", "v1", "pages":
                return self.written(lambda: self._create(seen))
            case "GET", "v1", "pages", page:
                return pages.get(page) or problem(404, "object_not_found")
            case "PATCH", "v1", "pages", page:
                assert (seen.json, pages[page]["in_trash"]) == ({"in_trash": True}, False)
                pages[page]["in_trash"] = True
                return pages[page]
            case "GET", "v1", "blocks", page, "children":
                blocks, start = self._children(pages[page]), int(seen.query.get("start_cursor", 0))
                following = str(start + 1) if start + 1 < len(blocks) else None
                return {"results": blocks[start : start + 1], "next_cursor": following}
        raise AssertionError("no such route")

    def _create(self, seen):
        assert seen.json["parent"] == {"page_id": PARENT}
        assert len(seen.json["children"]) <= 100
        assert len(seen.body) <= 500_000
        page = {
            "id": str(uuid.uuid4()),
            "url": "https://notion.test/page",
            "in_trash": False,
            "title": text_of(seen.json["properties"]["title"]["title"]),
            "paragraphs": [text_of(block["paragraph"]["rich_text"]) for block in seen.json["children"]],
        }
        self.pages.append(page)
        return page

    def _children(self, page):
        if page["id"] == PARENT:
            return [{"id": child["id"], "child_page": {"title": child["title"]}} for child in self.pages]
        return [
            {"id": "b", "paragraph": {"rich_text": [{"plain_text": text}]}} for text in page["paragraphs"]
        ]
