import pytest

from rollbook.client import Client
from tests.support.proxy import Proxy


@pytest.fixture
def table(one_server, new_table):
    return new_table(one_server)


@pytest.fixture
def proxy(one_server):
    with Proxy(one_server) as running:
        yield running


@pytest.fixture
def connect(table, proxy):
    """`connect(who)` is a client for that member, through the proxy."""
    clients = []

    def open_client(who="p1", url=None, **settings):
        clients.append(Client(url or proxy.url, table.id, table.tokens[who], **settings))
        return clients[-1]

    yield open_client
    for client in clients:
        client.close()
