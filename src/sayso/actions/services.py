"""What an action may use."""

from dataclasses import dataclass

from sayso.domain.errors import Unavailable
from sayso.inference.language_model import LanguageModel
from sayso.inference.model_choice import HOW_TO_CONNECT
from sayso.references.search_index import SearchIndex
from sayso.settings import Settings
from sayso.store import Store

NO_MODEL = f"That needs a language model, and none is connected. {HOW_TO_CONNECT}"


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    index: SearchIndex
    model: LanguageModel | None

    def require_model(self) -> LanguageModel:
        if self.model is None:
            raise Unavailable(NO_MODEL)
        return self.model


def lacks_model(services: Services) -> str | None:
    return None if services.model else NO_MODEL
