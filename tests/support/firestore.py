"""The Firestore emulator from npm, on loopback."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

FOLDER = Path(__file__).parents[2] / ".tools" / "firestore"
# Its own `start` would listen on every address.
SERVER = """
const { FirestoreServer } = require("@firestore-emulator/server");
const { ServerCredentials } = require("@grpc/grpc-js");
const { server } = new FirestoreServer();
server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_, port) => console.log(port));
process.stdin.on("end", () => process.exit()).resume();
"""


def missing():
    if not shutil.which("node"):
        return "the Firestore emulator needs Node.js"
    if not (FOLDER / "node_modules" / "@firestore-emulator").is_dir():
        return "the Firestore emulator is not installed; .ci/run installs it"
    return None


@contextmanager
def emulator():
    """Yields its host and port."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", "-e", SERVER], cwd=FOLDER, **pipes) as server:
        try:
            yield f"127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()
