import asyncio
import gzip
import json
import socket
import ssl
from decimal import Decimal
from ipaddress import ip_address

import pytest
import trustme

from sayso.connectors import hosts, http, shop
from sayso.connectors.schema_org import Offer, offer_in
from sayso.domain.delivery import RetryableError
from sayso.domain.errors import Forbidden, InvalidInput, NotFound, Unavailable
from tests.support.http_stub import HttpStub, Reply


def page(data):
    return f'<html><script type="application/ld+json">{json.dumps(data)}</script></html>'


def product(offers):
    return page({"@type": "Product", "name": "Kettle", "offers": offers})


KETTLE = product({"@type": "Offer", "price": 19.99, "priceCurrency": "EUR"})


@pytest.fixture(autouse=True)
def lookups(monkeypatch):
    """Every name leads to loopback, so that not even a broken guard could reach further."""
    names = []

    def getaddrinfo(host, port, *args, **options):
        names.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


def fetch(stub, host="shop.test", scheme="http"):
    url = f"{scheme}://{host}:{stub.url.rpartition(':')[2]}/kettle"
    return asyncio.run(shop.fetch_offer(url, ["shop.test"]))


@pytest.mark.parametrize(
    ("html", "price"),
    [
        (KETTLE, "19.99"),
        (product([{"price": "30"}, {"price": "1,020.50"}, {"price": "25"}]), "25"),
        (product({"@type": "AggregateOffer", "lowPrice": "$7.50"}), "7.50"),
        (product({"@type": "AggregateOffer", "offers": [{"price": 9}, {"price": 8}]}), "8"),
        (
            product(
                {
                    "priceSpecification": [
                        {"price": 5, "priceType": "https://schema.org/StrikethroughPrice"},
                        {"price": 6},
                    ]
                }
            ),
            "6",
        ),
        (page({"@graph": [{"@type": "WebSite"}, {"@type": "schema:Offer", "price": "3"}]}), "3"),
        ('<script type="application/ld+json">{broken</script>' + KETTLE, "19.99"),
        (
            '<div itemscope itemtype="https://schema.org/Product"><p><b itemprop="name">Kettle</b>'
            '<div itemprop="offers" itemscope><br><span itemprop="price">£<b>12</b>.00</span></div></div>',
            "12.00",
        ),
        ('<p itemscope itemtype="http://schema.org/Offer"><meta itemprop="price" content="4.2"></p>', "4.2"),
        (page({"@type": "Product", "isSimilarTo": {"offers": {"price": 1}}}), None),
        *((product({"price": price}), None) for price in ("12,99", "1.299,00", "-1", "NaN", "1e9", None, {})),
        ('<script type="application/ld+json">' + "[" * 100_000 + "</script><![x", None),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_the_price_that_a_page_states(html, price):
    offer = offer_in(html)
    assert (offer and str(offer.price)) == price


def test_the_address_that_was_checked_is_asked_in_the_hosts_name(lookups):
    packed = Reply(gzip.compress(KETTLE.encode()), headers={"Content-Encoding": "gzip"})
    with HttpStub(
        lambda seen: packed if seen.path == "/new" else Reply("", 302, {"Location": "/new"})
    ) as stub:
        assert fetch(stub) == Offer(Decimal("19.99"), "EUR", "Kettle")
    assert all(seen.headers["Host"].startswith("shop.test:") for seen in stub.seen)
    assert lookups.count("shop.test") == len(stub.seen) == 2


@pytest.mark.parametrize("certified_as", ["shop.test", "other.test"])
def test_the_certificate_must_be_the_hosts(monkeypatch, certified_as):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    monkeypatch.setattr(http, "trusted_certificates", lambda: trust)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(certified_as).configure_cert(tls)
    with HttpStub(lambda _: KETTLE) as stub:
        stub._server.socket = tls.wrap_socket(stub._server.socket, server_side=True)
        if certified_as == "shop.test":
            assert fetch(stub, scheme="https").name == "Kettle"
        else:
            with pytest.raises(Unavailable, match="certificate"):
                fetch(stub, scheme="https")


@pytest.mark.parametrize(
    "host", ["inward.test", "localhost", "127.0.0.1", "127.1", "2130706433", "[::1]", "[::ffff:127.0.0.1]"]
)
def test_an_inward_address_is_refused_also_after_a_redirect(host):
    with HttpStub() as stub:
        target = f"http://{host}:{stub.url.rpartition(':')[2]}/inside"
        stub.answer = lambda _: Reply("", 307, {"Location": target})
        for first in (host, "shop.test"):
            with pytest.raises(Forbidden):
                fetch(stub, first)
    assert [seen.path for seen in stub.seen] == ["/kettle"]


def test_which_addresses_are_public():
    inward = """0.0.0.0 10.0.0.1 100.64.0.1 169.254.169.254 172.16.0.1 192.168.1.1 192.0.0.192 168.63.129.16 224.0.0.1
    255.255.255.255 :: fe80::1 fd00::1 ff0e::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1"""
    assert not [text for text in inward.split() if hosts.is_public(ip_address(text))]
    assert all(hosts.is_public(ip_address(text)) for text in ("93.184.216.34", "2606:4700::1"))


@pytest.mark.parametrize(
    "url", ["file:///kettle", "shop.test/kettle", "http://", "http://a:b@shop.test", "\0"]
)
def test_what_is_no_web_address_is_refused_without_dns(url, lookups):
    with pytest.raises((Forbidden, InvalidInput)):
        shop.check_address(url, [])
    assert not lookups


@pytest.mark.parametrize(
    ("reply", "error", "words"),
    [
        (Reply("<p>Sold out</p>"), NotFound, "no price"),
        (Reply("", 503), RetryableError, "503"),
        (Reply("", 302, {"Location": "/again"}), Unavailable, "redirects"),
        (
            Reply(gzip.compress(bytes(20_000_000)), headers={"Content-Encoding": "gzip"}),
            Unavailable,
            "larger",
        ),
        (  # only one layer is unpacked
            Reply(gzip.compress(gzip.compress(KETTLE.encode())), headers={"Content-Encoding": "gzip, gzip"}),
            NotFound,
            "no price",
        ),
    ],
)
def test_a_page_that_will_not_do(reply, error, words):
    with HttpStub(lambda _: reply) as stub, pytest.raises(error, match=words):
        fetch(stub)


def test_a_dripping_page_is_given_up(monkeypatch):
    def drip():
        while not stub.closing.wait(0.05):
            yield " "

    monkeypatch.setattr(shop, "DEADLINE_SECONDS", 0.3)
    with HttpStub(lambda _: Reply(drip())) as stub, pytest.raises(RetryableError, match="in time"):
        fetch(stub)
