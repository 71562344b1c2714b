"""Whether a message is in English, the one language that the on-device planner has learnt."""

from sayso.domain.words import SMALL_WORDS, words_of

# The commonest words of the languages that share English's letters, less those that English has too.
FOREIGN_WORDS = frozenset(
    """el la los las un una que de del por para con mi es en y manana hoy hola gracias le les une des du et est
    je pour avec demain moi bonjour merci quel quelle der das und ich ein eine mich mir ist nicht mit fur um morgen
    bitte wie il di che per della sono domani ciao os uma com nao amanha em meu minha ola het een ik van voor
    om mij och att jag det pa nie jest na sie w z ve bir bana yarin yang saya untuk""".split()
)


def looks_english(message: str) -> bool:
    letters = [character for character in message if character.isalpha()]
    if sum(not letter.isascii() for letter in letters) > len(letters) / 3:
        return False
    words = set(words_of(message))
    foreign = len(words & FOREIGN_WORDS) + any(not letter.isascii() for letter in letters)
    # "A", "me" and "in" are words of many languages, so they are no sign of English.
    return foreign == 0 or foreign <= len(
        words & SMALL_WORDS - {"a", "me", "in", "i", "s", "am", "an", "on", "as"}
    )
