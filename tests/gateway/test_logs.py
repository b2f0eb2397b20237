import pytest

from gateway.telemetry.logs import describe


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("http://ann:pw@proxy.example:8080", "http://***@proxy.example:8080"),
        ("https://token@a.example/path", "https://***@a.example/path"),
        ("wss://a.example/ws?ticket=1", "wss://a.example/ws?***"),
        ("https://a.example/@ann", "https://a.example/@ann"),
    ],
)
def test_an_error_is_described_without_the_secrets_in_its_address(address, shown):
    assert describe(OSError(f"url='{address}' failed")) == f"OSError: url='{shown}' failed"
