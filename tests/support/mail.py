"""A real SMTP server on loopback, with TLS and a login if a test wants them."""

import socket
import ssl
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

SENDER = "ann@sayso.test"
PASSWORD = "p@ss/word"
HANG_UP = "hang up"


class Mailbox:
    """`messages` holds what was accepted.

    `hook` is called with "before_write" once a whole message is in, and with "after_write" once it is accepted
    but not yet confirmed. It may return HANG_UP, or an SMTP reply to give instead.
    """

    def __init__(self, scheme="smtp", *, hook=None, certified_as="127.0.0.1"):
        self.hook = hook or (lambda point: None)
        self.messages = []
        self.envelopes = []
        self.refusing = {}  # address: reply
        self.authority = trustme.CA()
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.authority.issue_cert(certified_as).configure_cert(tls)
        options = {
            "smtp": {},
            "smtps": {"ssl_context": tls, "auth_require_tls": False},
            "smtp+starttls": {"tls_context": tls, "require_starttls": True, "auth_required": True},
        }[scheme]
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._controller = Controller(
            self, "127.0.0.1", port, server_hostname="mail.test", authenticator=self._log_in, **options
        )
        self.password = PASSWORD
        login = "" if scheme == "smtp" else "ann:p%40ss%2Fword@"
        self.url = f"{scheme}://{login}127.0.0.1:{port}"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    @property
    def variables(self):
        """The settings that make this the owner's account."""
        return {"SAYSO_SMTP_URL": self.url, "SAYSO_MAIL_FROM": SENDER}

    def trusted(self, folder):
        """The setting that has a Sayso trust this server's certificate."""
        self.authority.cert_pem.write_to_path(folder / "mail-ca.pem")
        return {"SSL_CERT_FILE": str(folder / "mail-ca.pem")}

    def connect(self, owner):
        """Only the owner may connect a server on loopback."""
        return owner.ok("PUT", "/connections/smtp", {"url": self.url, "mail_from": SENDER})

    @property
    def subjects(self):
        return [message["Subject"] for message in self.messages]

    def _log_in(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given.password.decode() == self.password, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address not in self.refusing:
            envelope.rcpt_tos.append(address)
        return self.refusing.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if not (reply := self.hook("before_write")):
            self.envelopes.append(envelope)
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
            reply = self.hook("after_write")
        if reply == HANG_UP:
            server.transport.abort()
        return reply if isinstance(reply, str) else "250 OK"
