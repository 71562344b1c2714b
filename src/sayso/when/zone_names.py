"""Names for zones that the IANA database lacks, by IANA key."""

# People say "EST" all year, so an abbreviation means its region's clock and not a fixed offset.
ABBREVIATIONS = {
    "UTC": "utc, gmt, zulu",
    "America/New_York": "et, est, edt",
    "America/Chicago": "ct, cst, cdt",
    "America/Denver": "mt, mst, mdt",
    "America/Los_Angeles": "pt, pst, pdt",
    "America/Anchorage": "akst, akdt",
    "America/Sao_Paulo": "brt",
    "Pacific/Honolulu": "hst",
    "Pacific/Auckland": "nzt, nzst, nzdt",
    "Europe/London": "bst",
    "Europe/Berlin": "cet, cest",
    "Europe/Athens": "eet, eest",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aet, aest, aedt",
    "Australia/Adelaide": "acst, acdt",
    "Australia/Perth": "awst",
}

REGIONS = {
    "UTC": "universal, coordinated universal, greenwich mean",
    "America/New_York": "eastern, us eastern, east coast",
    "America/Chicago": "central, us central",
    "America/Denver": "mountain, us mountain",
    "America/Los_Angeles": "pacific, us pacific, west coast",
    "America/Halifax": "atlantic",
    "Europe/London": "british",
    "Europe/Lisbon": "western european",
    "Europe/Berlin": "central european, german",
    "Europe/Paris": "french",
    "Europe/Athens": "eastern european",
    "Asia/Kolkata": "indian",
    "Asia/Dubai": "gulf",
    "Australia/Sydney": "australian eastern",
}

# A country with several zones is listed under its capital's, where IANA puts another first.
PLACES = {
    "America/New_York": (
        "united states, usa, us, america, nyc, ny, new york city, washington, washington dc, dc, boston, "
        "philadelphia, miami, atlanta, orlando, tampa, charlotte, pittsburgh, baltimore, cleveland, "
        "connecticut, delaware, florida, indiana, kentucky, maine, maryland, massachusetts, michigan, "
        "new hampshire, new jersey, north carolina, ohio, pennsylvania, rhode island, south carolina, "
        "vermont, virginia, west virginia"
    ),
    "America/Chicago": (
        "houston, dallas, austin, san antonio, minneapolis, nashville, new orleans, st louis, kansas city, "
        "milwaukee, alabama, arkansas, illinois, iowa, kansas, louisiana, minnesota, mississippi, missouri, "
        "nebraska, north dakota, oklahoma, south dakota, tennessee, texas, wisconsin"
    ),
    "America/Denver": "salt lake city, albuquerque, colorado, idaho, montana, new mexico, utah, wyoming",
    "America/Phoenix": "arizona, tucson",
    "America/Los_Angeles": (
        "la, sf, san francisco, san diego, san jose, seattle, portland, las vegas, sacramento, "
        "silicon valley, california, nevada, oregon, washington state"
    ),
    "America/Anchorage": "alaska",
    "America/Toronto": "canada, ottawa, ontario, quebec",
    "America/Edmonton": "calgary, alberta",
    "America/Vancouver": "british columbia",
    "America/Mexico_City": "mexico, guadalajara",
    "America/Sao_Paulo": "brazil, brasilia, rio, rio de janeiro",
    "America/Guayaquil": "quito",
    "Pacific/Honolulu": "hawaii",
    "Pacific/Auckland": "nz, wellington, christchurch",
    "Pacific/Pohnpei": "micronesia",
    "Europe/London": (
        "uk, united kingdom, britain, great britain, england, scotland, wales, manchester, birmingham, "
        "edinburgh, glasgow, cardiff"
    ),
    "Europe/Berlin": "munich, frankfurt, hamburg, cologne",
    "Europe/Paris": "lyon, marseille",
    "Europe/Madrid": "barcelona, valencia, seville",
    "Europe/Lisbon": "porto",
    "Europe/Rome": "milan, naples, florence, venice",
    "Europe/Zurich": "geneva, bern, basel",
    "Europe/Amsterdam": "holland, rotterdam, hague",
    "Europe/Prague": "czechia, czech republic",
    "Europe/Warsaw": "krakow",
    "Europe/Kyiv": "ukraine",
    "Europe/Moscow": "russia, st petersburg, saint petersburg",
    "Europe/Istanbul": "turkiye, ankara",
    "Africa/Johannesburg": "cape town, pretoria, durban",
    "Africa/Lagos": "abuja",
    "Africa/Casablanca": "rabat, marrakesh",
    "Asia/Jerusalem": "tel aviv",
    "Asia/Dubai": "uae, abu dhabi",
    "Asia/Qatar": "doha",
    "Asia/Riyadh": "jeddah, mecca",
    "Asia/Karachi": "islamabad, lahore",
    "Asia/Tashkent": "uzbekistan",
    "Asia/Kolkata": "mumbai, bombay, delhi, new delhi, bangalore, bengaluru, chennai, hyderabad, pune",
    "Asia/Ho_Chi_Minh": "hanoi, ho chi minh city",
    "Asia/Yangon": "myanmar, burma",
    "Asia/Makassar": "bali",
    "Asia/Shanghai": "beijing, shenzhen, guangzhou, chengdu",
    "Asia/Seoul": "korea, south korea, busan",
    "Asia/Pyongyang": "north korea",
    "Asia/Tokyo": "osaka, kyoto",
    "Australia/Sydney": "australia, canberra",
}
