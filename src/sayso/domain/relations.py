"""What people are to the user, in the many words that there are for it."""

from sayso.domain.words import words_of

SYNONYMS = {
    "mother": "mum mom mam mummy mommy mama",
    "father": "dad daddy papa",
    "sister": "sis",
    "brother": "bro",
    "grandmother": "grandma granny gran nan nana",
    "grandfather": "grandpa granddad grandad",
    "aunt": "auntie aunty",
    "husband": "hubby",
    "neighbour": "neighbor",
    "colleague": "coworker workmate",
    "roommate": "flatmate housemate",
    "boss": "manager",
    "doctor": "gp",
}
USUAL_WORD = {word: usual for usual, others in SYNONYMS.items() for word in others.split()}
RELATIONS = frozenset(
    [
        *SYNONYMS,
        *"wife partner son daughter child uncle cousin niece nephew friend girlfriend boyfriend".split(),
    ]
)
# An older sister is a sister. A sister-in-law is not, and neither is Kim's sister.
QUALIFIERS = frozenset("older elder eldest oldest younger youngest big little baby twin best".split())


def relation_words(text: str) -> frozenset[str]:
    """The same for "my mum", "Mom" and "mother"."""
    return frozenset(USUAL_WORD.get(word, word) for word in words_of(text)) - {"my", "our", "the"}
