"""One import under way. It writes in short transactions, so that other requests are served in between."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sayso.actions.action import Context
from sayso.actions.services import Services
from sayso.domain.users import Request
from sayso.import_export.options import Options, Progress
from sayso.import_export.report import Report
from sayso.store.archive import Archive

T = TypeVar("T")

BATCH = 100
# A lock that is released and taken again at once never passes to those who wait for it.
PAUSE_SECONDS = 0.005


@dataclass
class Job:
    services: Services
    request: Request
    options: Options
    progress: Progress
    report: Report

    @property
    def archive(self) -> Archive:
        return Archive(self.services.store.database, self.request.user_id)

    def in_batches(self, items: Sequence[T], store_one: Callable[[Context, T], None]) -> None:
        store = self.services.store
        transaction = store.reading if self.options.dry_run else store.writing
        for start in range(0, len(items), BATCH):
            # A fresh "now", or a reminder could be set for a moment that passed during the import.
            request = Request(self.request.user, self.request.user.profile.clock())
            with transaction(request.user_id) as data:
                ctx = Context(request, data, self.services)
                for item in items[start : start + BATCH]:
                    store_one(ctx, item)
            self.progress("storing", min(start + BATCH, len(items)), len(items))
            time.sleep(PAUSE_SECONDS)
