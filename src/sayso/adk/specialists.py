"""An agent that plans with a language model. Its function calls are the plan; it runs only reads itself."""

import asyncio
from collections.abc import Sequence

from google.adk.agents.invocation_context import InvocationContext
from google.genai import types
from pydantic import ValidationError

from sayso.actions.registry import Registry
from sayso.adk import guardrails
from sayso.adk.mcp_tools import loan_for
from sayso.adk.prompt import Briefing
from sayso.adk.tools import Proposal, Toolset
from sayso.app.stage import Events, Stage
from sayso.app.turn import Turn, turn_of
from sayso.domain.history import Interaction
from sayso.domain.mcp_servers import server_of
from sayso.domain.plans import Plan, Step, linked
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request
from sayso.inference.language_model import Answer, LanguageModel
from sayso.inference.model_errors import ModelError
from sayso.replies.text import render
from sayso.runner import Runner
from sayso.store import Store

READING_ROUNDS = 3
REMEMBERED_EXCHANGES = 12
NOT_RUN = "Not run, as another call was wrong. Send all the calls again."
MALFORMED = "Your tool call was malformed. Send it again, or answer in plain words."
UNSEEN = "The user does not see this one."
OUT_OF_ROUNDS = "That is as far as I could look into it."
CUT_SHORT = "(Only the beginning of that fit the model's window.)"
NO_ROOM = "(An MCP server's tools were left out, as they do not fit SAYSO_MODEL_WINDOW.)"
CUT_OFF = "(The model ran out of room for its reply.)"


class Specialist(Stage):
    """Its `description` is its role, as the model is told it."""

    role_with_loan: str
    """Its role while it has tools of other MCP servers, which may do anything."""
    model: LanguageModel
    toolset: Toolset
    store: Store
    runner: Runner
    registry: Registry

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        """Sets the turn's plan, or its fault."""
        turn = turn_of(ctx)
        past, just_used = await asyncio.to_thread(self._memory, turn)
        loan = await loan_for(self.registry, turn, next(iter(past), None), just_used)
        toolset = self.toolset.borrowing(loan, self.model)
        remarks = loan.remarks + [NO_ROOM] * bool(loan.actions and not toolset.servers)
        if toolset.servers:  # what heard the voice note had none of these tools
            turn.first_answer = None
        try:
            plan = await self._plan(turn, toolset, past)
            turn.plan = plan.model_copy(update={"remarks": [*plan.remarks, *remarks]})
            turn.planned_by = self.name
        except ModelError as fault:
            turn.fault = fault
        turn.tainted |= bool(toolset.servers)
        yield self.report(ctx, plan=turn.plan.model_dump(mode="json"), fault=turn.fault and str(turn.fault))

    async def brief(self, turn: Turn, request: Request) -> Briefing:
        past, _ = await asyncio.to_thread(self._memory, turn)
        return self._briefing(turn, request, self.toolset, past)

    def _briefing(self, turn: Turn, request: Request, toolset: Toolset, past: list[Interaction]) -> Briefing:
        role = self.role_with_loan if toolset.servers else self.description
        briefing = Briefing(role, toolset, request, past, self.model)
        turn.tainted |= briefing.recalls_outside_text
        return briefing

    async def _plan(self, turn: Turn, toolset: Toolset, past: list[Interaction]) -> Plan:
        briefing = self._briefing(turn, turn.request, toolset, past)
        rounds: list[Plan] = []
        may_repair = True
        while True:
            answer = await self._answer(turn, briefing)
            proposals = toolset.check(answer.calls, turn.request.clock)
            is_faulty = answer.is_malformed or any(proposal.problem for proposal in proposals)
            if is_faulty and may_repair:
                may_repair = False
                _ask_for_repair(briefing, answer, proposals)
                continue
            if not proposals:
                return self._in_words(turn, answer, briefing)
            plan = _as_plan(turn, proposals, toolset.servers)
            if is_faulty or any(self.registry[step.action].writes for step in plan.steps):
                return _without_repeats(plan)
            if any(_asked(plan) == _asked(earlier) for earlier in rounds):  # it would learn nothing new
                return Plan(remarks=guardrails.vetted("", turn.stakes, turn.reads))
            if len(rounds) == READING_ROUNDS:
                return Plan(remarks=[OUT_OF_ROUNDS, *guardrails.vetted("", turn.stakes, turn.reads)])
            rounds.append(plan)
            receipts = await self._read(turn, plan.steps)
            if any(receipt.question for receipt in receipts):
                return Plan()  # only the user can go on from here
            briefing.report(_calls_of(answer), list(zip(answer.calls, map(_observed, receipts), strict=True)))

    async def _answer(self, turn: Turn, briefing: Briefing) -> Answer:
        if given := turn.first_answer:
            turn.first_answer = None
            return given
        return await self.model.ask(briefing.contents, briefing.config, briefing.size, self._listener(turn))

    async def _read(self, turn: Turn, steps: Sequence[Step]) -> list[Receipt]:
        receipts = await self.runner.start(turn.request, steps)
        turn.reads += receipts
        turn.tainted |= await asyncio.to_thread(self._bring_outside_text, turn, receipts)
        by_step = {receipt.step_id: receipt for receipt in receipts}
        return [by_step[f"step{number}"] for number in range(1, len(steps) + 1)]

    def _in_words(self, turn: Turn, answer: Answer, briefing: Briefing) -> Plan:
        if answer.is_malformed or not (answer.text.strip() or turn.reads):
            raise ModelError(
                "made a call that could not be read" if answer.is_malformed else "gave an empty reply"
            )
        if turn.stakes.needs_a_read and not turn.reads:
            raise ModelError("answered without looking it up")
        remarks = guardrails.vetted(answer.text, turn.stakes, turn.reads)
        turn.model_spoke = answer.text.strip() in remarks
        if turn.model_spoke:
            remarks += [CUT_SHORT] * briefing.cut_a_result + [CUT_OFF] * answer.is_cut_off
        return Plan(remarks=remarks)

    def _listener(self, turn: Turn) -> guardrails.SentenceGuard | None:
        """Words stream only where they would be let through anyway, after the receipts that precede them."""
        emit = turn.on_text
        is_unfounded = turn.a_read_failed or (turn.stakes.needs_a_read and not turn.reads)
        if emit is None or turn.stakes.asks_for_change or is_unfounded:
            return None
        lead = [f"{render(turn.reads, [], self.registry, briefly=True)}\n"] if turn.reads else []
        return guardrails.SentenceGuard(
            lambda words: emit(lead.pop() + words if lead else words), has_read=bool(turn.reads)
        )

    def _memory(self, turn: Turn) -> tuple[list[Interaction], list[str]]:
        """The latest exchanges, latest first, and the actions of the latest."""
        with self.store.reading(turn.request.user_id) as data:
            past = data.history.page(turn.request.session_id, limit=REMEMBERED_EXCHANGES).items
            receipts = map(data.receipts.get, past[0].receipt_ids if past and self.registry.servers else ())
            return past, [receipt.action for receipt in receipts if receipt]

    def _bring_outside_text(self, turn: Turn, receipts: Sequence[Receipt]) -> bool:
        with self.store.reading(turn.request.user_id) as data:
            return any(self.registry.brings_outside_text(receipt, data) for receipt in receipts)


