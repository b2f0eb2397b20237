"""What `/metrics` reports. No label holds a user or anything that one wrote."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 180)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"jobgate_{name}", meaning, labels, registry=registry)

        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            return Gauge(f"jobgate_{name}", meaning, labels, registry=registry)

        def seconds(name: str, meaning: str, *labels: str) -> Histogram:
            return Histogram(
                f"jobgate_{name}", meaning, labels, registry=registry, buckets=_SECONDS
            )

        self.turns = counter("turns", "Finished turns", "channel", "agent", "outcome")
        self.turn_seconds = seconds("turn_seconds", "From receipt to the stored answer")
        self.model_calls = counter("model_calls", "Model calls", "role", "result")
        self.model_seconds = seconds("model_seconds", "Time of a model call", "role")
        self.tokens = counter("tokens", "Tokens used", "kind")
        self.tool_calls = counter("tool_calls", "Tool calls", "result")
        self.deliveries = counter("deliveries", "Attempts to send", "channel", "result")
        self.channel_up = gauge("channel_up", "1 if this node has the channel up", "channel")
        self.backlog = gauge("backlog", "Messages that are not settled", "state")
