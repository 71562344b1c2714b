"""Column types that mean the same on every database."""

from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import DateTime, Dialect, LargeBinary, String, Text, TypeDecorator
from sqlalchemy.types import TypeEngine

Vector = NDArray[np.float32]
DIMENSIONS = 384
STORED_AS = np.dtype("<f4")


class Instant(TypeDecorator[datetime]):
    """A time to sort and compare by, kept in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class IsoMoment(TypeDecorator[date | str]):
    """A time with its offset, or a whole day, as ISO 8601 text."""

    impl = String(40)
    cache_ok = True

    def process_bind_param(self, value: date | str | None, dialect: Dialect) -> str | None:
        return value.isoformat() if isinstance(value, date) else value


class ExactNumber(TypeDecorator[Decimal | str]):
    """A decimal as text, since SQLite would round it to a float."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Decimal | str | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)


class Embedding(TypeDecorator[Vector]):
    """pgvector's own type on PostgreSQL, and plain bytes on SQLite."""

    impl = LargeBinary
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        if dialect.name == "sqlite":
            return LargeBinary()
        from pgvector.sqlalchemy import VECTOR

        return VECTOR(DIMENSIONS)

    def process_bind_param(self, value: Vector | None, dialect: Dialect) -> Vector | bytes | None:
        return value if value is None or dialect.name != "sqlite" else value.astype(STORED_AS).tobytes()

    def process_result_value(self, value: bytes | list[float] | None, dialect: Dialect) -> Vector | None:
        if value is None:
            return None
        return np.frombuffer(value, STORED_AS) if isinstance(value, bytes) else np.array(value, STORED_AS)
