"""Places and their weather, from Open-Meteo."""

from datetime import date

from pydantic import BaseModel

from sayso.connectors import http
from sayso.domain.errors import NotFound
from sayso.domain.words import folded
from sayso.settings import Settings

SERVICE = "The weather service"
FORECAST_DAYS = 16
# By the highest WMO code of each.
SKIES = {
    0: "clear",
    1: "mostly clear",
    2: "partly cloudy",
    3: "overcast",
    48: "fog",
    55: "drizzle",
    57: "freezing drizzle",
    61: "light rain",
    63: "rain",
    65: "heavy rain",
    67: "freezing rain",
    77: "snow",
    82: "showers",
    86: "snow showers",
    99: "thunderstorms",
}
COUNTRY_CODES = {"uk": "gb", "usa": "us", "america": "us"}


class Place(BaseModel):
    name: str
    latitude: float
    longitude: float
    timezone: str = "auto"
    admin1: str = ""
    country: str = ""
    country_code: str = ""

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, [self.name, self.admin1, self.country])))

    def lies_in(self, region: str) -> bool:
        wanted = folded(region).strip(" .")
        names = [folded(name) for name in (self.admin1, self.country, self.country_code)]
        return COUNTRY_CODES.get(wanted, wanted) in names or _abbreviates(wanted, names[0])


class Places(BaseModel):
    results: list[Place] = []  # left out when nothing matches


class Now(BaseModel):
    temperature_2m: float
    weather_code: int
    wind_speed_10m: float | None = None


class Days(BaseModel):
    time: list[date]
    weather_code: list[int | None]
    temperature_2m_min: list[float | None]
    temperature_2m_max: list[float | None]
    precipitation_probability_max: list[float | None] = []


class Forecast(BaseModel):
    current: Now
    daily: Days


async def find_place(settings: Settings, words: str) -> Place:
    """The service searches by name alone, so "Paris, Texas" and "Paris Texas" are narrowed down here."""
    for name, region in _names_and_regions(words):
        query = {"name": name.strip(), "count": 20, "format": "json"}
        found = await http.get(SERVICE, f"{str(settings.geocoding_url).rstrip('/')}/v1/search", query, Places)
        regions = [part for part in region.split(",") if part.strip()]
        if place := next((place for place in found.results if all(map(place.lies_in, regions))), None):
            return place
    raise NotFound(f"There is no such place as “{words}” in the weather service's list.")


async def forecast(settings: Settings, place: Place) -> Forecast:
    query = {
        "latitude": place.latitude,
        "longitude": place.longitude,
        "timezone": place.timezone,
        "forecast_days": FORECAST_DAYS,
        "current": ",".join(Now.model_fields),
        "daily": ",".join(name for name in Days.model_fields if name != "time"),
    }
    return await http.get(SERVICE, f"{str(settings.weather_url).rstrip('/')}/v1/forecast", query, Forecast)


def sky(code: int | None) -> str:
    return next(
        (words for highest, words in SKIES.items() if code is not None and code <= highest), "unknown sky"
    )


def _names_and_regions(words: str) -> list[tuple[str, str]]:
    """Without a comma, the region may be none, the last word, or the last two ("Albany New York")."""
    name, comma, region = words.partition(",")
    if comma:
        return [(name, region)] if name.strip() else []
    parts = words.split()
    return [(" ".join(parts[:n]), " ".join(parts[n:])) for n in range(len(parts), 0, -1)[:3]]


def _abbreviates(short: str, name: str) -> bool:
    """As "tx" does "texas"."""
    return len(short) == 2 and name.startswith(short[0]) and short[1] in name[1:]
