"""Score the local model on conversations.yaml, and print each conversation that did not go right."""

import argparse

from evals.conversations.account import start_sayso
from evals.conversations.scoring import PEOPLE, score_conversations, summarise


def main():
    parser = argparse.ArgumentParser(prog="python -m evals.conversations", description=__doc__)
    parser.add_argument("--show", action="store_true", help="only print what each account holds at the start")
    options = parser.parse_args()
    with start_sayso() as owner:
        if options.show:
            for name, person in PEOPLE.items():
                print(name, *owner.add_user(person["records"]).describe_records(), sep="\n  ")
            return
        results = list(score_conversations(owner))
    print(*(result for result in results if result.verdict != "right"), summarise(results), sep="\n\n")


if __name__ == "__main__":
    main()