def _as_plan(turn: Turn, proposals: Sequence[Proposal], servers: set[str]) -> Plan:
    """The descriptions of a server's tools taint every write but those to that server, which it could make itself."""
    steps = [
        step.model_copy(update={"tainted": turn.tainted or bool(servers - {server_of(step.action)})})
        for proposal in proposals
        if (step := proposal.step)
    ]
    remarks = ["The model asked for something that it may not do, which was left out."] * (
        len(steps) < len(proposals)
    )
    try:
        return Plan(steps=linked(steps), remarks=remarks if steps else [*remarks, guardrails.NOTHING_SAVED])
    except ValidationError:
        raise ModelError("proposed steps that make no plan") from None


def _asked(plan: Plan) -> list[object]:
    return [(step.action, step.args) for step in plan.steps]


def _without_repeats(plan: Plan) -> Plan:
    """A small model may make one call twice, which would store the thing twice."""
    asked, needed = _asked(plan), {name for step in plan.steps for name in step.depends_on}
    steps = [step for n, step in enumerate(plan.steps) if asked[n] not in asked[:n] or step.id in needed]
    return plan.model_copy(update={"steps": steps})


def _ask_for_repair(briefing: Briefing, answer: Answer, proposals: Sequence[Proposal]) -> None:
    if not proposals:
        briefing.correct(MALFORMED)
        return
    errors = [{"error": proposal.problem or NOT_RUN} for proposal in proposals]
    briefing.report(_calls_of(answer), list(zip(answer.calls, errors, strict=True)))


def _calls_of(answer: Answer) -> types.Content:
    return types.Content(role="model", parts=answer.parts)


def _observed(receipt: Receipt) -> dict[str, str]:
    if receipt.status != "done":
        return {"error": receipt.summary}
    unseen = {"note": UNSEEN} if "brief" in receipt.result else {}
    return unseen | {"result": receipt.result.get("content") or receipt.summary}
