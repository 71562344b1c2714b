"""A question answered by Gemini from Google Search."""

from dataclasses import dataclass

from pydantic import BaseModel, Field, ValidationError

from sayso.inference.language_model import LanguageModel, tokens_in
from sayso.inference.model_errors import ModelError

INSTRUCTION = (
    "Search the web, and answer briefly in the language of the question. Give no links. Today is {today}."
)


class Findings(BaseModel):
    answer: str = Field(description="Two to five sentences")
    key_points: list[str] = Field(
        default_factory=list, description="At most five facts that the answer lacks"
    )


@dataclass(frozen=True)
class GroundedAnswer:
    findings: Findings
    sources: list[tuple[str, str]]
    """Titles and addresses of the pages that the search really returned."""


async def search(model: LanguageModel, question: str, today: str) -> GroundedAnswer:
    from google.genai import types

    config = types.GenerateContentConfig(
        system_instruction=INSTRUCTION.format(today=today),
        tools=[types.Tool(google_search=types.GoogleSearch())],
        response_mime_type="application/json",
        response_json_schema=Findings.model_json_schema(),
    )
    answer = await model.ask([types.UserContent(question)], config, tokens_in(question))
    try:
        findings = Findings.model_validate_json(
            answer.text.strip().removeprefix("```json").removesuffix("```")
        )
    except ValidationError:
        raise ModelError("did not answer in the form that was asked for") from None
    grounding = answer.response.grounding_metadata
    pages = [chunk.web for chunk in (grounding.grounding_chunks if grounding else None) or () if chunk.web]
    return GroundedAnswer(
        findings, [(page.domain or page.title or "", page.uri) for page in pages if page.uri]
    )
