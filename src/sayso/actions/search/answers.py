"""Search for what a question is about, and answer it from the records that are found."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sayso.actions.search.facts import quote_line, tell_detail
from sayso.actions.search.inquiry import Answer, Inquiry
from sayso.actions.search.questions import Asks, Question
from sayso.actions.search.times import tell_last_time, tell_next_time, tell_place
from sayso.actions.services import Services
from sayso.domain.record import Record
from sayso.domain.users import Request
from sayso.references.search_index import EXACT_TITLE, Found

CONSIDERED = 30

Way = Callable[[Inquiry], Answer | None]


def _preface(remark: str, way: Way) -> Way:
    def answer(inquiry: Inquiry) -> Answer | None:
        found = way(inquiry)
        return found and replace(found, text=f"{remark} {found.text}")

    return answer


def _tell_place_of_namesake(inquiry: Inquiry) -> Answer | None:
    """The event "Dentist" says where the dentist is. "Passport renewal" may not say where the passport is."""
    found = tell_place(inquiry)
    is_namesake = found and len(Question.read(found.record.title).terms) <= len(inquiry.question.terms)
    return found if is_namesake else None


def _quote_line_by_name(inquiry: Inquiry) -> Answer | None:
    """What a contact's own record lacks may be in a note."""
    return quote_line(inquiry) or quote_line(replace(inquiry, named=None))


def _tell_birthday_event(inquiry: Inquiry) -> Answer | None:
    question = replace(inquiry.question, subject=f"{inquiry.question.subject} birthday")
    return tell_next_time(replace(inquiry, question=question, named=None, hits=()))


# The ways to answer each kind of question, in the order in which they are tried.
WAYS: dict[Asks | None, Sequence[Way]] = {
    "last": (tell_last_time, quote_line, _preface("Not yet.", tell_next_time)),
    "next": (tell_next_time, quote_line, _preface("Nothing is coming up.", tell_last_time)),
    "place": (_tell_place_of_namesake, quote_line, tell_place),
    "phone": (tell_detail, _quote_line_by_name),
    "email": (tell_detail, _quote_line_by_name),
    "address": (_quote_line_by_name, tell_detail, tell_place),
    "birthday": (tell_detail, _quote_line_by_name, _tell_birthday_event),
    "fact": (quote_line,),
    None: (),
}


def answer_question(
    services: Services, request: Request, question: Question, named: Record | None = None, limit: int = 1
) -> tuple[Answer | None, Found]:
    """The answer, if there is one, and at least the `limit` best matches."""

    def search(words: str) -> Found:
        return services.index.search(request.user_id, words, max(limit, CONSIDERED))

    is_about_subject = question.subject and question.asks not in (None, "fact")
    found = search(question.subject if is_about_subject else question.text)
    with services.store.reading(request.user_id) as data:
        inquiry = Inquiry(question, request.clock, data, found.hits, named)
        answer = next(filter(None, (way(inquiry) for way in WAYS[question.asks])), None)
    if answer is None and is_about_subject:  # "Where the Wild Things Are" may be a title
        literal = search(question.text)
        if not question.expects_answer or any(hit.score == EXACT_TITLE for hit in literal.hits):
            return None, literal
    return answer, found
