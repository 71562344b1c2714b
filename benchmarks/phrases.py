"""Seeded filler for titles and notes, from model-written lists of words."""

import random

THINGS = """boiler bicycle passport invoice ladder kayak printer carpet mortgage piano fence laptop visa tent router
freezer sofa guitar camera pension recipe contract lease gutter mattress kettle drill trailer aquarium telescope
budget roadmap prototype brochure dashboard warranty prescription scholarship greenhouse chimney""".split()
KINDS = """old new blue spare broken borrowed heavy shared second small rented wooden dusty annual draft final
foreign signed damp noisy""".split()
PEOPLE = """Marta Priya Okafor Lee Sam Ingrid Tomás Yuki Amara Noor Felix Chen Zoë Mateo Ravi Olga Kwame Hana
Idris Bea""".split()
PLACES = """attic garage office Lisbon Leeds clinic library warehouse cellar studio Nairobi Osaka school workshop
cabin harbour station bank market museum""".split()
VERBS = """repair order return clean insure sell check measure paint collect renew review replace photograph
weigh pack cancel translate lend inspect""".split()
MONTHS = "January February March April May June July August September October November December".split()
NOTES = (
    "{person} said to {verb} the {thing} before {month}",
    "The {thing} is at the {place}, and {person} knows where",
    "It cost {number} euros to {verb} the {thing} in {month}",
    "Ask {person} whether the {place} can {verb} the {thing}",
    "Idea for the {place}: {verb} the {thing} and the {other} together",
    "Reference {number} is for the {thing}, not the {other}",
    "{person} prefers the {thing} to the {other} since {month}",
    "Do not {verb} the {thing} at the {place}; it took {number} minutes",
)


class Phrases:
    def __init__(self, seed):
        self._chance = random.Random(seed)

    def thing(self):
        return f"{self._chance.choice(KINDS)} {self._chance.choice(THINGS)}"

    def errand(self):
        return f"{self._chance.choice(VERBS)} the {self.thing()} for {self._chance.choice(PEOPLE)}"

    def note(self):
        pick = self._chance.choice
        return pick(NOTES).format(
            person=pick(PEOPLE),
            verb=pick(VERBS),
            thing=self.thing(),
            other=self.thing(),
            place=pick(PLACES),
            month=pick(MONTHS),
            number=self._chance.randrange(5, 900),
        )

    def question(self):
        pick = self._chance.choice
        return pick(
            (
                f"where is the {self.thing()}",
                f"what did {pick(PEOPLE)} say about the {pick(THINGS)}",
                f"cost to {pick(VERBS)} the {pick(THINGS)}",
            )
        )
