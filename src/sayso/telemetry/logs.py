"""Where Sayso's log goes, and what is kept out of it."""

import logging
import sys
import traceback

import structlog
from structlog.typing import EventDict, ExcInfo, Processor, WrappedLogger

from sayso.domain.errors import Unavailable
from sayso.settings import Settings

USERS_WORDS = "text"  # the one field of a line that may hold them
SAFE_LOGGERS = ("sayso", "uvicorn", "opentelemetry")  # whose messages quote no secret and no user


def configure(settings: Settings, *, quiet: bool = False) -> None:
    """Log to stderr. A `quiet` process is a command whose user is told of faults in one line instead."""
    level, is_terminal = settings.log_level, sys.stderr.isatty()
    as_json = settings.log_format == "json" or (settings.log_format == "auto" and not is_terminal)
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso" if as_json else "%H:%M:%S", utc=as_json),
        structlog.processors.ExceptionRenderer(
            _format_traceback if settings.log_text else _format_redacted_traceback
        ),
        *([] if settings.log_text else [_redact_user_text]),
    ]
    renderer: Processor = (
        structlog.processors.JSONRenderer()
        if as_json
        else structlog.dev.ConsoleRenderer(
            colors=is_terminal, pad_event_to=0, exception_formatter=structlog.dev.plain_traceback
        )
    )
    is_silent = quiet and level != "debug"
    handler = logging.NullHandler() if is_silent else logging.StreamHandler()
    foreign = shared if settings.log_text else [*shared, _redact_library_message]
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=foreign))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("sayso").setLevel(level.upper())
    # ADK logs a traceback for every error that passes through it, and in debug whole requests to a model.
    shows_adk = level == "debug" and settings.log_text
    logging.getLogger("google_adk").setLevel(logging.DEBUG if shows_adk else logging.CRITICAL)
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *shared,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )


def defer_to_the_program() -> None:
    """Inside another program, structlog would print every line, unless that program has set it up."""
    if not structlog.is_configured():
        structlog.configure(
            processors=[
                structlog.stdlib.filter_by_level,
                structlog.contextvars.merge_contextvars,
                _redact_user_text,
                structlog.processors.ExceptionRenderer(_format_redacted_traceback),
                structlog.processors.KeyValueRenderer(key_order=["event"]),
            ],
            logger_factory=structlog.stdlib.LoggerFactory(),
        )


def _redact_user_text(_: WrappedLogger, __: str, entry: EventDict) -> EventDict:
    return {name: value for name, value in entry.items() if name != USERS_WORDS}


def _redact_library_message(_: WrappedLogger, __: str, entry: EventDict) -> EventDict:
    """Apprise names the secret topic that it failed to reach, and others quote their input."""
    record: logging.LogRecord = entry["_record"]
    if record.name.partition(".")[0] in SAFE_LOGGERS:
        return entry
    return {**entry, "event": "library", "logger": record.name, "at": f"{record.filename}:{record.lineno}"}


def _format_traceback(exc_info: ExcInfo) -> str:
    return "".join(traceback.format_exception(exc_info[1]))


def _format_redacted_traceback(exc_info: ExcInfo) -> str:
    """Where each error of the chain arose, and its kind. An error's message often quotes its input."""
    lines: list[str] = []
    seen: set[int] = set()
    error: BaseException | None = exc_info[1]
    while error and id(error) not in seen:
        seen.add(id(error))
        said = f": {error}" if isinstance(error, Unavailable) else ""
        lines = [*traceback.format_tb(error.__traceback__), f"{type(error).__name__}{said}\n", *lines]
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "".join(lines)
