"""The correlation id and the trace that follow a request, into the background too."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import structlog
from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from sayso.domain.values import new_id


class Tracing:
    """Sayso's own provider, not the global one: ADK's spans may hold a model's words."""

    tracer: trace.Tracer = trace.NoOpTracer()


def correlation_id() -> str:
    """That of the request in hand. Work that no request began gets a new one."""
    return structlog.contextvars.get_contextvars().get("correlation_id") or new_id()


@contextmanager
def correlated(given: str | None) -> Iterator[None]:
    with structlog.contextvars.bound_contextvars(correlation_id=given or correlation_id()):
        yield


@contextmanager
def span(name: str, headers: Mapping[str, str] | None = None, **facts: str) -> Iterator[trace.Span]:
    """With `headers`, it is a request's, and continues the trace that they name."""
    if isinstance(Tracing.tracer, trace.NoOpTracer):
        yield trace.INVALID_SPAN
        return
    with Tracing.tracer.start_as_current_span(
        name,
        context=None if headers is None else TraceContextTextMapPropagator().extract(headers),
        kind=trace.SpanKind.INTERNAL if headers is None else trace.SpanKind.SERVER,
        attributes={
            f"sayso.{key}": fact for key, fact in {**facts, "correlation_id": correlation_id()}.items()
        },
        record_exception=False,  # its message may quote the user
        set_status_on_exception=False,
    ) as current:
        try:
            yield current
        except Exception as error:
            current.set_status(trace.StatusCode.ERROR, type(error).__name__)
            raise


def mark(name: str, **facts: str) -> None:
    trace.get_current_span().add_event(name, facts)


@contextmanager
def exporting_traces(url: str | None) -> Iterator[None]:
    """To an OTLP collector, over HTTP."""
    if url is None:
        yield
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=Resource.create({"service.name": "sayso"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{url.rstrip('/')}/v1/traces")))
    Tracing.tracer = provider.get_tracer("sayso")
    try:
        yield
    finally:
        Tracing.tracer = trace.NoOpTracer()
        provider.shutdown()
