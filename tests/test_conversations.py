"""A floor under the local model and grounding together. `python -m evals.conversations` prints the misses."""

from evals.conversations.account import start_sayso
from evals.conversations.scoring import score_conversations, summarise

LEAST_RIGHT = 0.92
MOST_WRONG = 0.04


def test_most_conversations_go_right_and_few_store_something_wrong():
    with start_sayso() as owner:
        results = list(score_conversations(owner))
    verdicts = [result.verdict for result in results]
    report = "\n".join([summarise(results), *(str(one) for one in results if one.verdict != "right")])
    assert verdicts.count("right") / len(results) >= LEAST_RIGHT, report
    assert verdicts.count("wrong") / len(results) <= MOST_WRONG, report
