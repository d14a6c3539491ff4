"""The shipped compose file and nginx site, run on loopback without Docker."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import yaml

PROJECT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((PROJECT / "docker/compose.yaml").read_text())["services"]
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


def compose_command(service, port):
    return [
        word.replace("0.0.0.0:8000", f"127.0.0.1:{port}") for word in SERVICES[service]["command"]
    ]


def nginx_command(folder, tls_port, web_port):
    """With a certificate made here, which is `fullchain.pem` in the folder."""
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost"
    certify += " -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    site = (PROJECT / "deploy/nginx.conf").read_text()
    for theirs, ours in {
        "/etc/letsencrypt/live/intheknow.example.org": folder,
        "intheknow.example.org": "localhost",
        "127.0.0.1:8000": f"127.0.0.1:{web_port}",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443 ": f"listen 127.0.0.1:{tls_port} ",
    }.items():
        assert theirs in site
        site = site.replace(theirs, str(ours))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {folders} {site} }}"
    )
    return [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
