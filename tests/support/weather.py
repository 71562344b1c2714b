"""A stand-in for Open-Meteo."""

from datetime import timedelta

from tests.support.http_stub import HttpStub
from tests.support.person import NOW

PLACES = [
    {"name": "Paris", "latitude": 48.9, "longitude": 2.3, "timezone": "Europe/Paris", "country": "France"},
    {"name": "Paris", "latitude": 33.7, "longitude": -95.6, "admin1": "Texas", "country": "United States"},
]


class OpenMeteo(HttpStub):
    def settings(self):
        return {"SAYSO_WEATHER_URL": self.url, "SAYSO_GEOCODING_URL": self.url}

    def answer(self, seen):
        if seen.path == "/v1/search":
            found = [place for place in PLACES if place["name"].lower() == seen.query["name"].lower()]
            return {"results": found} if found else {"generationtime_ms": 0.5}
        days = range(int(seen.query["forecast_days"]))
        return {
            "current": {"temperature_2m": 20.0, "weather_code": 2, "wind_speed_10m": 9.4},
            "daily": {
                "time": [str(NOW.date() + timedelta(days=day)) for day in days],
                "weather_code": [63 if day == 1 else 0 for day in days],
                "temperature_2m_min": [5.0 for _ in days],
                "temperature_2m_max": [10.0 + day for day in days],
                "precipitation_probability_max": [80 if day == 1 else None for day in days],
            },
        }
